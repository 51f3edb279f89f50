"""A table's timers."""

from collections.abc import Callable
from math import inf

from twisted.internet.interfaces import IDelayedCall, IReactorTime

from gamehall.hall.journal import Journal


class Alarm:
    """Rings once, no later than the soonest time asked for. Asking for a later one costs little."""

    __slots__ = ("_clock", "_ring", "_timer", "due")

    def __init__(self, clock: IReactorTime, ring: Callable[[], None]) -> None:
        #: When it will ring, by the reactor's clock.
        self.due = inf
        self._clock, self._ring = clock, ring
        self._timer: IDelayedCall | None = None

    def within(self, seconds: float) -> None:
        if (due := self._clock.seconds() + seconds) < self.due:
            self.cancel()
            self.due, self._timer = due, self._clock.callLater(max(0, seconds), self._rung)

    def cancel(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
        self.due, self._timer = inf, None

    def retire(self) -> None:
        """Stop for good, and let go of the owner, so that it is freed without the collector."""
        self.cancel()
        self._ring = lambda: None

    def _rung(self) -> None:
        self.due, self._timer = inf, None
        self._ring()


class Stopwatch:
    """The time in which a game has been able to go on. Prompts' deadlines are in this time."""

    __slots__ = ("_clock", "_reading", "_running")

    def __init__(self, clock: Journal) -> None:
        self._clock = clock
        #: While it runs, add the clock's time to this.
        self._reading = 0.0
        self._running = False

    def seconds(self) -> float:
        return self._reading + self._clock.seconds() if self._running else self._reading

    def run(self, running: bool) -> None:
        if running != self._running:
            self._reading += -self._clock.seconds() if running else self._clock.seconds()
            self._running = running
