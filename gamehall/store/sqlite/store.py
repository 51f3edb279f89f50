"""The commit path. One thread appends to the log, and another does everything else."""

import sqlite3
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar, TypeVar

from twisted.internet.defer import Deferred
from twisted.logger import Logger
from twisted.python.failure import Failure
from zope.interface import implementer

from gamehall.store.calendar import Calendar, WallClock
from gamehall.store.club import tables as club_tables
from gamehall.store.club.sql import ClubStore
from gamehall.store.encoding import encode, explain
from gamehall.store.interfaces import IStore, StoreError
from gamehall.store.records import CHAT_KEPT, Batch, MatchRecord, StoredMatch, StoredTable
from gamehall.store.sqlite import backup, file
from gamehall.store.sqlite.club import SQLiteClub, SQLiteSql
from gamehall.store.sqlite.guard import Guard
from gamehall.store.sqlite.history import History
from gamehall.store.worker import Worker

T = TypeVar("T")

_APPEND = "INSERT INTO log (entry) VALUES (?)"
_PAGE = 4096


@implementer(IStore)
class SQLiteStore:
    #: Roughly how many bytes the WAL takes before a checkpoint, and the log before it is folded.
    WAL_BYTES = 16 << 20
    LOG_BYTES = 512 << 10

    _log = Logger()
    #: SQLite's lock keeps out only other processes.
    _open: ClassVar[set[Path]] = set()

    def __init__(
        self, reactor: Any, path: Path, *, strict: bool, wall: WallClock = time.time
    ) -> None:
        self._path = path = path.expanduser().resolve()
        if path in self._open:
            raise StoreError(f"the store {path} is in use")
        self._db = file.take(path, strict=strict)
        backup.clear_up(path)
        self._cursor = self._db.cursor()
        with file.refusing(path):
            self._reader = file.join(path, "ro")
            self._guard = Guard(path)
            self._history = History(file.join(path, "rw"), self._guard)
            club_db = file.join(path, "rw", strict=strict)
            self.calendar = Calendar(reactor.seconds, wall, self._history.reckoning(wall()))
        self._open.add(path)
        self._writer = Worker(reactor, "store-writer", explain)
        self._keeper = Worker(reactor, "store-keeper", explain)
        self._copier = Worker(reactor, "store-copier", explain)
        club = Worker(reactor, "store-club", explain)
        self._club = SQLiteClub(club_db, self._guard, club, self._writer.idle, self._wrote_slice)
        self.club: ClubStore = self._club
        self._wal_bytes = 0
        self._log_bytes = self.LOG_BYTES  # Whatever the last server left.
        self._tidying = self._closed = False
        #: For each pruning under way, the codes of the tables that must stay.
        self._kept: list[set[str]] = []
        self._keeper.run(self._history.keep_reckoning, self.calendar.reckoning).addErrback(
            self._untidy
        )
        self._tidy()

    def commit(self, batch: Batch) -> Deferred[None]:
        now, write = self.calendar.stamp(), self._guard.write
        entry = b"[%f,%b]" % (now, encode(batch.steps))
        self._log_bytes += len(entry)
        self._wal_bytes += len(entry) + _PAGE
        if not batch.only_steps:
            self._wal_bytes += 6 * _PAGE
            ended = {match: self.calendar.stamp(end.time) for match, end in batch.ended.items()}
            done = self._writer.run(write, self._db, self._write, batch, entry, now, ended)
        else:
            done = self._writer.run(write, self._db, self._append, entry)
        if self._wal_bytes > self.WAL_BYTES or self._log_bytes > self.LOG_BYTES:
            self._tidy()
        return done

    def table(self, code: str) -> Deferred[StoredTable | None]:
        self._spare(None, code)
        return self._read(self._history.table, code).addCallback(self._spare, code)

    def finished(self, match_id: str) -> Deferred[StoredMatch | None]:
        return self._read(self._history.finished, match_id)

    def recent(self, limit: int) -> Deferred[list[MatchRecord]]:
        return self._read(self._history.recent, limit)

    def prune(
        self, tables_before: float, matches_before: float | None, keep: frozenset[str]
    ) -> Deferred[None]:
        return Deferred.fromCoroutine(self._prune(tables_before, matches_before, keep))

    def backup(self, path: str) -> Deferred[None]:
        return self._copier.run(self._back_up, Path(path).absolute())

    def check(self) -> Deferred[None]:
        return self.commit(Batch())

    def probe(self) -> Deferred[None]:
        return self._writer.run(self._guard.check, self._db)

    def close(self) -> Deferred[None]:
        return Deferred.fromCoroutine(self._close())

    def _append(self, entry: bytes) -> None:
        self._cursor.execute(_APPEND, (entry,))

    def _write(self, batch: Batch, entry: bytes, now: float, ended: dict[str, float]) -> None:
        execute = self._cursor.execute
        with file.transaction(self._db):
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
            if batch.steps:
                execute(_APPEND, (entry,))
            for match_id, ending in batch.ended.items():
                execute(
                    """UPDATE matches SET ending = ?, ended = ?, listed = public AND ?
                    WHERE id = ? AND ended IS NULL""",
                    [encode(ending), ended[match_id], ending.result is not None, match_id],
                )
            club_tables.keep(SQLiteSql(self._db), batch)

    def _read(self, job: Callable[..., T], *args: Any) -> Deferred[T]:
        return self._writer.idle().addCallback(lambda _: self._keeper.run(job, *args))

    def _spare(self, result: T, code: str) -> T:
        """A table on its way into memory must not be pruned under its players."""
        for kept in self._kept:
            kept.add(code)
        return result

    def _back_up(self, target: Path) -> None:
        self._guard.check_not_overwritten()
        backup.back_up(self._reader, self._path, target)

    def _let_go(self) -> None:
        """The last connection to close moves the WAL into the file, unless it is the reader."""
        with suppress(StoreError, sqlite3.Error):
            self._guard.check(self._db)
        with suppress(StoreError):
            self._guard.check_not_overwritten()
            self._reader.close()
        for held in self._history, self._db, self._reader, self._guard:
            held.close()

    def _tidy(self) -> None:
        if self._tidying or self._closed:
            return
        self._tidying, self._wal_bytes = True, 0
        if self._log_bytes >= self.LOG_BYTES:
            self._log_bytes = 0
            self._keeper.run(self._history.fold).addErrback(self._untidy)
        self._keeper.run(self._history.checkpoint).addErrback(self._untidy).addBoth(self._tidied)

    def _tidied(self, _: object) -> None:
        self._tidying = False

    def _untidy(self, failure: Failure) -> None:
        self._log.warn("The store will be tidied later: {why}", why=failure.getErrorMessage())

    async def _prune(
        self, tables_before: float, matches_before: float | None, keep: frozenset[str]
    ) -> None:
        history, run = self._history, self._keeper.run
        kept, now = set(keep), self.calendar.stamp()
        self._kept.append(kept)
        try:
            await self._read(history.keep_reckoning, self.calendar.reckoning)
            await run(history.fold)
            while await run(history.forget_tables, tables_before, frozenset(kept), now):
                self._wrote_slice()
        finally:
            self._kept = [other for other in self._kept if other is not kept]
        while matches_before is not None and await run(history.forget_matches, matches_before):
            self._wrote_slice()

    def _wrote_slice(self) -> None:
        self._wal_bytes += 2 * History.SLICE * _PAGE
        if self._wal_bytes > self.WAL_BYTES:
            self._tidy()

    async def _close(self) -> None:
        if self._closed:
            return
        self._closed = True
        try:
            await self._writer.idle()
            await self._club.close()
            await self._copier.stop()
            await self._keeper.stop()
            await self._writer.stop(self._let_go)
        finally:
            self._open.discard(self._path)
