"""Erasing a member. Their results stay under an alias, since others' ratings rest on them."""

import secrets
from contextlib import suppress

from msgspec import structs

from gamehall.store import encoding
from gamehall.store.club import members
from gamehall.store.club.sql import Sql
from gamehall.store.records import ERASED, Tenure

_SLICE = 25


def new_alias() -> str:
    """It begins as no member's id does."""
    return f"-{secrets.token_hex(8)}"


def tables(sql: Sql, member: str) -> list[str]:
    """The codes of all the tables at which they have sat."""
    return [code for [code] in sql("SELECT code FROM {seats} WHERE member = ?", member)]


def from_table(sql: Sql, code: str, member: str) -> None:
    """From its chat and its game in play. The table's own record is for its room to change."""
    for n, line in sql("SELECT n, line FROM {chat} WHERE code = ?", code):
        if any(said.member == member for said in encoding.decode_chat([(line,)])):
            sql("DELETE FROM {chat} WHERE code = ? AND n = ?", code, n)
    live = """SELECT t.record, m.record FROM {tables} AS t JOIN {matches} AS m ON m.id = t.match
        WHERE t.code = ? AND m.ending IS NULL"""
    for table, record in sql(live, code):
        with suppress(*encoding.DAMAGE):
            match, held = encoding.decode_match(record, None), encoding.decode_table(table).tenures
            names = _among(match.names, {t.seat for t in held if t.member == member}, set())
            unnamed = encoding.encode(structs.replace(match, names=names))
            sql("UPDATE {matches} SET record = ? WHERE id = ?", unnamed, match.id)
    sql("DELETE FROM {seats} WHERE code = ? AND member = ?", code, member)


def from_some_matches(sql: Sql, member: str, alias: str) -> bool:
    """A slice of their games, oldest first. With none left, the member goes too."""
    query = "SELECT match FROM {results} WHERE member = ? ORDER BY ended LIMIT ?"
    matches = sql(query, member, _SLICE)
    for [match] in matches:
        from_match(sql, match, member, alias)
    if not matches:
        sql("UPDATE {ratings} SET member = ? WHERE member = ?", alias, member)
        members.refresh_events(sql, member)
        for table in "{devices}", "{links}", "{entrants}":
            sql(f"DELETE FROM {table} WHERE member = ?", member)
        sql("DELETE FROM {sanctions} WHERE target = ?", member)
        sql("DELETE FROM {members} WHERE id = ?", member)
    return bool(matches)


def from_match(sql: Sql, match_id: str, member: str, alias: str) -> None:
    own = sql("SELECT seat FROM {results} WHERE match = ? AND member = ?", match_id, member)
    sql("UPDATE {results} SET member = ? WHERE match = ? AND member = ?", alias, match_id, member)
    for record, ended in sql("SELECT record, ending FROM {matches} WHERE id = ?", match_id):
        with suppress(*encoding.DAMAGE):
            match = encoding.decode_match(record, ended)
            ending = match.ending
            assert ending is not None
            seats = {each.seat for each in ending.tenures if each.member == member}
            seats |= {seat for [seat] in own}
            tenures = [
                structs.replace(t, member="") if t.member == member else t
                for t in unnamed(ending.tenures, member, seats)
            ]
            kept = {(t.seat, t.name) for t in tenures}
            match = structs.replace(match, names=_among(match.names, seats, kept), ending=None)
            ending = structs.replace(
                ending, names=_among(ending.names, seats, kept), tenures=tenures
            )
            sql(
                "UPDATE {matches} SET record = ?, ending = ? WHERE id = ?",
                *(encoding.encode(match), encoding.encode(ending), match_id),
            )


def unnamed(tenures: list[Tenure], member: str, seats: set[int]) -> list[Tenure]:
    """They may have had these seats as a guest first, so every guest's name in them goes too."""
    return [
        structs.replace(t, name=ERASED)
        if t.member == member or (t.seat in seats and not t.robot and not t.member)
        else t
        for t in tenures
    ]


def _among(names: list[str], seats: set[int], kept: set[tuple[int, str]]) -> list[str]:
    return [
        ERASED if n in seats and (n, name) not in kept else name for n, name in enumerate(names)
    ]
