"""From a stream of frames to rounds. `watcher` puts the other modules together."""
