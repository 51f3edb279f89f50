"""/api/events/ID and its CSV; and keeping an event's games from the other routes."""

from typing import Any

import msgspec
from twisted.internet.defer import Deferred
from twisted.python.components import proxyForInterface

from gamehall.club.club import Club
from gamehall.events import describe
from gamehall.events.events import Events
from gamehall.store.interfaces import IStore
from gamehall.store.records import StoredMatch
from gamehall.web.club import ClubPage, CountedAs, as_csv
from gamehall.web.games import Sealed
from gamehall.web.resources import JSON, Reply, rest_of_path


class EventPage(ClubPage):
    def __init__(self, club: Club, counted_as: CountedAs, events: Events) -> None:
        super().__init__(club, counted_as)
        self._events = events

    async def answer(self, request: Any) -> Reply:
        path = rest_of_path(request).lower()
        copy = await self._events.get(path.removesuffix(".csv"))
        if not path.endswith(".csv"):
            body = {"event": describe.info(copy.event, None), "standings": copy.standings}
            return Reply(200, JSON, msgspec.json.encode(body))
        rows = describe.sheet(copy.standings, len(copy.event.rounds))
        return as_csv(f"event-{copy.event.id}.csv", rows)


class Published(proxyForInterface(IStore)):  # type: ignore[misc]
    """The store as the public may read it: with no game whose deals others have yet to play."""

    def __init__(self, store: IStore, events: Events) -> None:
        super().__init__(store)
        self._events = events

    def finished(self, match_id: str) -> Deferred[StoredMatch | None]:
        return Deferred.fromCoroutine(self._finished(match_id))

    async def _finished(self, match_id: str) -> StoredMatch | None:
        stored: StoredMatch | None = await self.original.finished(match_id)
        if stored is not None and await self._events.seals(stored.record):
            raise Sealed
        return stored
