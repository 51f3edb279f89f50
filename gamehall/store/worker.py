"""A thread that does a store's blocking work, one job at a time and in order.

Twisted's thread pool would do, at twice the cost a job; and a commit can be a job.
"""

from collections.abc import Callable
from queue import SimpleQueue
from threading import Thread
from typing import Any, TypeVar

from twisted.internet.defer import Deferred, fail

from gamehall.kit import Refusal
from gamehall.store.interfaces import StoreError

T = TypeVar("T")
Job = tuple[Deferred[Any], Callable[..., Any], tuple[Any, ...]]


class Worker:
    def __init__(self, reactor: Any, name: str, explain: Callable[[Exception], str]) -> None:
        """`explain` puts what a job raised into the words of a `StoreError`."""
        self._reactor = reactor
        self._explain = explain
        self._jobs: SimpleQueue[Job | None] = SimpleQueue()
        self._stopped = False
        Thread(target=self._work, name=name, daemon=True).start()

    def run(self, job: Callable[..., T], *args: Any) -> Deferred[T]:
        if self._stopped:
            return fail(StoreError("the store is closed"))
        done: Deferred[T] = Deferred()
        self._jobs.put((done, job, args))
        return done

    def idle(self) -> Deferred[None]:
        """Fires when every job so far is done."""
        return self.run(lambda: None)

    def stop(self, last: Callable[[], None] = lambda: None) -> Deferred[None]:
        """Fires when every job so far is done, and then this last one."""
        done = self.run(last)
        self._stopped = True
        self._jobs.put(None)
        return done

    def _work(self) -> None:
        for job in iter(self._jobs.get, None):
            self._do(*job)

    def _do(self, done: Deferred[T], job: Callable[..., T], args: tuple[Any, ...]) -> None:
        try:
            result = job(*args)
        except (StoreError, Refusal) as error:
            self._reactor.callFromThread(done.errback, error)
        except Exception as error:
            self._reactor.callFromThread(done.errback, StoreError(self._explain(error)))
        else:
            self._reactor.callFromThread(done.callback, result)
