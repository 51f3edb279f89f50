"""What a member is shown of their own tables and games, and what anyone is shown of a member."""

from math import inf, isfinite
from typing import Any

from msgspec import structs

from gamehall.hall import describe
from gamehall.hall import messages as m
from gamehall.hall.context import Context
from gamehall.hall.hall import Hall
from gamehall.kit import Refusal
from gamehall.store.club import events, members, push, ratings, results, roster, sanctions, tables
from gamehall.store.club.sql import Sql
from gamehall.store.records import TableRecord

#: Finished games in one answer, and ratings in a chart.
PAGE, CHART = 20, 500

_NOW = ratings.FOR_EVER, ""


async def mine(hall: Hall, member: str, before: str | None) -> m.MineMessage:
    def both(sql: Sql) -> tuple[list[TableRecord], list[results.Played]]:
        return tables.of_member(sql, member), results.of_member(sql, member, cursor, PAGE + 1)

    cursor = _NOW if before is None else _read_cursor(before)
    records, games = await hall.store.club.read(both)
    own = [table for record in records if (table := _table(hall, record, member))]
    own.sort(key=lambda table: (not table.your_turn, table.due or inf))
    last = games[PAGE - 1] if len(games) > PAGE else None
    return m.MineMessage(
        own,
        _games(hall.context, games[:PAGE], member),
        None if last is None else f"{last.ended!r}/{last.match}",
    )


async def profile(hall: Hall, member: str) -> dict[str, Any]:
    """A member's record in each game, with how their rating has gone."""

    def read(sql: Sql) -> dict[str, Any]:
        name, joined = members.name_and_date(sql, member)
        games: list[dict[str, Any]] = []
        for game, counts in results.record(sql, member).items():
            chart = ratings.history(sql, member, game, CHART)
            won, drawn = counts.get("won", 0), counts.get("drawn", 0)
            lost = counts.get("lost", 0) + counts.get("left", 0)
            games.append(
                {"game": game, "title": title(hall.context, game), "played": won + drawn + lost}
                | {"won": won, "drawn": drawn, "lost": lost, "left": counts.get("left", 0)}
                | {"rating": chart[-1][1] if chart else None, "chart": chart}
            )
        games.sort(key=lambda each: each["played"], reverse=True)
        return {"id": member, "name": name, "joined": joined, "games": games}

    return await hall.store.club.read(read)


async def everything(hall: Hall, member: str) -> dict[str, Any]:
    """All that is kept about a member, for them to take away."""
    store, cursor, games = hall.store.club, _NOW, list[m.MyGame]()
    about = await profile(hall, member)
    while page := await store.read(results.of_member, member, cursor, 200):
        games += _games(hall.context, page, member)
        cursor = page[-1].ended, page[-1].match
    pushed = await store.read(push.of_member, member)
    imposed = await store.read(sanctions.in_force, hall.context.wall())
    return {
        **about,
        "organiser": any(each.organiser for each in await store.read(roster.with_ids, [member])),
        "devices": await store.read(members.devices, member),
        "push": {device: each.endpoint for device, each in pushed.items()},
        "sanctions": [each for each in imposed if each.target == member],
        "tables": (await mine(hall, member, None)).tables,
        "chat": await store.read(tables.said_by, member),
        "results": games,
        "events": await store.read(events.entered, member),
    }


def title(context: Context, game: str) -> str:
    return context.games[game].title if game in context.games else game


def _table(hall: Hall, record: TableRecord, member: str) -> m.MyTable | None:
    room = hall.directory.rooms.get(record.code)
    record = record if room is None else room.record()
    seat = next((n for n, each in enumerate(record.seats) if each.member == member), None)
    wanted = any(each.again for each in record.seats)
    if seat is None or not (record.state in ("waiting", "playing") or wanted):
        return None
    info = describe.listed(record, hall.context, "away") if room is None else room.describe().table
    asked, own = dict(record.asked), record.seats[seat]
    awaited = record.state == "finished" and not own.again and not own.robot
    return m.MyTable(
        **structs.asdict(info), seat=seat, your_turn=seat in asked or awaited, due=asked.get(seat)
    )


def _games(context: Context, games: list[results.Played], member: str) -> list[m.MyGame]:
    withheld = context.hidden | context.sealed()
    return [_game(context, played, member, played.match in withheld) for played in games]


def _game(context: Context, played: results.Played, member: str, withheld: bool) -> m.MyGame:
    seats = [
        m.SeatResult(
            s.name, s.member, s.robot, s.total, None if s.outcome == "left" else s.place, s.outcome,
            s.robot_share, s.rated,
        )
        for s in played.seats
    ]  # fmt: skip
    seat = [each.member for each in seats].index(member)
    game, replay = played.game, played.replay and not withheld
    return m.MyGame(played.match, game, title(context, game), played.ended, replay, seat, seats)


def _read_cursor(before: str) -> tuple[float, str]:
    date, _, match = before.partition("/")
    try:
        if isfinite(float(date)) and match.isascii() and match.isalnum():
            return float(date), match
    except ValueError:
        pass
    raise Refusal("`before` is the `next` of an earlier answer", "malformed")
