"""`daling learn`: fine-tunes the weights on a dataset, and compares them on photos that it held back."""

import sys
from argparse import Namespace
from concurrent.futures import BrokenExecutor
from importlib.util import find_spec

from daling.cli.measure import count_table
from daling.server.command import daling_command, install_command
from vision.internal import load_networks, read_dataset, score

_TRAIN_EXTRA = ("torch", "ultralytics", "safetensors", "onnx")
_HOW_TO_INSTALL = """\
daling: Learning needs the `train` extra, which holds PyTorch and Ultralytics. In the project's folder, run
  {command}
or, with the pinned versions, `sh install.sh train`."""


def run(options: Namespace) -> int:
    if not all(map(find_spec, _TRAIN_EXTRA)):
        command = install_command(".[train]")
        print(_HOW_TO_INSTALL.format(command=command), file=sys.stderr)
        return 1
    from vision.training.learn.run import learn, split

    networks = load_networks(options.models)
    photos = split(read_dataset(options.dataset).examples)
    to_learn, held_back = photos
    print(f"Photos to learn from: {len(to_learn)}. Held back: {len(held_back)}.", flush=True)
    if unseen := photos.unseen_faces():
        faces = ", ".join(map(str, unseen))
        print(f"No photo to learn from shows {faces}. Those may be misread until you add one.", flush=True)
    before = score(held_back, networks)
    try:
        learn(to_learn, options.out, options.models, options.steps)
    except KeyboardInterrupt:
        print("\nStopped. Run the same command to resume.", file=sys.stderr)
        raise
    except BrokenExecutor:
        print(
            "daling: Training was ended, perhaps for lack of memory. Run it again to resume.", file=sys.stderr
        )
        return 1
    after = score(held_back, load_networks(options.out))

    print("On the photos that were held back:", f"{'before':>14}{'after':>13}", sep="\n")
    print(*count_table([before, after]), "", sep="\n")
    if after.is_better_than(before):
        print(f"The new weights are better. Play with them:\n  {daling_command('--models', options.out)}")
    else:
        print(f"The new weights in {options.out} are no better on these photos. Keep the ones you have.")
    if after.failures():
        print("For fewer faults and doubts: check the labels, add photos, or give more --steps.")
    return 0
