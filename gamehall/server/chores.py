"""What is done to the store from time to time, though nobody asks."""

from collections.abc import Callable, Iterable
from typing import Any

from twisted.application.service import Service
from twisted.internet.defer import Deferred
from twisted.logger import Logger
from twisted.python.failure import Failure

from gamehall.looping import looping
from gamehall.store.interfaces import IStore

log = Logger()


class Chore(Service):
    """Unlike Twisted's TimerService, it neither begins with a run nor waits for one to stop."""

    def __init__(self, reactor: Any, every: float, work: Callable[[], object]) -> None:
        self._every = every
        self._loop = looping(reactor, work)

    def startService(self) -> None:
        super().startService()  # type: ignore[no-untyped-call]
        self._loop.start(self._every, now=False)

    def stopService(self) -> None:
        super().stopService()  # type: ignore[no-untyped-call]
        self._loop.stop()


class Pruner(Chore):
    """Forgets what has been kept for long enough."""

    EVERY = 600

    def __init__(
        self,
        reactor: Any,
        store: IStore,
        resume_for: float,
        keep_games: float | None,
        in_memory: Callable[[], Iterable[str]],
    ) -> None:
        """Times are in seconds, and None is for ever. `in_memory` gives the codes that stay."""
        super().__init__(reactor, self.EVERY, self.prune)
        self._store, self._in_memory = store, in_memory
        self._resume_for, self._keep_games = resume_for, keep_games

    def prune(self) -> Deferred[None]:
        today = self._store.calendar.review()
        games_before = None if self._keep_games is None else today - self._keep_games
        done = self._store.prune(
            today - self._resume_for, games_before, frozenset(self._in_memory())
        )
        return done.addErrback(self._failed)

    def _failed(self, failure: Failure) -> None:
        log.warn("Nothing was pruned: {why}", why=failure.getErrorMessage())


class StoreProbe(Chore):
    """Notices that the store is lost, at a hall where nobody is moving."""

    EVERY = 1

    def __init__(self, reactor: Any, store: IStore, lost: Callable[[], None]) -> None:
        super().__init__(reactor, self.EVERY, lambda: store.probe().addErrback(lambda _: lost()))
