"""The members and invitations, as the operator sees them."""

from collections.abc import Sequence

from msgspec import Struct

from gamehall.store.club.sql import Sql, marks


class Entry(Struct, frozen=True):
    id: str
    name: str
    joined: float
    organiser: bool
    devices: int
    #: When any of those last signed in, to within an hour.
    seen: float | None


_ENTRIES = """SELECT m.id, m.name, m.joined, m.organiser,
    (SELECT count(*) FROM {devices} WHERE member = m.id),
    (SELECT max(used) FROM {devices} WHERE member = m.id) FROM {members} AS m"""


def page(sql: Sql, after: str, most: int) -> list[Entry]:
    """In the order of their ids."""
    return _entries(sql, "WHERE m.id > ? ORDER BY m.id LIMIT ?", after, most)


def with_ids(sql: Sql, ids: Sequence[str]) -> list[Entry]:
    return _entries(sql, f"WHERE m.id IN ({marks(ids)})", *ids) if ids else []


def named(sql: Sql, folded: str) -> list[Entry]:
    return _entries(sql, "WHERE m.folded = ?", folded)


def set_organiser(sql: Sql, member: str, organiser: bool) -> None:
    sql("UPDATE {members} SET organiser = ? WHERE id = ?", int(organiser), member)


def cancel_invitations(sql: Sql, now: float) -> int:
    unused = "WHERE member IS NULL AND used IS NULL AND expires > ?"
    [[count]] = sql(f"SELECT count(*) FROM {{links}} {unused}", now)
    sql(f"UPDATE {{links}} SET expires = ? {unused}", now, now)
    return int(count)


def _entries(sql: Sql, which: str, *values: object) -> list[Entry]:
    rows = sql(f"{_ENTRIES} {which}", *values)
    return [Entry(id, name, joined, bool(flag), *rest) for id, name, joined, flag, *rest in rows]
