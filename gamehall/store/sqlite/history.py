"""All that is done off the commit path, by one thread: reading, folding, packing and pruning.

A game's steps begin in the log, are folded into its runs, and at its end are packed into its row.
Each move is safe to repeat, so a kill between two writes costs nothing. Writes are kept small,
because a commit waits for the one under way.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from sqlite3 import Connection
from typing import Any, TypeVar

import msgspec

from gamehall.store import encoding
from gamehall.store.calendar import Reckoning
from gamehall.store.records import MatchRecord, StoredMatch, StoredTable
from gamehall.store.sqlite.file import transaction
from gamehall.store.sqlite.guard import Guard
from gamehall.store.steps import Steps

T = TypeVar("T")

_decode_entries = msgspec.json.Decoder(
    list[tuple[float, list[tuple[str, int, msgspec.Raw]]]]
).decode


@dataclass(slots=True)
class _Run:
    first: int
    next: int
    time: float
    lines: bytearray


class History:
    #: How many entries of the log are read at once, and how many rows are written.
    ENTRIES = 32
    SLICE = 32

    def __init__(self, db: Connection, guard: Guard) -> None:
        self._db = db
        self._guard = guard
        #: The log as far as entry `_read`, sorted by game.
        self._logged: dict[str, _Run] = {}
        self._read = 0

    def table(self, code: str) -> StoredTable | None:
        row = self._db.execute("SELECT record FROM tables WHERE code = ?", [code]).fetchone()
        if row is None:
            return None
        record = encoding.decode_table(row[0])
        match = None
        if record.match is not None and record.state != "waiting":
            with suppress(*encoding.DAMAGE):
                match = self._match(record.match, ended=False)
        lines = self._db.execute("SELECT line FROM chat WHERE code = ? ORDER BY n", [code])
        return StoredTable(record, match, encoding.decode_chat(lines))

    def finished(self, match_id: str) -> StoredMatch | None:
        return self._match(match_id, ended=True)

    def recent(self, limit: int) -> list[MatchRecord]:
        query = "SELECT record, ending FROM matches WHERE listed ORDER BY ended DESC LIMIT ?"
        return encoding.decode_matches(self._db.execute(query, [limit]))

    def fold(self) -> None:
        """Empty the log into runs, and pack the games that have ended."""
        ended = self._db.execute(
            """SELECT id FROM matches INDEXED BY matches_to_pack
            WHERE ended IS NOT NULL AND packed IS NULL"""
        ).fetchall()
        self._read_log()
        for [match] in ended:
            self._write(self._keep_packed, match, encoding.pack(self._lines(match)))
            self._logged.pop(match, None)
        runs = [(match, run.first, run.time, run.lines) for match, run in self._logged.items()]
        for at in range(0, len(runs), self.SLICE):
            self._add_runs(runs[at : at + self.SLICE])
        self._execute("DELETE FROM log WHERE id <= ?", [self._read])
        self._logged, self._read = {}, 0

    def reckoning(self, wall: float) -> Reckoning:
        [[kept, latest]] = self._db.execute(
            """SELECT (SELECT reckoning FROM calendar), (SELECT max(stamp) FROM (
                SELECT max(touched) AS stamp FROM tables
                UNION SELECT max(ended) FROM matches WHERE ended IS NOT NULL
            ))"""
        )
        return encoding.decode_reckoning(kept, latest or wall)

    def keep_reckoning(self, reckoning: Reckoning) -> None:
        self._execute("REPLACE INTO calendar VALUES (1, ?)", [encoding.encode(reckoning)])

    def checkpoint(self) -> None:
        self._guard.checkpoint(self._db)

    def forget_tables(self, before: float, keep: frozenset[str], now: float) -> bool:
        """Forget a slice of the idle tables, and say whether there may be more."""
        return self._write(self._forget_tables, before, keep, now)

    def forget_matches(self, before: float) -> bool:
        """Forget a slice of the old games, and say whether there may be more."""
        return self._write(self._forget_matches, before)

    def close(self) -> None:
        self._db.close()

    def _execute(self, statement: str, values: list[Any]) -> None:
        self._guard.write(self._db, self._db.execute, statement, values)

    def _write(self, job: Callable[..., T], *args: Any) -> T:
        def whole() -> T:
            with transaction(self._db):
                return job(*args)

        return self._guard.write(self._db, whole)

    def _keep_packed(self, match: str, packed: bytes) -> None:
        self._db.execute("UPDATE matches SET packed = ? WHERE id = ?", [packed, match])
        self._db.execute("DELETE FROM runs WHERE match = ?", [match])

    def _forget_tables(self, before: float, keep: frozenset[str], now: float) -> bool:
        self._read_log()
        played = [match for match, run in self._logged.items() if run.time >= before]
        idle = self._db.execute(
            """SELECT code, tables.record, matches.id, matches.record FROM tables
            LEFT JOIN matches ON matches.id = tables.match AND ended IS NULL
            WHERE touched < :before AND (state != 'stopped' OR matches.id IS NULL)
            AND code NOT IN (SELECT value FROM json_each(:keep))
            AND ifnull(match, '') NOT IN (SELECT value FROM json_each(:played))
            AND NOT EXISTS (SELECT 1 FROM runs WHERE match = tables.match AND time >= :before)
            LIMIT :slice""",
            {
                "before": before,
                "keep": encoding.encode(keep).decode(),
                "played": encoding.encode(played).decode(),
                "slice": self.SLICE,
            },
        ).fetchall()
        for code, table, match, record in idle:
            self._db.execute("DELETE FROM tables WHERE code = ?", [code])
            if match is not None:
                self._db.execute(
                    "UPDATE matches SET ending = ?, ended = ? WHERE id = ?",
                    [encoding.abandoned(table, record, now), now, match],
                )
        return len(idle) == self.SLICE

    def _forget_matches(self, before: float) -> bool:
        query = "SELECT id FROM matches WHERE ended < ? LIMIT ?"
        old = self._db.execute(query, [before, self.SLICE]).fetchall()
        self._db.executemany("DELETE FROM matches WHERE id = ?", old)
        self._db.executemany("DELETE FROM runs WHERE match = ?", old)
        return len(old) == self.SLICE

    def _match(self, match: str, *, ended: bool) -> StoredMatch | None:
        query = "SELECT record, ending, packed FROM matches WHERE id = ?"
        record, ending, packed = self._db.execute(query, [match]).fetchone() or [None] * 3
        if record is None or (ended and ending is None):
            return None
        if packed is None:
            self._read_log()
        lines = self._lines(match) if packed is None else encoding.unpack(packed)
        return StoredMatch(encoding.decode_match(record, ending), Steps(lines))

    def _lines(self, match: str) -> bytes:
        query = "SELECT first, lines FROM runs WHERE match = ? ORDER BY first"
        runs = self._db.execute(query, [match]).fetchall()
        if run := self._logged.get(match):
            runs.append((run.first, bytes(run.lines)))
        return encoding.join(runs)

    def _read_log(self) -> None:
        # SQLite joins the entries, since Python would give up the GIL once for every row.
        logged, count = self._logged, self.ENTRIES
        while count == self.ENTRIES:
            [[count, last, entries]] = self._db.execute(
                """SELECT count(*), max(id), CAST(group_concat(entry) AS BLOB)
                FROM (SELECT id, entry FROM log WHERE id > ? ORDER BY id LIMIT ?)""",
                [self._read, self.ENTRIES],
            )
            if not count:
                return
            for time, steps in _decode_entries(b"[%b]" % entries):
                for match, number, step in steps:
                    run = logged.get(match)
                    if run is None:
                        run = logged[match] = _Run(number, number, time, bytearray())
                    if number >= run.next:
                        run.next, run.time = number + 1, time
                        run.lines += step
                        run.lines += b"\n"
            self._read = last

    def _add_runs(self, runs: list[tuple[str, int, float, bytearray]]) -> None:
        rows = ", ".join(["(?, ?, ?, ?)"] * len(runs))
        self._execute(
            f"""INSERT INTO runs SELECT new.* FROM (VALUES {rows}) AS new
            CROSS JOIN matches WHERE id = column1 AND packed IS NULL""",
            [value for run in runs for value in run],
        )
