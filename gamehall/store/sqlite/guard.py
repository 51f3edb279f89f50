"""Every write takes its turn here, and is refused once another program has interfered.

Before 3.51.3, SQLite can corrupt a WAL database when one connection checkpoints while another
writes. And it goes on writing to a file that has lost its name, where no restart would find it.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from sqlite3 import Connection
from threading import Lock

from twisted.logger import Logger

from gamehall.store.interfaces import StoreError
from gamehall.store.sqlite.file import wal_of

log = Logger()

_IF_MOVED = "Put it back, or save the store with `gamehall admin backup` before you restart."
_IF_OVERWRITTEN = "Stop the server, set the file and its -wal aside, and restore a backup."


class _File:
    #: SQLite's header, which tells a file from another, and from most earlier copies of itself.
    HEAD = 100

    def __init__(self, path: Path, title: str) -> None:
        self.title = title
        self.descriptor = os.open(path, os.O_RDONLY)
        self._path = str(path)
        self._opened = os.fstat(self.descriptor)
        self.note_own_write()

    def note_own_write(self) -> None:
        self._head = os.pread(self.descriptor, self.HEAD, 0)

    def overwritten(self) -> bool:
        return os.pread(self.descriptor, self.HEAD, 0) != self._head

    def moved(self) -> bool:
        try:
            return not os.path.samestat(os.stat(self._path), self._opened)
        except OSError:
            return True


class Guard:
    def __init__(self, path: Path) -> None:
        """Close it after the last connection: closing any descriptor drops the file's locks."""
        self._lock = Lock()
        self._reported = ""
        self._store = _File(path, "the store's file")
        self._wal = _File(wal_of(path), "the store's -wal file")
        self._files = self._store, self._wal

    @contextmanager
    def writing(self, db: Connection) -> Iterator[None]:
        with self._lock:
            self._check(db)
            try:
                yield
            finally:
                self._wal.note_own_write()

    def check(self, db: Connection) -> None:
        with self._lock:
            self._check(db)

    def check_not_overwritten(self) -> None:
        with self._lock:
            self._check_contents()

    def checkpoint(self, db: Connection) -> None:
        """Move the WAL into the file."""
        os.fsync(self._wal.descriptor)  # The slowest part, for which no commit need wait.
        with self._lock:
            self._check(db)
            self._checkpoint(db, "PASSIVE")

    def close(self) -> None:
        for file in self._files:
            os.close(file.descriptor)

    def _check(self, db: Connection) -> None:
        self._check_contents()
        for file in self._files:
            if file.moved():
                # Make the file whole, wherever it is, and leave no WAL to spoil its replacement.
                self._checkpoint(db, "TRUNCATE")
                self._refuse(f"{file.title} has been moved or deleted", _IF_MOVED)

    def _check_contents(self) -> None:
        for file in self._files:
            if file.overwritten():
                self._refuse(f"{file.title} has been overwritten", _IF_OVERWRITTEN)

    def _refuse(self, fault: str, advice: str) -> None:
        if fault != self._reported:
            self._reported = fault
            log.error("{fault}. {advice}", fault=fault.capitalize(), advice=advice)
        raise StoreError(fault)

    def _checkpoint(self, db: Connection, mode: str) -> None:
        try:
            db.execute(f"PRAGMA wal_checkpoint({mode})").fetchall()
        finally:
            for file in self._files:
                file.note_own_write()
