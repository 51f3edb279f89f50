"""Every write takes its turn here, and is refused once another program has interfered.

Before 3.51.3, SQLite can corrupt a WAL database when one connection checkpoints while another
writes. And it goes on writing to a file that has lost its name, where no restart would find it.
"""

import os
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from sqlite3 import Connection
from threading import Lock
from typing import Any, TypeVar

from twisted.logger import Logger

from gamehall.store.interfaces import StoreError
from gamehall.store.sqlite.file import APPLICATION_ID, wal_of

T = TypeVar("T")

log = Logger()

_IF_MOVED = "Put it back, or save the store with `gamehall admin backup` before you restart."
_IF_OVERWRITTEN = "Stop the server, set the file and its -wal aside, and restore a backup."


class _File:
    def __init__(self, path: Path, title: str, header_size: int) -> None:
        self.path, self.title = str(path), title
        self.descriptor = os.open(path, os.O_RDONLY)
        self._header_size = header_size
        self.opened = os.fstat(self.descriptor)
        self.note_own_write()

    def note_own_write(self) -> None:
        self.header = os.pread(self.descriptor, self._header_size, 0)
        self._size = os.fstat(self.descriptor).st_size

    def overwritten(self, now: os.stat_result) -> bool:
        """Until SQLite changes a file's header, it only adds to the file."""
        if now.st_size < self._size:
            return True
        self._size = now.st_size
        return os.pread(self.descriptor, self._header_size, 0) != self.header

    def moved(self) -> bool:
        try:
            return not os.path.samestat(os.stat(self.path), self.opened)
        except OSError:
            return True


class Guard:
    def __init__(self, path: Path) -> None:
        """Close it after the last connection: closing any descriptor drops the file's locks."""
        self._lock = Lock()
        self._reported = ""
        self._store = _File(path, "the store's file", 100)
        self._wal = _File(wal_of(path), "the store's -wal file", 32)
        self._files = self._store, self._wal
        #: What a glance showed when the files last passed a check.
        self._sound: object = None
        #: After a checkpoint, one write starts the WAL afresh. No other changes its header.
        self._wal_may_restart = True

    def write(self, db: Connection, job: Callable[..., T], *args: Any) -> T:
        with self._lock:
            if (glance := self._glance()) is None or glance != self._sound:
                self._check(db)
                self._sound = glance
            if not self._wal_may_restart:
                return job(*args)
            header = self._wal.header
            try:
                result = job(*args)
            finally:
                self._wal.note_own_write()
            self._wal_may_restart = self._wal.header == header
            return result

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
            # Any write to the header counts a change there, so no earlier copy can pass for it.
            with suppress(sqlite3.Error):  # A full disk needs the checkpoint all the more.
                db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            self._checkpoint(db, "PASSIVE")

    def close(self) -> None:
        for file in self._files:
            os.close(file.descriptor)

    def _glance(self) -> object:
        """None if the WAL looks wrong, or else a mark that any change to the store's file alters.

        It makes half the system calls of a check, and each of them gives up the GIL.
        """
        try:
            store, wal = os.stat(self._store.path), os.stat(self._wal.path)
        except OSError:
            return None
        if not os.path.samestat(wal, self._wal.opened) or self._wal.overwritten(wal):
            return None
        return store.st_dev, store.st_ino, store.st_ctime_ns

    def _check(self, db: Connection) -> None:
        self._check_contents()
        for file in self._files:
            if file.moved():
                # Make the file whole, wherever it is, and leave no WAL to spoil its replacement.
                self._checkpoint(db, "TRUNCATE")
                self._refuse(f"{file.title} has been moved or deleted", _IF_MOVED)
        self._reported = ""

    def _check_contents(self) -> None:
        for file in self._files:
            if file.overwritten(os.fstat(file.descriptor)):
                self._refuse(f"{file.title} has been overwritten", _IF_OVERWRITTEN)

    def _refuse(self, fault: str, advice: str) -> None:
        self._sound = None
        if fault != self._reported:
            self._reported = fault
            log.error("{fault}. {advice}", fault=fault.capitalize(), advice=advice)
        raise StoreError(fault)

    def _checkpoint(self, db: Connection, mode: str) -> None:
        self._wal_may_restart = True
        try:
            db.execute(f"PRAGMA wal_checkpoint({mode})").fetchall()
        finally:
            for file in self._files:
                file.note_own_write()
