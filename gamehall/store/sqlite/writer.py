"""The one connection that writes. All of this blocks, so a server runs it in a thread.

There must never be a second: before 3.51.3, SQLite can corrupt a WAL database when one
connection checkpoints while another writes.
"""

import secrets
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from sqlite3 import Connection
from typing import Any, TypeVar

from gamehall.store.interfaces import StoreError
from gamehall.store.sqlite import batches, file, history
from gamehall.store.sqlite.guard import Guard
from gamehall.store.sqlite.moves import Moves, take_in

T = TypeVar("T")


class Writer:
    def __init__(self, path: Path) -> None:
        self._db = file.take(path)
        with file.refusing(path), ExitStack() as on_failure:
            on_failure.enter_context(closing(self._db))
            self.moves = Moves(path, self._db)
            self.guard = Guard(path)
            on_failure.pop_all()

    @contextmanager
    def transaction(self, *, synced: bool = True) -> Iterator[Connection]:
        """It follows all that is in the -moves file.

        What does not come from that file is synced, or else a power cut could keep later moves
        and lose what they rest on.
        """
        self.check()
        with self.guard.writing(), self._taking_in(synced):
            yield self._db

    def write(self, job: Callable[..., T], *args: Any) -> T:
        with self.transaction() as db:
            return job(db, *args)

    def catch_up(self) -> None:
        if self.moves.pending:
            with self.transaction(synced=False):
                pass

    def tidy(self) -> None:
        """Catch up, and pack the games that have ended."""
        with self.transaction(synced=False) as db:
            ended = history.to_pack(db)
        for match in ended:
            self.check()
            with self.guard.writing(), file.transaction(self._db):
                history.pack(self._db, match)

    def commit(self, commit: batches.Commit) -> None:
        """Keep a batch that the -moves file did not take, and start that file afresh."""
        salt = secrets.randbits(32)
        self.moves.open = False
        with self.transaction() as db:
            batches.keep(db, [commit])
            db.execute("REPLACE INTO moves VALUES (1, ?, ?)", [salt, self.moves.number])
        self.moves.restart(salt)

    def read_unwritten(self, job: Callable[..., T], *args: Any) -> T:
        """Read a store that cannot be written, as it would be if it had caught up."""
        db = self._db
        db.execute("PRAGMA cache_spill = OFF")
        db.execute("BEGIN")
        try:
            take_in(db, self.moves.pending[:])
            return job(db, *args)
        finally:
            db.rollback()
            db.execute("PRAGMA cache_spill = ON")

    def check(self) -> None:
        self.guard.check(self._make_whole)

    def close(self, *readers: Connection) -> None:
        """The last connection to close moves the WAL into the file, unless it only reads."""
        with suppress(StoreError, sqlite3.Error):
            self.write(lambda db: db.execute("DELETE FROM moves"))
            self.moves.remove()
        with suppress(StoreError):
            self.guard.check_not_overwritten()
            for reader in readers:
                reader.close()
        for db in self._db, *readers:
            db.close()
        self.moves.close()
        self.guard.close()

    @contextmanager
    def _taking_in(self, synced: bool) -> Iterator[None]:
        db, commits = self._db, self.moves.pending[:]
        db.execute(f"PRAGMA synchronous = {'FULL' if synced else 'NORMAL'}")
        # A header that is read afresh and written counts a change, so no copy can pass for it.
        db.execute("PRAGMA shrink_memory")
        with file.transaction(db):
            db.execute(f"PRAGMA application_id = {file.APPLICATION_ID}")
            take_in(db, commits)
            yield
        del self.moves.pending[: len(commits)]

    def _make_whole(self) -> None:
        """Put everything into the file, wherever it is, and leave no WAL to spoil another."""
        if self.moves.pending:
            with suppress(sqlite3.Error), self._taking_in(synced=True):
                pass
        self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
