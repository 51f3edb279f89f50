"""A store's bare rows, for copying it."""

from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from sqlite3 import Connection
from typing import Any

from gamehall.store.interfaces import StoreError
from gamehall.store.sqlite.writer import Writer


class SQLiteRows:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def count(self, part: str) -> int:
        [[count]] = self._db.execute(f"SELECT count(*) FROM {part}")
        return int(count)

    def read(self, part: str) -> Iterator[tuple[Any, ...]]:
        return self._db.execute(f"SELECT * FROM {part}")

    def write(self, part: str, rows: Iterable[tuple[Any, ...]]) -> None:
        columns = self._db.execute(f"SELECT * FROM {part} LIMIT 0").description
        marks = ", ".join("?" * len(columns))
        self._db.executemany(f"INSERT INTO {part} VALUES ({marks})", rows)


@contextmanager
def held(path: Path, *, create: bool) -> Iterator[SQLiteRows]:
    if not create and not (path.exists() and path.stat().st_size):
        raise StoreError(f"there is no store at {path}")
    with closing(Writer(path)) as writer:
        writer.tidy()
        with writer.transaction() as db:
            yield SQLiteRows(db)
