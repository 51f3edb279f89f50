"""The club's jobs on SQLite."""

from collections.abc import Callable, Iterable, Sequence
from sqlite3 import Connection
from typing import Any, TypeVar

from twisted.internet.defer import Deferred

T = TypeVar("T")
_Run = Callable[[Callable[[Connection], Any]], Deferred[Any]]

_NO_BRACES = str.maketrans("", "", "{}")


class SQLiteSql:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def __call__(self, statement: str, /, *values: object) -> list[tuple[Any, ...]]:
        return self._db.execute(statement.translate(_NO_BRACES), values).fetchall()

    def many(self, statement: str, rows: Iterable[Sequence[object]], /) -> None:
        self._db.executemany(statement.translate(_NO_BRACES), rows)


class SQLiteClub:
    def __init__(self, read: _Run, write: _Run) -> None:
        """Each runs a job of the database's, in one transaction after every earlier commit."""
        self._read, self._write = read, write

    def read(self, job: Callable[..., T], /, *args: Any, **named: Any) -> Deferred[T]:
        return self._read(lambda db: job(SQLiteSql(db), *args, **named))

    def write(self, job: Callable[..., T], /, *args: Any, **named: Any) -> Deferred[T]:
        return self._write(lambda db: job(SQLiteSql(db), *args, **named))
