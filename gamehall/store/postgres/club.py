"""The club's jobs on PostgreSQL, with a session of their own."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

from twisted.internet.defer import Deferred

from gamehall.store.postgres.session import Connection, Session

T = TypeVar("T")

_DIALECT = str.maketrans({"{": "gamehall_", "}": "", "?": "%s", "%": "%%"})
_READING = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
_WRITING = f"SELECT pg_advisory_xact_lock({int.from_bytes(b'the club')})"


class PostgresSql:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def __call__(self, statement: str, /, *values: object) -> list[tuple[Any, ...]]:
        # Never prepared, since the best plan depends on the values.
        cursor = self._db.execute(statement.translate(_DIALECT), values, prepare=False)
        return cursor.fetchall() if cursor.description else []

    def many(self, statement: str, rows: Iterable[Sequence[object]], /) -> None:
        self._db.cursor().executemany(statement.translate(_DIALECT), rows)


@contextmanager
def transaction(db: Connection, first: str = "") -> Iterator[PostgresSql]:
    """A node that freezes inside it holds its locks for only a few seconds."""
    with db.transaction():
        db.execute(f"{first}; SET LOCAL idle_in_transaction_session_timeout = '3s'", prepare=False)
        yield PostgresSql(db)


class PostgresClub:
    def __init__(self, session: Session, caught_up: Callable[[], Deferred[None]]) -> None:
        """`caught_up` fires once every commit so far is in the database."""
        self._session, self._caught_up = session, caught_up
        self.close = session.close

    def read(self, job: Callable[..., T], /, *args: Any, **named: Any) -> Deferred[T]:
        return self._run(_READING, partial(job, **named), args)

    def write(self, job: Callable[..., T], /, *args: Any, **named: Any) -> Deferred[T]:
        return self._run(_WRITING, partial(job, **named), args)

    def _run(self, first: str, job: Callable[..., T], args: tuple[Any, ...]) -> Deferred[T]:
        def whole(db: Connection) -> T:
            with transaction(db, first) as sql:
                return job(sql, *args)

        return self._caught_up().addCallback(lambda _: self._session.run(whole))
