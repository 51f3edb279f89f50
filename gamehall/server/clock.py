"""Durations that no setting of the wall clock can stretch or cut."""

from time import monotonic, time
from typing import Any


def make_steady(reactor: Any) -> None:
    """From now on the reactor's `seconds`, by which it runs every timer, only ever counts up.

    It carries on from the wall clock, so that timers which are set already keep their times. It is
    no longer a date: those come from `time.time`.
    """
    start = time() - monotonic()
    reactor.seconds = lambda: start + monotonic()
