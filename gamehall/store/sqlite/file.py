"""Opening the file: what is refused, what is migrated, and who else may touch it."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from sqlite3 import Connection

from gamehall.store.encoding import DAMAGE, migrations
from gamehall.store.interfaces import StoreError

APPLICATION_ID = int.from_bytes(b"hall")
#: A larger file has only the ends of its tables read, so that start-up never grows with history.
CHECKED_IN_FULL = 32 << 20
#: How long the WAL grows before a checkpoint.
WAL_PAGES = 4000


def connect(path: Path, *, mode: str = "rw") -> Connection:
    """The unix-excl VFS locks other processes out, and spares ours a system call for each lock."""
    db = sqlite3.connect(
        f"{path.as_uri()}?mode={mode}&vfs=unix-excl",
        uri=True,
        timeout=1,
        isolation_level=None,
        check_same_thread=False,
    )
    if mode == "rw":
        try:
            db.execute(f"PRAGMA wal_autocheckpoint = {WAL_PAGES}")
            db.execute("PRAGMA secure_delete = OFF")
            db.execute(f"PRAGMA journal_size_limit = {32 << 20}")
            db.execute("PRAGMA cache_size = -256")
            # On macOS a plain fsync leaves the data in the drive's cache.
            db.execute("PRAGMA fullfsync = ON")
        except sqlite3.Error:
            _close_untouched(db, path)
            raise
    return db


@contextmanager
def transaction(db: Connection, kind: str = "IMMEDIATE") -> Iterator[None]:
    db.execute(f"BEGIN {kind}")
    with db:
        yield


def take(path: Path) -> Connection:
    """The first connection to a store, which is made or brought up to date if need be."""
    with refusing(path):
        if not path.parent.is_dir():
            raise StoreError(f"the store {path} cannot be made: there is no such folder")
        with suppress(FileExistsError):
            os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o600))
        if not path.is_file():
            raise StoreError(f"the store {path} is not a file")
        if not (os.access(path, os.R_OK | os.W_OK) and os.access(path.parent, os.W_OK)):
            raise StoreError(f"the store {path} is unwritable: this user needs it and its folder")
        db = connect(path)
        try:
            version = _examine(db, path)
            for file in (path, wal_of(path)):
                with suppress(FileNotFoundError, PermissionError):  # Only its owner may.
                    file.chmod(0o600)
            _migrate(db, version)
        except BaseException:
            _close_untouched(db, path)
            raise
    return db


@contextmanager
def refusing(path: Path) -> Iterator[None]:
    """Puts whatever goes wrong in opening a store into one line."""
    try:
        yield
    except OSError as error:
        raise StoreError(f"the store {path} is unwritable: {error.strerror}") from None
    except DAMAGE:
        raise StoreError(f"the store {path} is damaged: restore it from a backup") from None
    except sqlite3.Error as error:
        raise StoreError(f"the store {path} {_fault(error)}") from None


def join(path: Path) -> Connection:
    """A reader of a store that has been taken. It needs the files' names no more."""
    db = connect(path, mode="ro")
    db.execute("PRAGMA cache_size = -256")
    db.execute("PRAGMA user_version").fetchall()
    return db


def _examine(db: Connection, path: Path) -> int:
    """The version of a store that is fit for use."""
    [[application]] = db.execute("PRAGMA application_id")
    [[version]] = db.execute("PRAGMA user_version")
    names = [name for [name] in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
    if application != APPLICATION_ID and (application or version or names):
        raise StoreError(f"{path} is not a gamehall store: it is another program's database")
    if version > (known := len(migrations(__package__))):
        raise StoreError(
            f"the store {path} is newer than this gamehall "
            f"(its version is {version}, and ours {known}): upgrade gamehall"
        )
    if path.stat().st_size <= CHECKED_IN_FULL:
        sound = db.execute("PRAGMA quick_check(1)").fetchall() == [("ok",)]
    else:
        sound = True
        for name in names:
            for end in ("min", "max"):
                db.execute(f'SELECT {end}(rowid) FROM "{name}"').fetchall()
    if not sound or (application and not (version > 0 and {"tables", "matches"} <= set(names))):
        raise StoreError(f"the store {path} is damaged: restore it from a backup")
    return int(version)


def _migrate(db: Connection, version: int) -> None:
    db.execute("PRAGMA journal_mode = WAL")
    if scripts := migrations(__package__)[version:]:
        db.executescript(
            f"""BEGIN IMMEDIATE;
            {"".join(scripts)}
            PRAGMA application_id = {APPLICATION_ID};
            PRAGMA user_version = {version + len(scripts)};
            COMMIT;
            PRAGMA wal_checkpoint;"""
        )
    db.execute("PRAGMA user_version").fetchall()  # A file that had no WAL gets one when it is read.


def _fault(error: sqlite3.Error) -> str:
    match error.sqlite_errorcode & 0xFF:
        case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
            return "is in use by another server or program"
        case sqlite3.SQLITE_NOTADB:
            return "is damaged, or is not a gamehall store: it is not a SQLite database"
        case sqlite3.SQLITE_CORRUPT:
            return "is damaged: restore it from a backup"
        case _:
            return f"cannot be used: {error}"


def wal_of(path: Path) -> Path:
    return path.with_name(path.name + "-wal")


def _close_untouched(db: Connection, path: Path) -> None:
    """The last connection to close moves the WAL into the file, unless it is a read-only one."""
    with closing(connect(path, mode="ro")) as reader:
        with suppress(OSError, sqlite3.Error):
            if wal_of(path).stat().st_size:
                reader.execute("PRAGMA busy_timeout = 0")
                reader.execute("PRAGMA user_version")
        db.close()
