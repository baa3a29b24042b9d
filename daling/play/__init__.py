"""What taps and photos do to a game. Plain Python: no browser and no server."""
