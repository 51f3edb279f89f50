"""Nothing is shown until the moves behind it are committed.

Rooms write what happened into `batch`, and wires post what they have to say. Both are taken
together: the batch is committed, and only then is the mail delivered, in one write to each
recipient. One commit runs at a time, for all tables, and whatever comes meanwhile is the next.
"""

from collections.abc import Callable
from typing import Protocol

from twisted.internet.defer import Deferred, succeed
from twisted.internet.interfaces import IDelayedCall, IReactorTime
from twisted.logger import Logger
from twisted.python.failure import Failure

from gamehall.store.interfaces import IStore, StoreError
from gamehall.store.records import Batch

log = Logger()


class Recipient(Protocol):
    def write(self, data: bytes, /) -> None: ...


class Outbox:
    RETRY = 0.5
    #: A commit that takes this long pauses the tables, as a failed one does.
    PATIENCE = 3.0

    def __init__(self, clock: IReactorTime, store: IStore) -> None:
        self.batch = Batch()
        #: Answers taken since the last batch was.
        self.moves = 0
        #: Why the tables are paused, if they are.
        self.trouble = ""
        #: Called when `trouble` comes or goes.
        self.on_trouble: Callable[[], None] = lambda: None
        #: Called after each commit with its moves, its seconds, and how long its first move waited.
        self.on_commit: Callable[[int, float, float], None] | None = None
        self._clock = clock
        self._store = store
        self._mail: dict[Recipient, bytes] = {}
        self._waiters: list[Deferred[None]] = []
        self._timer: IDelayedCall | None = None
        self._woken = 0.0
        self._awake = self._gathering = self._doubted = False
        self._flight: _Flight | None = None

    def post(self, recipient: Recipient, data: bytes) -> None:
        mail = self._mail
        mail[recipient] = mail[recipient] + data if recipient in mail else data
        if not self._awake:
            self.wake()

    def wake(self) -> None:
        """There is something to commit or deliver."""
        if not self._awake:
            self._awake, self._woken = True, self._clock.seconds()
            if self._flight is None and not self._gathering:
                self._timer = self._clock.callLater(0, self._take)

    def gather(self, work: Callable[[], None]) -> None:
        """Do some work, and commit what comes of it without waiting for the reactor's next turn."""
        idle = self._gathering = not self._awake and self._flight is None
        try:
            work()
        finally:
            self._gathering = False
            if idle and self._awake:
                self._take()

    def delivered(self) -> Deferred[None]:
        """Fires once all that has happened so far is committed and sent."""
        if not self._awake and self._flight is None:
            return succeed(None)
        waiter: Deferred[None] = Deferred()
        self._waiters.append(waiter)
        self.wake()
        return waiter

    def check_progress(self) -> None:
        """Call every second or so, to notice a store that hangs."""
        if self._flight and self._clock.seconds() - self._flight.taken > self.PATIENCE:
            self._set_trouble(self.trouble or "the store is not answering")

    def doubt_store(self) -> None:
        """Commit even if there is nothing to keep, so that a lost store pauses idle tables."""
        self._doubted = True
        self.wake()

    def discard(self) -> None:
        """Commit and deliver nothing of what has happened so far."""
        self.batch, self.moves, self._mail = Batch(), 0, {}
        if self._flight is not None:
            self._flight.batch, self._flight.moves, self._flight.mail = Batch(), 0, {}

    def stop(self) -> None:
        if self._timer is not None and self._timer.active():
            self._timer.cancel()

    def _take(self) -> None:
        self._flight = flight = _Flight(self)
        self.batch, self.moves, self._mail, self._waiters = Batch(), 0, {}, []
        doubted, self._awake, self._doubted = self._doubted, False, False
        if flight.batch or doubted:
            self._commit(flight)
        else:
            self._deliver(None, flight)

    def _commit(self, flight: "_Flight") -> None:
        self._store.commit(flight.batch).addCallbacks(
            self._deliver, self._failed, callbackArgs=(flight,), errbackArgs=(flight,)
        )

    def _failed(self, failure: Failure, flight: "_Flight") -> None:
        if not self.trouble and not failure.check(StoreError):  # type: ignore[no-untyped-call]
            log.failure("The store raised", failure)
        self._set_trouble(failure.getErrorMessage() or "the store failed")
        self._timer = self._clock.callLater(self.RETRY, self._commit, flight)

    def _deliver(self, _: None, flight: "_Flight") -> None:
        committed = self._clock.seconds()
        for recipient, data in flight.mail.items():
            recipient.write(data)
        if self.on_commit is not None and flight.batch:
            waited = self._clock.seconds() - flight.woken
            self.on_commit(flight.moves, committed - flight.taken, waited)
        self._flight = None
        if self._awake:
            self._timer = self._clock.callLater(0, self._take)
        if self.trouble:
            self._set_trouble("")
        for waiter in flight.waiters:
            waiter.callback(None)

    def _set_trouble(self, trouble: str) -> None:
        before, self.trouble = self.trouble, trouble
        if trouble and not before:
            log.error("Tables are paused: {trouble}", trouble=trouble)
            self.on_trouble()
        elif before and not trouble:
            log.info("The store is back, and play resumes")
            self.on_trouble()


class _Flight:
    """A batch on its way to the store, with all that waits for it."""

    __slots__ = ("batch", "mail", "moves", "taken", "waiters", "woken")

    def __init__(self, outbox: Outbox) -> None:
        self.batch = outbox.batch
        self.moves = outbox.moves
        self.mail = outbox._mail
        self.waiters = outbox._waiters
        self.woken = outbox._woken
        self.taken = outbox._clock.seconds()
