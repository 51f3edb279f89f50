"""A pool of processes for a command's long work. They end with it, however it ends."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager

from gamehall.kit import Refusal


@contextmanager
def children(game: str, jobs: int, move_in: Callable[[], None]) -> Iterator[ProcessPoolExecutor]:
    """`move_in` is called first in each, and must be something that can be pickled."""
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _begin, (move_in,))
    try:
        yield pool
    except BrokenProcessPool:
        raise Refusal(f"a process that was playing {game} died", "unavailable") from None
    finally:
        for process in set(multiprocessing.active_children()) - others:
            process.terminate()
        pool.shutdown()


def _begin(move_in: Callable[[], None]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.stdout = sys.stderr  # What a game prints is no part of the report.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    move_in()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
