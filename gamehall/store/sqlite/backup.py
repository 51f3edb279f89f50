"""Copying a store while it is in use. Only a whole copy ever has the target's name."""

import os
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from gamehall.store.interfaces import StoreError
from gamehall.store.sqlite.moves import take_in

_PARTIAL = ".gamehall-partial"
_ENDS = "", "-journal", "-wal", "-shm"


def back_up(db: sqlite3.Connection, store: Path, target: Path, pending: list[bytes]) -> None:
    """`pending` has the commits that the store lacked when this was called."""
    partial = target.with_name(f".{os.urandom(8).hex()}{_PARTIAL}")
    try:
        if os.path.lexists(target):
            raise StoreError(f"cannot back up to {target}: it exists already")
        with suppress(OSError):  # A store whose folder is full or gone needs a backup most.
            _reminder(store).symlink_to(partial)
        os.close(os.open(partial, os.O_CREAT | os.O_EXCL, 0o600))
        with closing(sqlite3.connect(partial)) as copy:
            db.backup(copy)
            with copy:
                take_in(copy, pending)
                copy.execute("DELETE FROM moves")  # No -moves file belongs to the copy.
        partial.rename(target)
    except OSError as error:
        raise StoreError(f"cannot back up to {target}: {error.strerror}") from None
    except sqlite3.Error as error:
        raise StoreError(f"cannot back up to {target}: {error}") from None
    finally:
        _remove(partial, store)


def clear_up(store: Path) -> None:
    """Remove what a server left when it was killed during a backup."""
    with suppress(OSError):
        if (partial := _reminder(store).readlink()).name.endswith(_PARTIAL):
            _remove(partial, store)


def _reminder(store: Path) -> Path:
    """A link beside the store, to the copy that is being written."""
    return store.with_name(f"{store.name}-backup-under-way")


def _remove(partial: Path, store: Path) -> None:
    for path in *(Path(f"{partial}{end}") for end in _ENDS), _reminder(store):
        with suppress(OSError):
            path.unlink()
