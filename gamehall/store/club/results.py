"""Results: a small row for each seat of a game that a member has played in, kept for ever."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec import Struct, structs

from gamehall.store.club import erasure, ratings
from gamehall.store.club.sql import Sql, marks
from gamehall.store.records import ERASED, Outcome


class SeatRow(Struct, frozen=True):
    #: The member whose result it is, if any.
    member: str | None
    name: str
    robot: bool
    total: int | None
    place: int | None
    outcome: Outcome
    robot_share: float
    rated: bool


class Played(Struct, frozen=True):
    match: str
    game: str
    ended: float
    seats: list[SeatRow]
    #: Whether the game itself is still kept.
    replay: bool = True


def unsettled(sql: Sql) -> list[str]:
    """Games that have ended, or been pruned, and have no results yet. The earliest is first."""
    query = """SELECT u.match FROM {unsettled} AS u LEFT JOIN {matches} AS m ON m.id = u.match
        WHERE m.id IS NULL OR m.ended IS NOT NULL ORDER BY m.ended"""
    return [match for [match] in sql(query)]


def settle(sql: Sql, played: Played, everyone: Sequence[str]) -> None:
    """Once, however often it is asked. `everyone` has all the members who sat in the game."""
    give_up(sql, played.match)
    if sql("SELECT 1 FROM {results} WHERE match = ?", played.match):
        return
    n = None
    if any(seat.rated for seat in played.seats):
        query = "SELECT max(n) FROM {results} WHERE game = ? AND n IS NOT NULL"
        n = (sql(query, played.game)[0][0] or 0) + 1
    sql.many(
        "INSERT INTO {results} VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [
            (played.match, number, played.game, played.ended, s.member, "" if s.member else s.name,
             int(s.robot), s.total, s.place, s.outcome, s.robot_share, n if s.rated else None)
            for number, s in enumerate(played.seats)
        ],
    )  # fmt: skip
    # One who had a seat after another member has no result, but must be found to be erased.
    for number, member in enumerate(sorted({*everyone} - {s.member for s in played.seats}), 1):
        sql(
            "INSERT INTO {results} VALUES (?, ?, ?, ?, ?, '', 0, NULL, NULL, 'none', 0, NULL)",
            *(played.match, -number, played.game, played.ended, member),
        )
    for member in everyone:
        if not sql("SELECT 1 FROM {members} WHERE id = ?", member):
            erasure.from_match(sql, played.match, member, erasure.new_alias())
    if n is not None:
        ratings.rate_some(sql, played.game)


def give_up(sql: Sql, match: str) -> None:
    sql("DELETE FROM {unsettled} WHERE match = ?", match)


def adopt(sql: Sql, match: str, seat: int, member: str) -> None:
    """Make a guest's result this member's, unless they have one in that game."""
    if not sql("SELECT 1 FROM {results} WHERE match = ? AND member = ?", match, member):
        sql(
            """UPDATE {results} SET member = ?, name = ''
            WHERE match = ? AND seat = ? AND member IS NULL AND robot = 0""",
            *(member, match, seat),
        )


def of_member(sql: Sql, member: str, before: tuple[float, str], most: int) -> list[Played]:
    """The newest that ended before this date or, at that very date, have a lower id."""
    query = """SELECT match, game, ended FROM {results} WHERE member = ? AND seat >= 0
        AND (ended, match) < (?, ?) ORDER BY ended DESC, match DESC LIMIT ?"""
    games = sql(query, member, *before, most)
    if not (ids := [match for match, _, _ in games]):
        return []
    kept = {
        match for [match] in sql(f"SELECT id FROM {{matches}} WHERE id IN ({marks(ids)})", *ids)
    }
    seats = defaultdict[str, list[SeatRow]](list)
    for match, who, name, robot, total, place, outcome, share, n, current in sql(
        f"""SELECT match, member, r.name, robot, total, place, outcome, robot_share, n, m.name
        FROM {{results}} AS r LEFT JOIN {{members}} AS m ON m.id = r.member
        WHERE match IN ({marks(ids)}) AND seat >= 0 ORDER BY match, seat""",
        *ids,
    ):
        row = SeatRow(who, current or name, bool(robot), total, place, outcome, share, bool(n))
        erased = who is not None and current is None
        seats[match].append(structs.replace(row, member=None, name=ERASED) if erased else row)
    return [Played(match, game, ended, seats[match], match in kept) for match, game, ended in games]


def record(sql: Sql, member: str) -> dict[str, dict[Outcome, int]]:
    """By game, how often each outcome has been theirs, in rated games or not."""
    counts = defaultdict[str, dict[Outcome, int]](dict)
    query = "SELECT game, outcome, count(*) FROM {results} WHERE member = ? GROUP BY game, outcome"
    for game, outcome, count in sql(query, member):
        counts[game][outcome] = count
    return counts
