"""Interrupts rules that loop without ever yielding."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType

from gamehall.testing.problems import Fault, Kind


@contextmanager
def watchdog(seconds: float) -> Iterator[Callable[[], object]]:
    """Yields a function to call at each step. It counts CPU time, so a busy machine is no fault.

    Only a Unix main thread can be interrupted. Anywhere else this does nothing.
    """
    if not hasattr(signal, "setitimer") or threading.current_thread() != threading.main_thread():
        yield lambda: None
        return

    def bark(number: int, frame: FrameType | None) -> None:
        raise Fault(Kind.ENDLESS, f"One step was still running after {seconds:g} s.")

    previous = signal.signal(signal.SIGVTALRM, bark)
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
        yield lambda: signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)
