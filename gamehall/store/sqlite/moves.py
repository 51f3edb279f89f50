"""The -moves file: the latest commits, a line each, until SQLite has them safely.

A line that is in the kernel's cache outlives the process, and putting it there takes a few
microseconds, so the reactor does that itself. The file is read only after a kill.

A line is a checksum and a commit. The checksum begins from a salt that the store holds, so a
line that is torn, garbled, from an earlier file or from another store's counts for nothing.
"""

import os
from contextlib import suppress
from pathlib import Path
from sqlite3 import Connection
from zlib import crc32

import msgspec
from twisted.logger import Logger

from gamehall.store.sqlite import batches

log = Logger()
decode = msgspec.json.Decoder(batches.Commit).decode


def moves_of(store: Path) -> Path:
    return store.with_name(store.name + "-moves")


def take_in(db: Connection, commits: list[bytes]) -> None:
    """Within a transaction, keep those that the store lacks."""
    if commits:
        [[taken]] = db.execute("SELECT taken FROM moves")
        batches.keep(db, (commit for commit in map(decode, commits) if commit.number > taken))
        db.execute("UPDATE moves SET taken = max(taken, ?)", [decode(commits[-1]).number])


class Moves:
    """The reactor appends, and the writer's thread restarts, but never both at once."""

    #: A file that is this long takes no more.
    MOST = 16 << 20

    def __init__(self, store: Path, db: Connection) -> None:
        self._path = str(moves_of(store))
        self._descriptor = self._size = -1
        #: Whether it takes more. Only `restart` makes it so.
        self.open = False
        #: The commits that SQLite lacks, and the number of the last that was appended.
        self.pending: list[bytes] = []
        self.number = 0
        for self._salt, self.number in db.execute("SELECT salt, taken FROM moves").fetchall():
            self._recover()

    def ready(self) -> bool:
        """Whether it has room, and no other program has touched it."""
        try:
            now = os.stat(self._path)
        except OSError:
            return False
        return self.open and now.st_size == self._size < self.MOST and now.st_ino == self._inode

    def append(self, commit: bytes) -> bool:
        """Its number must be the next."""
        line = b"%08x%b\n" % (crc32(commit, self._salt), commit)
        try:
            self.open = os.write(self._descriptor, line) == len(line)
        except OSError:
            self.open = False
        if self.open:
            self._size += len(line)
            self.number += 1
            self.pending.append(line[8:-1])  # The encoder's bytes have room to spare.
        return self.open

    def restart(self, salt: int) -> None:
        """Begin a new file, now that all of the old one is on the disk. It may stay shut."""
        self.remove()
        with suppress(OSError):
            flags = os.O_WRONLY | os.O_APPEND | os.O_CREAT | os.O_EXCL
            self._descriptor = os.open(self._path, flags, 0o600)
            self._salt, self._size, self._inode = salt, 0, os.fstat(self._descriptor).st_ino
            self.open = True

    def remove(self) -> None:
        with suppress(OSError):
            os.unlink(self._path)
        self.close()

    def close(self) -> None:
        descriptor, self._descriptor, self.open = self._descriptor, -1, False
        with suppress(OSError):
            os.close(descriptor)

    def _recover(self) -> None:
        lost = 0
        with suppress(FileNotFoundError), open(self._path, "rb") as file:
            for line in file:
                if line[:8] == b"%08x" % crc32(commit := line[8:-1], self._salt):
                    if (number := decode(commit).number) == self.number + 1:
                        self.number = number
                        self.pending.append(commit)
                    lost = number - self.number
        if lost > 0:
            log.warn("The store's -moves file is damaged: its last {n} commits are lost", n=lost)
