"""The club's jobs on SQLite, with a thread and a connection of their own."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from sqlite3 import Connection
from typing import Any, TypeVar

from twisted.internet.defer import Deferred

from gamehall.store.sqlite.file import transaction
from gamehall.store.sqlite.guard import Guard
from gamehall.store.worker import Worker

T = TypeVar("T")

_NO_BRACES = str.maketrans("", "", "{}")


class SQLiteSql:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def __call__(self, statement: str, /, *values: object) -> list[tuple[Any, ...]]:
        return self._db.execute(statement.translate(_NO_BRACES), values).fetchall()

    def many(self, statement: str, rows: Iterable[Sequence[object]], /) -> None:
        self._db.executemany(statement.translate(_NO_BRACES), rows)


class SQLiteClub:
    def __init__(
        self,
        db: Connection,
        guard: Guard,
        worker: Worker,
        caught_up: Callable[[], Deferred[None]],
        on_write: Callable[[], None],
    ) -> None:
        """`caught_up` fires once every commit so far is in the database."""
        self._db, self._guard, self._worker, self._caught_up = db, guard, worker, caught_up
        self._on_write = on_write

    def read(self, job: Callable[..., T], /, *args: Any, **named: Any) -> Deferred[T]:
        return self._run(partial(self._whole, "DEFERRED", job, *args, **named))

    def write(self, job: Callable[..., T], /, *args: Any, **named: Any) -> Deferred[T]:
        self._on_write()
        whole = partial(self._whole, "IMMEDIATE", job, *args, **named)
        return self._run(partial(self._guard.write, self._db, whole))

    def close(self) -> Deferred[None]:
        return self._worker.stop(self._db.close)

    def _run(self, work: Callable[[], T]) -> Deferred[T]:
        return self._caught_up().addCallback(lambda _: self._worker.run(work))

    def _whole(self, kind: str, job: Callable[..., T], /, *args: Any, **named: Any) -> T:
        with transaction(self._db, kind):
            return job(SQLiteSql(self._db), *args, **named)
