"""Writes a game's results once it has ended, and keeps the ratings up with them.

The commit that saves a member's game also lists it as unsettled. So a game that ends just before a
crash, or is pruned, gets its results at the next sweep.
"""

from collections import Counter

from twisted.internet.defer import DeferredLock
from twisted.internet.task import deferLater
from twisted.logger import Logger

from gamehall.club import outcomes
from gamehall.hall.hall import Hall
from gamehall.store.club import ratings, results
from gamehall.store.interfaces import StoreError

log = Logger()


class Scorer:
    #: How many steps are counted before the tables get a turn.
    SLICE = 500

    def __init__(self, hall: Hall) -> None:
        self._hall, self._store = hall, hall.store.club
        self._settling, self._rebuilding = DeferredLock(), DeferredLock()

    async def caught_up(self) -> None:
        """Wait for the results of the games that have just ended here."""
        async with self._settling:
            await deferLater(self._hall.clock, 0)

    async def settle(self, match: str, claim: tuple[int, str] | None = None) -> None:
        """A claim has a guest's seat, and the member who that has turned out to be."""
        async with self._settling:
            await deferLater(self._hall.clock, 0)  # Or each would begin inside the last.
            await self._hall.journal.safe()
            stored = await self._hall.store.finished(match)
            if stored is None or (ending := stored.record.ending) is None:
                await self._store.write(results.give_up, match)
                return
            tally: outcomes.Tally = Counter()
            for at in range(0, len(stored.steps), self.SLICE):
                tally.update((step.seat, step.by) for step in stored.steps[at : at + self.SLICE])
                await deferLater(self._hall.clock, 0)
            rows = outcomes.seat_rows(ending, tally, stored.record.event is not None)
            played = results.Played(match, stored.record.game, ending.time, rows)
            everyone = [*{each.member for each in ending.tenures if each.member}]
            await self._store.write(results.settle, played, everyone)
            if claim is not None:
                await self._store.write(results.adopt, match, *claim)

    async def sweep(self) -> None:
        for match in await self._store.read(results.unsettled):
            try:
                await self.settle(match)
            except StoreError as error:  # A damaged game must not hold up the others.
                log.warn("Game {match} has no results yet: {why}", match=match, why=str(error))
        for game in self._hall.context.games:
            if not self._rebuilding.locked and await self._store.read(ratings.behind, game):
                await self.rerate(game, None)

    async def rerate(self, game: str, first: int | None = 1) -> None:
        """Work a game's ratings out again, from its rated match with this number on."""
        async with self._rebuilding:
            while first is not None and await self._store.write(ratings.unrate_some, game, first):
                pass
            while await self._store.write(ratings.rate_some, game):
                pass
