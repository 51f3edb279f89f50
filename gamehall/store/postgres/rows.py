"""A store's bare rows, for copying it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import psycopg

from gamehall.store.interfaces import StoreError
from gamehall.store.postgres.session import Connection, Database, migrate


class PostgresRows:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def count(self, part: str) -> int:
        [[count]] = self._db.execute(f"SELECT count(*) FROM gamehall_{part}")
        return int(count)

    def read(self, part: str) -> Iterator[tuple[Any, ...]]:
        with self._db.cursor(name=part, binary=True) as cursor:
            yield from cursor.execute(f"SELECT * FROM gamehall_{part}")

    def write(self, part: str, rows: Iterable[tuple[Any, ...]]) -> None:
        with self._db.cursor().copy(f"COPY gamehall_{part} FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)


@contextmanager
def held(url: str, *, create: bool) -> Iterator[PostgresRows]:
    database = Database(url)
    try:
        with database.connect() as db:
            [[exists]] = db.execute("SELECT to_regclass('gamehall_hall')")
            if not create and not exists:
                raise StoreError("there is no gamehall store in that database")
            migrate(db)
            with db.transaction():
                db.execute("SET LOCAL lock_timeout = '2s'")
                db.execute("LOCK gamehall_nodes IN EXCLUSIVE MODE")
                if db.execute("SELECT FROM gamehall_nodes WHERE expires > now()").rowcount:
                    raise StoreError("the store is in use: stop every node first")
                yield PostgresRows(db)
    except psycopg.errors.LockNotAvailable:
        raise StoreError("the store is in use, or is being copied to itself") from None
    except psycopg.Error as error:
        raise StoreError(database.explain(error)) from None
