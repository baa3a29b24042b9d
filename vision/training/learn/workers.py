"""The processes that render and train. Only they load torch."""

import os
import signal
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import active_children, get_context, parent_process
from pathlib import Path
from threading import Thread

import cv2

from vision.networks.errors import ModelsError
from vision.training.environment import WORKER_ENVIRONMENT

# The networks are small, and more threads than this only wait for one another.
_MOST_THREADS = 8


@contextmanager
def two_workers() -> Iterator[Executor]:
    """Each trains one network at a time. They end at once if anything goes wrong."""
    os.environ.update(WORKER_ENVIRONMENT)
    others = set(active_children())
    with ProcessPoolExecutor(2, get_context("spawn"), _begin) as pool:
        try:
            yield pool
        except BaseException:
            for worker in set(active_children()) - others:
                worker.terminate()
            raise


def _begin() -> None:
    cv2.setNumThreads(1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent answers Ctrl-C for all.
    Thread(target=_end_with_the_parent, daemon=True).start()


def _end_with_the_parent() -> None:
    """An orphan would go on writing checkpoints under the run that resumes."""
    parent = parent_process()
    assert parent
    parent.join()
    os._exit(1)


def train(network: str, run: Path, start: Path, shards: list[Path], steps: int, rate: float) -> None:
    from safetensors import SafetensorError

    from vision.training.fit.jobs import Stage, train_classifiers, train_detector

    threads = min(max(1, (os.cpu_count() or 1) // 2), _MOST_THREADS)
    jobs: dict[str, Callable[[Stage, int], None]] = {
        "classifiers": train_classifiers,
        "detector": train_detector,
    }
    try:
        jobs[network](Stage(run, start, shards, seed=0, share=1, threads=threads, peak_rate=rate), steps)
    except (RuntimeError, SafetensorError) as error:
        if isinstance(error, RuntimeError) and "state_dict" not in str(error):
            raise
        raise ModelsError(
            f"The .safetensors files in {start} are damaged, or are of another version's networks. "
            "Leave out --models to start from the shipped weights."
        ) from None
