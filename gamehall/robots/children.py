"""Processes for a command's long work. They end with it, however it ends.

Each has a pipe of its own, so its death is always an end of file. The standard library's pools
share their pipes, and hang if a process ends in the middle of a large message.
"""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any, Self, TypeVar

from gamehall.kit import Refusal

T = TypeVar("T")


class Children:
    def __init__(self, game: str, jobs: int, move_in: Callable[[], None]) -> None:
        """`move_in` is called first in each, and must be something that can be pickled."""
        self._game, self._jobs, self._move_in = game, jobs, move_in
        self._processes: dict[Connection, BaseProcess] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        for pipe, process in self._processes.items():
            process.kill()
            process.join()
            pipe.close()

    def map(self, function: Callable[..., T], *arguments: Iterable[object]) -> Iterator[T]:
        """As the built-in does. Take all the results of one before beginning another."""
        while len(self._processes) < self._jobs:
            self._spawn()
        calls, idle, due = enumerate(zip(*arguments, strict=False)), [*self._processes], 0
        busy: dict[Connection, int] = {}
        done: dict[int, tuple[bool, Any]] = {}
        while True:
            try:
                ready: list[Any] = wait(busy, None if busy and due not in done else 0)
                for pipe in ready:
                    done[busy.pop(pipe)] = pipe.recv()
                    idle.append(pipe)
                while idle and (call := next(calls, None)):
                    idle[-1].send((function, call[1]))
                    busy[idle.pop()] = call[0]
            except (EOFError, OSError):
                died = f"a process that was playing {self._game} died"
                raise Refusal(died, "unavailable") from None
            if due in done:
                (failed, result), due = done.pop(due), due + 1
                if failed:
                    raise result
                yield result
            elif not busy:
                return

    def _spawn(self) -> None:
        ours, theirs = multiprocessing.Pipe()
        with theirs:
            spawn = multiprocessing.get_context("spawn")
            process = spawn.Process(target=_serve, args=(theirs, self._move_in), daemon=True)
            process.start()
            self._processes[ours] = process


def _serve(pipe: Connection, move_in: Callable[[], None]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.stdout = sys.stderr  # What a game prints is no part of the report.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    multiprocessing.current_process().daemon = False  # A game may start processes of its own.
    move_in()
    with suppress(EOFError, ConnectionError):
        while True:
            function, arguments = pipe.recv()
            try:
                outcome = False, function(*arguments)
            except Exception as error:
                outcome = True, _to_send(error)
            pipe.send(outcome)


def _to_send(error: Exception) -> Exception:
    """A copy with its traceback. A game's own kind of error may not survive being pickled."""
    copy: Exception = RuntimeError(repr(error))
    with suppress(Exception):
        copy = pickle.loads(pickle.dumps(error))
    copy.add_note("".join(traceback.format_exception(error)))
    return copy


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
