"""The contract between a store and the club's jobs."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar

from twisted.internet.defer import Deferred

P = ParamSpec("P")
T = TypeVar("T")


class Sql(Protocol):
    """A statement has `?` for each value, and its tables' names in braces."""

    def __call__(self, statement: str, /, *values: object) -> list[tuple[Any, ...]]: ...

    def many(self, statement: str, rows: Iterable[Sequence[object]], /) -> None: ...


class ClubStore(Protocol):
    """Runs jobs in order, in a thread of the store's. A job sees every earlier commit.

    It fails with the job's own `Refusal`, or with `StoreError`.
    """

    def read(
        self, job: Callable[Concatenate[Sql, P], T], /, *args: P.args, **named: P.kwargs
    ) -> Deferred[T]: ...

    def write(
        self, job: Callable[Concatenate[Sql, P], T], /, *args: P.args, **named: P.kwargs
    ) -> Deferred[T]:
        """All of it or none, and one at a time in the whole hall. So keep it short.

        If the database is lost just as it commits, the job may be run again.
        """


def marks(values: Sequence[object]) -> str:
    return ", ".join("?" * len(values))
