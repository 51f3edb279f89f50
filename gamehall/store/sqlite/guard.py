"""Refuses every write once another program has interfered with the store's files.

SQLite itself goes on writing to a file that has lost its name, where no restart would find it.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import RLock
from time import monotonic

from twisted.logger import Logger

from gamehall.store.interfaces import StoreError
from gamehall.store.sqlite.file import wal_of

log = Logger()

_IF_MOVED = "Put it back, or save the store with `gamehall admin backup` before you restart."
_IF_OVERWRITTEN = "Stop the server, set the store's files aside, and restore a backup."


class _File:
    def __init__(self, path: Path, title: str, header_size: int) -> None:
        self.path, self.title = str(path), title
        self.descriptor = os.open(path, os.O_RDONLY)
        self._header_size = header_size
        self._opened = os.fstat(self.descriptor)
        self.contents = self.summary()

    def summary(self) -> tuple[int, bytes]:
        return os.fstat(self.descriptor).st_size, os.pread(self.descriptor, self._header_size, 0)

    def moved(self) -> bool:
        try:
            return not os.path.samestat(os.stat(self.path), self._opened)
        except OSError:
            return True


class Guard:
    #: A write that has taken this many seconds suggests that the disk has stalled.
    PATIENCE = 1.0

    def __init__(self, path: Path) -> None:
        """Close it after the last connection: closing any descriptor drops the file's locks."""
        self._lock = RLock()
        self._reported = ""
        self._store = _File(path, "the store's file", 100)
        self._wal = _File(wal_of(path), "the store's -wal file", 32)
        self._files = self._store, self._wal
        #: What a glance showed when the files last passed a check, and when that was.
        self._sound: object = None
        self._checked = 0.0

    def all_is_well(self) -> bool:
        """For the reactor, so it never waits. When in doubt it says no, and a check will tell."""
        if not self._lock.acquire(False):
            return self._sound is not None and monotonic() - self._checked < self.PATIENCE
        try:
            return self._sound is not None and self._glance() == self._sound
        finally:
            self._lock.release()

    def check(self, if_moved: Callable[[], None]) -> None:
        with self._lock:
            self._checked = monotonic()
            glance = self._glance()
            self.check_not_overwritten()
            for file in self._files:
                if file.moved():
                    self._sound = None
                    with self.writing():
                        if_moved()
                    self._refuse(f"{file.title} has been moved or deleted", _IF_MOVED)
            self._reported, self._sound = "", glance

    def check_not_overwritten(self) -> None:
        with self._lock:
            for file in self._files:
                if file.summary() != file.contents:
                    self._refuse(f"{file.title} has been overwritten", _IF_OVERWRITTEN)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Straight after a check. Whatever changes in the files meanwhile is taken to be ours."""
        with self._lock:
            try:
                yield
            finally:
                for file in self._files:
                    file.contents = file.summary()
                glance = self._glance()
                self._sound = None if self._store.moved() or self._wal.moved() else glance

    def close(self) -> None:
        for file in self._files:
            os.close(file.descriptor)

    def _glance(self) -> object:
        """A mark that any change to either file alters."""
        try:
            a, b = os.stat(self._store.path), os.stat(self._wal.path)
        except OSError:
            return None
        return a.st_ino, a.st_ctime_ns, a.st_size, b.st_ino, b.st_ctime_ns, b.st_size

    def _refuse(self, fault: str, advice: str) -> None:
        self._sound = None
        if fault != self._reported:
            self._reported = fault
            log.error("{fault}. {advice}", fault=fault.capitalize(), advice=advice)
        raise StoreError(fault)
