"""A table's timers."""

from collections.abc import Callable

from twisted.internet.interfaces import IDelayedCall, IReactorTime


class TurnClock:
    """A move only pushes the deadline back, which is cheap. The timer finds out when it fires."""

    __slots__ = ("_deadline", "_expired", "_reactor", "_timer", "seconds")

    def __init__(self, reactor: IReactorTime, expired: Callable[[], None]) -> None:
        #: Zero is no clock.
        self.seconds = 0.0
        self._reactor = reactor
        self._expired = expired
        self._deadline = 0.0
        self._timer: IDelayedCall | None = None

    @property
    def left(self) -> float | None:
        return round(max(0, self._deadline - self._reactor.seconds()), 1) if self.seconds else None

    def allow(self, seconds: float) -> None:
        """Set the time for an answer. A change starts the clock afresh."""
        if seconds != self.seconds:
            self.seconds = seconds
            if self._timer is not None:
                self._timer.cancel()
                self._timer = None
            self.restart()

    def restart(self) -> None:
        if self.seconds:
            self._deadline = self._reactor.seconds() + self.seconds
            if self._timer is None:
                self._timer = self._reactor.callLater(self.seconds, self._check)

    def retire(self) -> None:
        """Stop for good, and let go of the owner, so that it is freed without the collector."""
        self.allow(0)
        self._expired = lambda: None

    def _check(self) -> None:
        if (left := self._deadline - self._reactor.seconds()) > 0:
            self._timer = self._reactor.callLater(left, self._check)
        else:
            self._timer = None
            self._expired()


class Reminders:
    """Things to do later, each at most once at a time, that can be called off together."""

    __slots__ = ("_reactor", "_timers")

    def __init__(self, reactor: IReactorTime) -> None:
        self._reactor = reactor
        self._timers: dict[Callable[[], None], IDelayedCall] = {}

    def add(self, seconds: float, action: Callable[[], None]) -> None:
        if action not in self._timers or not self._timers[action].active():
            self._timers[action] = self._reactor.callLater(seconds, action)

    def cancel(self) -> None:
        timers, self._timers = self._timers, {}
        for timer in timers.values():
            if timer.active():
                timer.cancel()
