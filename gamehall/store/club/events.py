"""Events, each kept whole as one record, and found by their entrants."""

from collections.abc import Collection, Sequence

from gamehall.kit import Refusal
from gamehall.store.club.members import Name
from gamehall.store.club.sql import Sql, marks

#: How many of a member's events are listed, and how many deals of the day.
LISTED, DAYS_LISTED = 30, 2


def get(sql: Sql, event: str, unless: int = 0) -> tuple[int, bytes | None] | None:
    """Its version and, unless that is the one given, its record."""
    query = "SELECT version, CASE WHEN version != ? THEN record END FROM {events} WHERE id = ?"
    return next(((version, record) for version, record in sql(query, unless, event)), None)


def add(sql: Sql, event: str, record: bytes, daily: bool, created: float) -> None:
    sql(
        "INSERT INTO {events} VALUES (?, 1, ?, 1, ?, ?) ON CONFLICT DO NOTHING",
        *(event, record, int(daily), created),
    )


def put(sql: Sql, event: str, record: bytes, live: bool) -> None:
    query = "UPDATE {events} SET version = version + 1, record = ?, live = ? WHERE id = ?"
    sql(query, record, int(live), event)


def change_entrants(sql: Sql, event: str, come: Collection[str], gone: Collection[str]) -> None:
    for member in come:
        sql("INSERT INTO {entrants} VALUES (?, ?)", member, event)
    for member in gone:
        sql("DELETE FROM {entrants} WHERE member = ? AND event = ?", member, event)


def versions(sql: Sql, also: Sequence[str]) -> dict[str, int]:
    """Of every live event, and of these."""
    rows = sql("SELECT id, version FROM {events} WHERE live = 1")
    if also:
        rows += sql(f"SELECT id, version FROM {{events}} WHERE id IN ({marks(also)})", *also)
    return dict(rows)


def count_live(sql: Sql) -> int:
    return int(sql("SELECT count(*) FROM {events} WHERE live = 1")[0][0])


def listed(sql: Sql, member: str | None, everything: bool) -> list[bytes]:
    latest = "ORDER BY live DESC, created DESC LIMIT ?"
    rows = sql(f"SELECT record FROM {{events}} WHERE daily = 1 {latest}", DAYS_LISTED)
    if everything:
        rows += sql(f"SELECT record FROM {{events}} WHERE daily = 0 {latest}", LISTED)
    elif member is not None:
        own = "SELECT record FROM {entrants} JOIN {events} ON id = event"
        rows += sql(f"{own} WHERE member = ? AND daily = 0 {latest}", member, LISTED)
    return [record for [record] in rows]


def entered(sql: Sql, member: str) -> list[str]:
    return [event for [event] in sql("SELECT event FROM {entrants} WHERE member = ?", member)]


def names(sql: Sql, members: Sequence[str]) -> dict[str, str]:
    query = f"SELECT id, name FROM {{members}} WHERE id IN ({marks(members)})"
    return dict(sql(query, *members)) if members else {}


def member_called(sql: Sql, name: Name) -> str:
    query = "SELECT id FROM {members} WHERE folded = ? OR look = ? ORDER BY folded != ?"
    for [member] in sql(query, name.folded, name.look, name.folded):
        return str(member)
    raise Refusal(f"no member is called {name.text}: they must sign up first", "not_found")
