"""Moving a hall, whole, between stores of either kind. Both are held for as long as it takes."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, Protocol

from gamehall.store.interfaces import StoreError
from gamehall.store.opening import is_url, needing_psycopg
from gamehall.store.sqlite import rows as sqlite

#: What makes up a hall. Every kind of store has these, with the same columns.
PARTS = (
    "tables", "matches", "runs", "chat", "members", "devices", "links", "settings", "seats",
    "slow_tables", "unsettled", "results", "ratings", "sanctions", "events", "entrants",
)  # fmt: skip


class Rows(Protocol):
    def count(self, part: str) -> int: ...

    def read(self, part: str) -> Iterator[tuple[Any, ...]]: ...

    def write(self, part: str, rows: Iterable[tuple[Any, ...]]) -> None: ...


def copy(source: str, target: str) -> dict[str, int]:
    """Copy all or nothing into a new or empty store, and count each part."""
    if not is_url(source) and not is_url(target) and _path(source) == _path(target):
        raise StoreError("a store cannot be copied to itself")
    try:
        with held_open(source, create=False) as old, held_open(target, create=True) as new:
            if any(map(new.count, PARTS)):
                raise StoreError("the store to copy to is not empty")
            for part in PARTS:
                new.write(part, old.read(part))
            return {part: new.count(part) for part in PARTS}
    except sqlite3.Error as error:
        raise StoreError(f"the store failed: {error}") from None


def held_open(where: str, *, create: bool) -> AbstractContextManager[Rows]:
    if is_url(where):
        with needing_psycopg():
            from gamehall.store.postgres import rows as postgres
        return postgres.held(where.strip(), create=create)
    if where.strip().lower() == "none":
        raise StoreError("none keeps nothing: name a file or a postgresql:// URL")
    return sqlite.held(_path(where), create=create)


def _path(where: str) -> Path:
    return Path(where).expanduser().resolve()
