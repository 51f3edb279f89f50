"""Takes records, commits them in batches, and says when they are safe.

One commit runs at a time, for all tables, and whatever comes meanwhile is the next. A commit that
fails is tried again until it works, and until then the hall is paused.
"""

from collections.abc import Callable

import msgspec
from twisted.internet.defer import Deferred, succeed
from twisted.internet.interfaces import IDelayedCall, IReactorTime
from twisted.logger import Logger
from twisted.python.failure import Failure

from gamehall.kit import Refusal
from gamehall.kit.match import Step
from gamehall.store.interfaces import IStore, StoreError
from gamehall.store.records import Batch, ChatLine, Ending, MatchRecord, TableRecord

log = Logger()
_encode = msgspec.json.Encoder().encode

PAUSED = "the server cannot save games just now; try again soon"


class _Round:
    """A batch, and all that waits for it."""

    __slots__ = ("batch", "begun", "moves", "needed", "taken", "waiters")

    def __init__(self, now: float) -> None:
        self.batch, self.moves, self.needed = Batch(), 0, False
        self.begun = self.taken = now
        self.waiters: list[Callable[[], object]] = []


class Journal:
    RETRY = 0.5
    #: A commit that takes this long pauses the tables, as a failed one does.
    PATIENCE = 3.0
    #: If a store's own call takes this long, the time is not counted against the players.
    STALL = 1.0

    def __init__(self, clock: IReactorTime, store: IStore) -> None:
        #: Why the hall is paused, if it is.
        self.trouble = ""
        #: Called when `trouble` comes or goes.
        self.on_trouble: Callable[[], None] = lambda: None
        #: Called whenever a batch is sealed, so that later records are in another.
        self.on_seal: Callable[[], None] = lambda: None
        #: Called after each commit with its moves, its seconds, and how long its first move waited.
        self.on_commit: Callable[[int, float, float], None] | None = None
        self._clock, self._store = clock, store
        self._open: _Round | None = None
        self._sealed: _Round | None = None
        self._timer: IDelayedCall | None = None
        self._gathering = False
        self._paused_at = self._paused_for = 0.0

    def seconds(self) -> float:
        """The hall's time, which stands still while it is paused."""
        return (self._paused_at if self.trouble else self._clock.seconds()) - self._paused_for

    def check_open(self) -> None:
        """Refuse whatever would pile up behind a store that is failing."""
        if self.trouble:
            raise Refusal(PAUSED, "unavailable")

    def save(self, table: TableRecord) -> None:
        self._current().batch.tables[table.code] = table

    def forget(self, code: str) -> None:
        self._current().batch.forget(code)

    def chat(self, code: str, line: ChatLine) -> None:
        self._current().batch.chat.append((code, line))

    def begin(self, match: MatchRecord) -> None:
        self._current().batch.begun.append(match)

    def step(self, match_id: str, number: int, step: Step) -> None:
        current = self._open or self._current()
        current.batch.steps.append((match_id, number, msgspec.Raw(_encode(step))))
        current.moves += step.seat is not None

    def end(self, match_id: str, ending: Ending) -> None:
        self._current().batch.ended[match_id] = ending

    def when_safe(self, waiter: Callable[[], object]) -> None:
        """Call this once the records so far, and any more of their batch, are committed."""
        self._current().waiters.append(waiter)

    def safe(self) -> Deferred[None]:
        """Fires once all records so far are committed, and after those who asked earlier."""
        if self._open is None and self._sealed is None:
            return succeed(None)
        done: Deferred[None] = Deferred()
        self.when_safe(lambda: done.callback(None))
        return done

    def gather(self, work: Callable[[], None]) -> None:
        """Do some work, and commit what comes of it without waiting for the reactor's next turn."""
        idle = self._gathering = self._open is None and self._sealed is None
        try:
            work()
        finally:
            self._gathering = False
            if idle and self._open is not None:
                self._seal()

    def check_progress(self) -> None:
        """Call every second or so, to notice a store that hangs."""
        if self._sealed and self._clock.seconds() - self._sealed.taken > self.PATIENCE:
            self._set_trouble(self.trouble or "the store is not answering")

    def doubt_store(self) -> None:
        """Commit even if there is nothing to keep, so that a lost store pauses idle tables."""
        self._current().needed = True

    def discard(self) -> None:
        """Commit nothing of what has happened so far. Close every outlet first."""
        for each in filter(None, (self._open, self._sealed)):
            each.batch, each.moves = Batch(), 0

    def stop(self) -> None:
        if self._timer is not None and self._timer.active():
            self._timer.cancel()

    def _current(self) -> _Round:
        if self._open is None:
            self._open = _Round(self._clock.seconds())
            if self._sealed is None and not self._gathering:
                self._timer = self._clock.callLater(0, self._seal)
        return self._open

    def _seal(self) -> None:
        assert self._open is not None
        self._sealed = sealed = self._open
        self._open, sealed.taken = None, self._clock.seconds()
        self.on_seal()
        if sealed.needed or sealed.batch:
            self._commit(sealed)
        else:
            self._committed(None, sealed)

    def _commit(self, sealed: _Round) -> None:
        done = self._store.commit(sealed.batch)
        if not self.trouble and (held_up := self._clock.seconds() - sealed.taken) > self.STALL:
            log.warn("The disk held up the server for {seconds:.1f} seconds", seconds=held_up)
            self._paused_for += held_up
        done.addCallbacks(
            self._committed, self._failed, callbackArgs=(sealed,), errbackArgs=(sealed,)
        )

    def _failed(self, failure: Failure, sealed: _Round) -> None:
        if not self.trouble and not failure.check(StoreError):  # type: ignore[no-untyped-call]
            log.failure("The store raised", failure)
        self._timer = self._clock.callLater(self.RETRY, self._commit, sealed)
        self._set_trouble(failure.getErrorMessage() or "the store failed")

    def _committed(self, _: None, sealed: _Round) -> None:
        committed = self._clock.seconds()
        if self.trouble:
            self._set_trouble("")
        for waiter in sealed.waiters:
            try:
                waiter()
            except Exception:
                log.failure("Something that waited for a commit raised")
        self._sealed = None
        if self._open is not None:
            self._timer = self._clock.callLater(0, self._seal)
        if self.on_commit is not None and sealed.batch:
            waited = self._clock.seconds() - sealed.begun
            self.on_commit(sealed.moves, committed - sealed.taken, waited)

    def _set_trouble(self, trouble: str) -> None:
        before, self.trouble = self.trouble, trouble
        if trouble and not before:
            log.error("Tables are paused: {trouble}", trouble=trouble)
            self._paused_at = self._clock.seconds()
            self.on_trouble()
        elif before and not trouble:
            log.info("The store is back, and play resumes")
            self._paused_for += self._clock.seconds() - self._paused_at
            self.on_trouble()
