"""/api/games/ID/review/SEAT. The first request starts a review, and later ones follow it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import msgspec
from twisted.internet.defer import CancelledError, Deferred
from twisted.internet.interfaces import IDelayedCall
from twisted.logger import Logger

from gamehall import guard
from gamehall.kit import IGame, Refusal
from gamehall.kit.match import Match
from gamehall.robots.pool import RobotPool
from gamehall.robots.review import Report, Review
from gamehall.store.interfaces import IStore
from gamehall.store.records import StoredMatch
from gamehall.web.resources import JSON, Reply, origin_of, text

#: A game's id, and a seat.
Key = tuple[str, int]

log = Logger()


@dataclass
class _Running:
    review: Review
    address: str
    patience: IDelayedCall


class Reviews:
    #: Reviews at once, in all and for one address.
    MOST, MOST_FOR_ONE = 16, 4
    #: The longest game that is reviewed, in steps.
    LONGEST = 5000
    #: Seconds for which one goes on with nobody asking after it.
    PATIENCE = 15
    #: How many finished ones are kept, and for how many seconds.
    KEPT, KEPT_FOR = 1000, 3600

    def __init__(
        self,
        store: IStore,
        games: Mapping[str, IGame],
        pool: RobotPool,
        counted_as: Callable[[str, Mapping[str, str]], str],
    ) -> None:
        """`counted_as` gives a peer's address, from it and its headers, or "" if it is spared."""
        self._store, self._games, self._pool, self._counted_as = store, games, pool, counted_as
        self._running: dict[Key, _Running] = {}
        #: With the time at which each is forgotten, the oldest first.
        self._finished: dict[Key, tuple[float, Reply]] = {}

    def known(self, key: Key) -> Reply | None:
        """The state of a review that is under way, or is still kept."""
        if running := self._running.get(key):
            running.patience.reset(self.PATIENCE)
            return _as_json(running.review.report)
        until, reply = self._finished.get(key, (0, None))
        return reply if self._pool.reactor.seconds() < until else None

    async def start(self, key: Key, request: Any) -> Reply:
        if reply := self.known(key):
            return reply
        if len(self._running) >= self.MOST:
            return text(503, "too many games are being reviewed; try again in a minute")
        address = self._counted_as(*origin_of(request))
        own = sum(each.address == address for each in self._running.values())
        if address and own >= self.MOST_FOR_ONE:
            return text(429, "your address has too many reviews under way; wait for one to end")
        if (stored := await self._store.finished(key[0])) is None:
            return text(404, "there is no finished game with that id")
        if key[1] >= len(stored.record.names):
            return text(404, f"that game's seats are 0 to {len(stored.record.names) - 1}")
        try:
            review = Review(self._pool, self._match(stored), stored.steps, key[1])
        except Refusal as refusal:
            return text(409, refusal.reason)
        patience = self._pool.reactor.callLater(self.PATIENCE, lambda: work.cancel())
        self._running[key] = _Running(review, address, patience)
        work: Deferred[None] = Deferred.fromCoroutine(self._run(key, review))
        return self.known(key) or text(503, "the robots are not available")

    def _match(self, stored: StoredMatch) -> Match:
        record, game = stored.record, self._games.get(stored.record.game)
        if game is None or record.version > game.version:
            raise Refusal(f"this server no longer has the rules of that game of {record.title}")
        if len(stored.steps) > self.LONGEST:
            raise Refusal(f"a game of more than {self.LONGEST:,} steps is too long to review")
        return guard.call(lambda: Match(game, record.settings, record.seed, version=record.version))

    async def _run(self, key: Key, review: Review) -> None:
        try:
            await review.run()
            self._keep(key, _as_json(review.report))
        except CancelledError:
            pass
        except Refusal as refusal:
            if refusal.cause == "unavailable":
                self._keep(key, text(503, refusal.reason), self._pool.RETRY)
            else:
                self._keep(key, text(409, refusal.reason))
        except Exception as error:
            what, where = guard.describe(error)
            log.error("A game that was being reviewed {what}:\n{where}", what=what, where=where)
            self._keep(key, text(409, "the game's rules failed as it was played again"))
        finally:
            if (patience := self._running.pop(key).patience).active():
                patience.cancel()

    def _keep(self, key: Key, reply: Reply, seconds: float = KEPT_FOR) -> None:
        self._finished.pop(key, None)
        self._finished[key] = self._pool.reactor.seconds() + seconds, reply
        if len(self._finished) > self.KEPT:
            del self._finished[next(iter(self._finished))]


def _as_json(report: Report) -> Reply:
    return Reply(200, JSON, msgspec.json.encode(report))
