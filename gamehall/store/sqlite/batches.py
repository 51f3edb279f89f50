"""Turning commits into rows."""

from collections.abc import Iterable
from dataclasses import dataclass
from select import select
from sqlite3 import Connection

from msgspec import Struct

from gamehall.store.club import tables as club_tables
from gamehall.store.encoding import encode
from gamehall.store.records import CHAT_KEPT, Batch
from gamehall.store.sqlite.club import SQLiteSql

#: How many steps are sorted, and runs written, before the reactor is let have the GIL.
STEPS_AT_ONCE, SLICE = 128, 32
_ADD_RUNS = f"""INSERT INTO runs SELECT new.* FROM (VALUES {", ".join(["(?, ?, ?, ?)"] * SLICE)})
    AS new CROSS JOIN matches WHERE id = column1 AND packed IS NULL"""


class Commit(Struct, array_like=True, gc=False):
    """A batch, with the calendar's stamps for it and for the games that it ends."""

    number: int
    now: float
    batch: Batch
    ended: dict[str, float]


@dataclass(slots=True)
class _Run:
    first: int
    next: int
    time: float
    lines: bytearray


def keep(db: Connection, commits: Iterable[Commit]) -> None:
    """Each game's steps, from all the commits, go into one run."""
    runs: dict[str, _Run] = {}
    count = 0
    for commit in commits:
        if not commit.batch.only_steps:
            _keep_records(db, commit.batch, commit.now, commit.ended)
        for match, number, step in commit.batch.steps:
            if (run := runs.get(match)) is None:
                run = runs[match] = _Run(number, number, commit.now, bytearray())
            if number >= run.next:
                run.next, run.time = number + 1, commit.now
                run.lines += step
                run.lines += b"\n"
            if (count := count + 1) % STEPS_AT_ONCE == 0:
                select([], [], [], 0.00001)
    matches = sorted(runs)
    for at in range(0, len(matches), SLICE):
        _add_runs(db, [(match, runs.pop(match)) for match in matches[at : at + SLICE]])


def _add_runs(db: Connection, runs: list[tuple[str, _Run]]) -> None:
    """One statement gives up the GIL once. It is padded, or every length would be cached."""
    values = [value for match, run in runs for value in (match, run.first, run.time, run.lines)]
    db.execute(_ADD_RUNS, values + [None] * (4 * SLICE - len(values)))


def _keep_records(db: Connection, batch: Batch, now: float, ended: dict[str, float]) -> None:
    execute = db.execute
    for code in batch.to_delete():
        execute("DELETE FROM tables WHERE code = ?", [code])
    for code, table in batch.tables.items():
        if table is not None:
            execute(
                """INSERT INTO tables VALUES (:code, :record, :state, :match, :now)
                ON CONFLICT (code) DO UPDATE
                SET record = :record, state = :state, match = :match, touched = :now""",
                {
                    "code": code,
                    "record": encode(table),
                    "state": table.state,
                    "match": table.match,
                    "now": now,
                },
            )
    for code, line in batch.chat:
        execute(
            "INSERT OR IGNORE INTO chat SELECT code, ?, ? FROM tables WHERE code = ?",
            [line.n, encode(line), code],
        )
        execute("DELETE FROM chat WHERE code = ? AND n <= ?", [code, line.n - CHAT_KEPT])
    for match in batch.begun:
        execute(
            "INSERT OR IGNORE INTO matches (id, record, public) VALUES (?, ?, ?)",
            [match.id, encode(match), match.public],
        )
    for match_id, ending in batch.ended.items():
        execute(
            """UPDATE matches SET ending = ?, ended = ?, listed = public AND ?
            WHERE id = ? AND ended IS NULL""",
            [encode(ending), ended[match_id], ending.result is not None, match_id],
        )
    club_tables.keep(SQLiteSql(db), batch)
