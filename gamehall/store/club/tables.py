"""Finding tables by member and by deadline. `keep` is part of the commit that saves them."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from gamehall.store import encoding
from gamehall.store.club.sql import Sql
from gamehall.store.records import Batch, TableRecord

#: The most tables that a member is shown.
MOST = 500
#: For pruning, a slow table is idle only from so many seconds after its deadline.
_TIME_TO_WAKE = 24 * 3600


def concerns(batch: Batch) -> bool:
    return bool(_with_members(batch)) or any(
        table.days or table.members for table in batch.tables.values() if table is not None
    )


def keep(sql: Sql, batch: Batch) -> None:
    """Call it once the batch's tables are saved. It is safe to repeat."""
    for table in filter(None, batch.tables.values()):
        live = table.state in ("waiting", "playing") or any(seat.again for seat in table.seats)
        for member in table.members:
            sql(
                """INSERT INTO {seats} VALUES (?, ?, ?)
                ON CONFLICT (code, member) DO UPDATE SET live = excluded.live""",
                *(table.code, member, int(live)),
            )
        if table.days:
            _keep_slow(sql, table)
    for match in _with_members(batch):
        sql("INSERT INTO {unsettled} VALUES (?) ON CONFLICT DO NOTHING", match)


def of_member(sql: Sql, member: str) -> list[TableRecord]:
    """Those where there is more to do, and perhaps some that the member has since left."""
    query = """SELECT t.record FROM {seats} AS s JOIN {tables} AS t ON t.code = s.code
        WHERE s.member = ? AND s.live = 1 ORDER BY t.touched DESC LIMIT ?"""
    return _decoded(sql(query, member, MOST))


def said_by(sql: Sql, member: str) -> list[dict[str, object]]:
    query = """SELECT c.line FROM {seats} AS s JOIN {chat} AS c ON c.code = s.code
        WHERE s.member = ? ORDER BY c.code, c.n"""
    lines = encoding.decode_chat(sql(query, member))
    return [{"time": line.time, "text": line.text} for line in lines if line.member == member]


def due(sql: Sql, now: float, most: int) -> list[str]:
    query = "SELECT code FROM {slow_tables} WHERE wake <= ? ORDER BY wake LIMIT ?"
    return [code for [code] in sql(query, now, most)]


def wanting_players(sql: Sql, most: int) -> list[TableRecord]:
    """The newest public slow tables that have an empty seat."""
    query = """SELECT t.record FROM {slow_tables} AS s JOIN {tables} AS t ON t.code = s.code
        WHERE s.wanting IS NOT NULL ORDER BY s.wanting DESC LIMIT ?"""
    return _decoded(sql(query, most))


def _keep_slow(sql: Sql, table: TableRecord) -> None:
    wake = table.wake if table.state == "playing" else None
    wanting = table.public and table.state == "waiting"
    sql(
        """INSERT INTO {slow_tables} VALUES (?, ?, ?)
        ON CONFLICT (code) DO UPDATE SET wake = excluded.wake, wanting = excluded.wanting""",
        *(table.code, wake, table.opened if wanting else None),
    )
    if wake is not None:
        query = "UPDATE {tables} SET touched = ? WHERE code = ? AND touched < ?"
        sql(query, wake + _TIME_TO_WAKE, table.code, wake + _TIME_TO_WAKE)


def _with_members(batch: Batch) -> set[str]:
    """The ids of the games that have had a member in them."""
    held = [(t.match, t.tenures) for t in batch.tables.values() if t and t.state == "playing"]
    held += [(match, ending.tenures) for match, ending in batch.ended.items()]
    return {match for match, tenures in held if match and any(each.member for each in tenures)}


def _decoded(rows: Iterable[tuple[Any, ...]]) -> list[TableRecord]:
    tables = []
    for [record] in rows:
        with suppress(*encoding.DAMAGE):
            tables.append(encoding.decode_table(record))
    return tables
