"""Ratings, worked out from the results in their order, and the standings that they give.

A game's ratings always cover its first so many rated matches. `rate_some` adds to those and
`unrate_some` takes from them, so a rebuilding can be cut off at any point.
"""

from itertools import groupby

from msgspec import Struct
from openskill.models import PlackettLuce

from gamehall.store.club.sql import Sql

FOR_EVER = 1e18
#: How many matches one job takes on, so that other writes get their turn.
_SLICE = 25
#: A period with more ratings than this is quicker to search from the highest down.
_MANY = 40_000

_MODEL = PlackettLuce()
_LATEST = """SELECT n, since, mu, sigma, won, drawn, lost FROM {ratings}
    WHERE member = ? AND game = ? ORDER BY since DESC, n DESC LIMIT 1"""
_END = "UPDATE {ratings} SET until = ? WHERE member = ? AND game = ? AND since = ? AND n = ?"


class Standing(Struct):
    rank: int
    member: str
    name: str
    rating: int
    games: int
    won: int
    drawn: int
    lost: int


def rate_some(sql: Sql, game: str) -> bool:
    """Like `unrate_some`, this does a slice and says whether there may be more."""
    [[done]] = sql("SELECT max(n) FROM {ratings} WHERE game = ?", game)
    following = "SELECT min(n) FROM {results} WHERE game = ? AND n > ?"
    if (first := sql(following, game, done or 0)[0][0]) is None:
        return False
    rows = sql(
        """SELECT n, ended, member, place, outcome FROM {results}
        WHERE game = ? AND n >= ? AND n < ? ORDER BY n, seat""",
        *(game, first, first + _SLICE),
    )
    for (n, ended), seats in groupby(rows, lambda row: row[:2]):
        _rate(sql, game, n, ended, [row[2:] for row in seats])
    return True


def unrate_some(sql: Sql, game: str, first: int) -> bool:
    """Take back the latest ratings, as far as those of match number `first`."""
    [[done]] = sql("SELECT max(n) FROM {ratings} WHERE game = ?", game)
    if done is None or done < first:
        return False
    span = game, max(first, done - _SLICE)
    members = sql("SELECT DISTINCT member FROM {ratings} WHERE game = ? AND n >= ?", *span)
    sql("DELETE FROM {ratings} WHERE game = ? AND n >= ?", *span)
    sql.many(
        _END,
        [
            (FOR_EVER, member, game, since, n)
            for [member] in members
            for n, since, *_ in sql(_LATEST, member, game)
        ],
    )
    return True


def behind(sql: Sql, game: str) -> bool:
    [[done]] = sql("SELECT max(n) FROM {ratings} WHERE game = ?", game)
    return bool(sql("SELECT 1 FROM {results} WHERE game = ? AND n > ? LIMIT 1", game, done or 0))


def standings(
    sql: Sql, game: str, start: float, end: float, skip: int, most: int
) -> list[Standing]:
    """Those who played a rated game in the period, by their rating at its end.

    Of two with the same rating, whoever reached it first is ahead.
    """
    count = """SELECT count(*) FROM (
        SELECT 1 FROM {ratings} WHERE game = ? AND since >= ? AND since < ? LIMIT ?) AS few"""
    # Adding 0 to a column keeps both databases from choosing the index that begins with it.
    if start > 0 or end < FOR_EVER:
        few = sql(count, game, start, end, _MANY)[0][0] < _MANY
    else:
        few = False
    since, rating = ("since", "rating + 0") if few else ("since + 0", "rating")
    until = "until = 1e18" if end == FOR_EVER and not few else f"until + 0 >= {end!r}"
    record = ", ".join(
        f"""r.{count} - coalesce((SELECT {count} FROM {{ratings}} WHERE member = r.member
        AND game = r.game AND since < ? ORDER BY since DESC, n DESC LIMIT 1), 0)"""
        for count in ("won", "drawn", "lost")
    )
    rows = sql(
        f"""SELECT r.member, m.name, r.rating, {record}
        FROM (
            SELECT member, since, n FROM {{ratings}}
            WHERE game = ? AND {since} >= ? AND {since} < ? AND {until} AND member NOT LIKE '-%'
            ORDER BY {rating} DESC, n, member LIMIT ? OFFSET ?
        ) AS top
        JOIN {{ratings}} AS r
        ON r.member = top.member AND r.game = ? AND r.since = top.since AND r.n = top.n
        JOIN {{members}} AS m ON m.id = top.member
        ORDER BY r.rating DESC, r.n, r.member""",
        *(start, start, start, game, start, end, most, skip, game),
    )
    return [
        Standing(rank, member, name, rating, won + drawn + lost, won, drawn, lost)
        for rank, (member, name, rating, won, drawn, lost) in enumerate(rows, skip + 1)
    ]


def history(sql: Sql, member: str, game: str, most: int) -> list[tuple[float, int]]:
    """The latest ratings with their dates, oldest first."""
    query = """SELECT since, rating FROM {ratings} WHERE member = ? AND game = ?
        ORDER BY since DESC, n DESC LIMIT ?"""
    return [(since, rating) for since, rating in reversed(sql(query, member, game, most))]


def _rate(sql: Sql, game: str, n: int, ended: float, seats: list[tuple[str, int, str]]) -> None:
    """Partners have the same place, so each is rated against the other sides alone."""
    new = 0, 0.0, _MODEL.mu, _MODEL.sigma, 0, 0, 0
    before = [(sql(_LATEST, member, game) or [new])[0] for member, _, _ in seats]
    teams = [[_MODEL.rating(mu, sigma)] for _, _, mu, sigma, *_ in before]
    rated = _MODEL.rate(teams, [place for _, place, _ in seats])
    for (member, _, outcome), old, [now] in zip(seats, before, rated, strict=True):
        last, last_since, _, _, won, drawn, lost = old
        since = max(last_since, ended)
        sql(_END, since, member, game, last_since, last)
        sql(
            "INSERT INTO {ratings} VALUES (?, ?, ?, ?, 1e18, ?, ?, ?, ?, ?, ?)",
            *(game, member, n, since, now.mu, now.sigma, round(1000 + 40 * now.ordinal())),
            won + (outcome == "won"),
            drawn + (outcome == "drawn"),
            lost + (outcome in ("lost", "left")),
        )
