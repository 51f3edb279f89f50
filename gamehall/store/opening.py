"""From the value of `--store` to a store."""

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
    if "://" in where:
        raise StoreError("a store is a file's path, a postgresql:// URL, or none")
    return SQLiteStore(reactor, Path(where), strict=strict)
