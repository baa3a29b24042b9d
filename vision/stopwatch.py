"""Times the steps of reading a photo."""

from time import perf_counter


class Stopwatch:
    def __init__(self) -> None:
        self.seconds: dict[str, float] = {}
        self._last = perf_counter()

    def lap(self, step: str) -> None:
        """Put the time since the last lap down to this step."""
        now = perf_counter()
        self.seconds[step] = now - self._last
        self._last = now
