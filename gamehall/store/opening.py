"""From the value of `--store` to a store."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from gamehall.store.interfaces import IStore, StoreError
from gamehall.store.none import NoStore
from gamehall.store.sqlite.store import SQLiteStore


def open_store(reactor: Any, where: str, *, strict: bool) -> IStore:
    """Blocks, and starts threads: call it after any fork, and before players are served.

    A store that is refused, with `StoreError`, is left as it was found.
    """
    if where.strip().lower() == "none":
        return NoStore()
    if not is_url(where):
        return SQLiteStore(reactor, Path(where), strict=strict)
    with needing_psycopg():
        from gamehall.store.postgres.store import PostgresStore
    return PostgresStore(reactor, where.strip())


def is_url(where: str) -> bool:
    scheme, found, _ = where.strip().partition("://")
    if found and scheme not in ("postgresql", "postgres"):
        raise StoreError("a store is a file's path, a postgresql:// URL, or none")
    return bool(found)


@contextmanager
def needing_psycopg() -> Iterator[None]:
    try:
        yield
    except ImportError:
        raise StoreError(
            "PostgreSQL needs psycopg: install gamehall with the extra [postgres]"
        ) from None
