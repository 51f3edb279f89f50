"""From the value of `--store` to a store."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from gamehall.store.calendar import WallClock
from gamehall.store.interfaces import IStore, StoreError
from gamehall.store.none import NoStore
from gamehall.store.sqlite.store import SQLiteStore

#: A database's address in some other form. As a path it would start a hall of its own, or show a
#: password in the error.
_NEARLY_A_URL = re.compile(
    r"://|^postgres(ql)?:|^[^/]*:.*@|(^|[\s;])(host|dbname|user|password|service)\s*=", re.I
)


def open_store(reactor: Any, where: str, *, strict: bool, wall: WallClock = time.time) -> IStore:
    """Blocks, and starts threads: call it after any fork, and before players are served.

    A store that is refused, with `StoreError`, is left as it was found.
    """
    if where.strip().lower() == "none":
        return NoStore()
    if not is_url(where):
        return SQLiteStore(reactor, Path(where), strict=strict, wall=wall)
    with needing_psycopg():
        from gamehall.store.postgres.store import PostgresStore
    return PostgresStore(reactor, where.strip(), wall)


def describe(where: str) -> str:
    """For the log, so with no password."""
    if is_url(where):
        return "PostgreSQL"
    return "none" if where.strip().lower() == "none" else str(Path(where).expanduser().resolve())


def is_url(where: str) -> bool:
    if where.strip().startswith(("postgresql://", "postgres://")):
        return True
    if _NEARLY_A_URL.search(where.strip()):
        raise StoreError(
            "a store is a file's path, postgresql://USER:PASSWORD@HOST:PORT/DATABASE, or none"
        )
    return False


@contextmanager
def needing_psycopg() -> Iterator[None]:
    try:
        yield
    except ImportError:
        raise StoreError(
            "PostgreSQL needs psycopg: install gamehall with the extra [postgres]"
        ) from None
