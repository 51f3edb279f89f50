"""/api/games: the list of finished games, and each one's export and reviews."""

import gzip
import re
from collections.abc import Callable
from io import BytesIO
from typing import Any
from weakref import WeakValueDictionary

import msgspec
from twisted.internet.defer import DeferredLock
from twisted.internet.task import deferLater

from gamehall.store.export import export_in_pieces
from gamehall.store.interfaces import IStore
from gamehall.store.records import Ending
from gamehall.web.resources import JSON, Page, Reply, rest_of_path, text
from gamehall.web.reviews import Reviews

_REVIEW = re.compile(r"([\w-]{1,64})/review/(\d{1,2})", re.ASCII)
_NO_GAME = "there is no finished game with that id"


class Sealed(Exception):
    """The game has ended, but others have yet to play its deals."""


class Games(Page):
    isLeaf = True

    #: How many games are listed, and how many requests for an export may wait their turn.
    RECENT = 20
    MOST_WAITING = 100

    def __init__(
        self, store: IStore, reviews: Reviews | None, hidden: Callable[[], frozenset[str]]
    ) -> None:
        super().__init__()
        self._store, self._reviews, self._hidden = store, reviews, hidden
        # One at a time, a flood of exports holds up no move or login.
        self._exporting = DeferredLock()
        #: Exports that are being sent, so that many slow readers of one hold one copy of it.
        self._sending: WeakValueDictionary[str, Reply] = WeakValueDictionary()

    async def reply(self, request: Any) -> Reply:
        try:
            return await self._reply(request)
        except Sealed:
            return text(409, "that game is shown once its round has closed")

    async def _reply(self, request: Any) -> Reply:
        if not request.postpath:
            return await self._recent()
        if rest_of_path(request).partition("/")[0] in self._hidden():
            return text(404, _NO_GAME)
        asked = _REVIEW.fullmatch(rest_of_path(request))
        key = (asked[1], int(asked[2])) if asked else None
        if self._reviews and key and (known := self._reviews.known(key)):
            return known
        if len(self._exporting.waiting) >= self.MOST_WAITING:
            return text(503, "too many games are being fetched; try again shortly")
        async with self._exporting:
            await deferLater(request.site.reactor, 0)  # Or each would begin inside the last.
            if self._reviews and key:
                return await self._reviews.start(key, request)
            if (reply := self._sending.get(match_id := rest_of_path(request))) is None:
                reply = self._sending[match_id] = await self._export(match_id, request.site.reactor)
            return reply

    async def _recent(self) -> Reply:
        hidden = self._hidden()
        games = [
            {
                "id": record.id,
                "game": record.game,
                "title": record.title,
                "names": record.ending.names,
                "members": _members(record.ending),
                "ended": record.ending.time,
                "result": record.ending.result,
            }
            for record in await self._store.recent(self.RECENT + min(len(hidden), 10 * self.RECENT))
            if record.ending is not None and record.id not in hidden
        ][: self.RECENT]
        return Reply(200, JSON, msgspec.json.encode({"games": games}))

    async def _export(self, match_id: str, reactor: Any) -> Reply:
        stored = await self._store.finished(match_id) if match_id.isprintable() else None
        if stored is None:
            return text(404, _NO_GAME)
        plain, packed = BytesIO(), BytesIO()
        with gzip.GzipFile(fileobj=packed, mode="wb", compresslevel=1, mtime=0) as packer:
            for piece in export_in_pieces(stored):
                plain.write(piece)
                packer.write(piece)
                await deferLater(reactor, 0)
        return Reply(200, JSON, plain.getvalue(), gzipped=packed.getvalue())


def _members(ending: Ending) -> list[bool]:
    """Whether each of its names is a member's."""
    held = {(each.seat, each.name) for each in ending.tenures if each.member}
    return [each in held for each in enumerate(ending.names)]
