"""/api/standings, /api/members and /api/me."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import UTC, date, datetime, time
from typing import Any

import msgspec
from msgspec import structs
from twisted.internet.defer import DeferredLock
from twisted.internet.task import deferLater

from gamehall.club import mine, words
from gamehall.club.club import Club
from gamehall.contest.sheets import sheet
from gamehall.hall.policy import DAY
from gamehall.kit import Refusal
from gamehall.store.club import members, ratings
from gamehall.store.club.sql import Sql
from gamehall.web.doorway import key_of
from gamehall.web.resources import JSON, Page, Reply, origin_of, rest_of_path, text

#: Gives what limits count a peer under, from it and its headers.
CountedAs = Callable[[str, Mapping[str, str]], str]

_STATUS = {"not_found": 404, "unknown": 404, "limit": 429}


class ClubPage(Page):
    """Each request counts against its address, and they take turns, so that sign-ins get theirs."""

    isLeaf = True

    COST = 20
    MOST_WAITING = 100

    def __init__(self, club: Club, counted_as: CountedAs) -> None:
        super().__init__()
        self.club, self._counted_as = club, counted_as
        self._turn = DeferredLock()

    async def answer(self, request: Any) -> Reply:
        raise NotImplementedError

    async def reply(self, request: Any) -> Reply:
        if len(self._turn.waiting) >= self.MOST_WAITING:
            return text(503, "too many are asking for this; try again shortly")
        try:
            self.club.hall.limits.request(self.address_of(request), self.COST)
            self.club.hall.journal.check_open()
            async with self._turn:
                await deferLater(self.club.hall.clock, 0)  # Or each would begin inside the last.
                await self.club.scorer.caught_up()
                return await self.answer(request)
        except Refusal as refusal:
            if refusal.cause not in _STATUS:
                raise
            return text(_STATUS[refusal.cause], refusal.reason)

    def address_of(self, request: Any) -> str:
        return self._counted_as(*origin_of(request))


class Standings(ClubPage):
    #: Rows in a page, and in a page of CSV; and the last page that can be asked for.
    ROWS, CSV_ROWS, PAGES = 50, 5000, 10_000

    async def answer(self, request: Any) -> Reply:
        path = rest_of_path(request).lower()
        game = self.club.hall.context.game(path.removesuffix(".csv") or "?")
        first, last, page = _date(request, "from"), _date(request, "to"), self._page(request)
        if first and last and last < first:
            raise Refusal("`to` is earlier than `from`", "malformed")
        start = _midnight(first) if first else 0.0
        end = _midnight(last) + DAY if last else ratings.FOR_EVER
        size = self.CSV_ROWS if path.endswith(".csv") else self.ROWS

        def read(sql: Sql) -> Reply:
            rows = ratings.standings(sql, game.name, start, end, (page - 1) * size, size + 1)
            if path.endswith(".csv"):
                lines = [ratings.Standing.__struct_fields__, *map(structs.astuple, rows[:size])]
                return as_csv(f"{game.name}-standings.csv", lines)
            about = {"game": game.name, "title": game.title, "from": first, "to": last}
            body = {**about, "page": page, "more": len(rows) > size, "rows": rows[:size]}
            return Reply(200, JSON, msgspec.json.encode(body))

        return await self.club.store.read(read)

    def _page(self, request: Any) -> int:
        given = _argument(request, "page") or "1"
        if not (given.isdecimal() and len(given) < 9 and 1 <= int(given) <= self.PAGES):
            raise Refusal(f"`page` is a number from 1 to {self.PAGES}", "malformed")
        return int(given)


class Members(ClubPage):
    async def answer(self, request: Any) -> Reply:
        if not words.is_id(member := rest_of_path(request).lower()):
            raise Refusal(members.NO_MEMBER, "not_found")
        return Reply(200, JSON, msgspec.json.encode(await mine.profile(self.club.hall, member)))


class Me(ClubPage):
    COST = 500

    async def answer(self, request: Any) -> Reply:
        try:
            member = await self.club.membership.with_key(key_of(request), self.address_of(request))
        except Refusal as refusal:
            if refusal.cause != "not_found":
                raise
            return text(403, "send a member's key in the Game-Key header")
        body = msgspec.json.encode(await mine.everything(self.club.hall, member.id))
        return Reply(200, JSON, body, headers=_saved_as("my-data.json"))


def pages(club: Club, counted_as: CountedAs) -> dict[str, Page]:
    kinds = {"standings": Standings, "members": Members, "me": Me}
    return {name: kind(club, counted_as) for name, kind in kinds.items()}


def _argument(request: Any, name: str) -> str:
    given: bytes = request.args.get(name.encode(), [b""])[-1]
    return given.decode(errors="replace").strip()


def _date(request: Any, name: str) -> date | None:
    try:
        return date.fromisoformat(given) if (given := _argument(request, name)) else None
    except ValueError:
        raise Refusal(f"`{name}` is a date such as 2027-01-31", "malformed") from None


def _midnight(day: date) -> float:
    return datetime.combine(day, time(), UTC).timestamp()


def as_csv(name: str, rows: Iterable[Sequence[object]]) -> Reply:
    body = sheet(rows).encode("utf-8-sig")
    return Reply(200, "text/csv; charset=utf-8", body, headers=_saved_as(name))


def _saved_as(name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{name}"'}
