"""Inside an entrant's process: an `Order` and then a `Turn` a line come in, a `Reply` to each out.

The robot can tamper with all that is here, so the other end believes nothing that it can check.
"""

import os
import random
import site
import socket
import sys
import sysconfig
import time
import traceback
from pathlib import Path
from typing import Any

import numpy.random
from msgspec import Struct, json

import gamehall
from gamehall.arena import fence
from gamehall.kit import Refusal, Robot, Turn, trained
from gamehall.kit.general import robot_of
from gamehall.kit.prompts import Answer
from gamehall.kit.robots import consult
from gamehall.plugins import find_games, import_file

#: How the names begin of files that a robot's author did not write.
LIBRARIES = (
    "<", sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages(),
    *(folder + os.sep for folder in gamehall.__path__),
)  # fmt: skip
#: Characters of an exception's words, and of its traceback.
MOST_DETAIL, MOST_TRACEBACK = 200, 4000


class Order(Struct):
    """Which robot to load. Paths are bytes, as they need not be UTF-8."""

    game: str
    plugin_folders: list[bytes]
    #: One of the game's robots or, with `file`, a function there or the network that it holds.
    robot: str
    file: bytes | None
    #: For whatever it draws as it loads.
    seed: int
    gigabytes: float
    confined: bool


class Reply(Struct, omit_defaults=True):
    answer: Answer = ()
    cpu_seconds: float = 0
    illegal: bool = False
    #: What went wrong, if anything did.
    error: str = ""
    traceback: str = ""
    #: The modules of installed libraries that it imported as it loaded.
    libraries: tuple[str, ...] = ()


def serve(line: socket.socket) -> None:
    questions, before = line.makefile("rb"), set(sys.modules)
    order = json.decode(questions.readline(), type=Order)
    try:
        robot = _load(order)
    except BaseException as error:
        line.sendall(json.encode(_failure(error)) + b"\n")
        return
    new = {name: module for name, module in sys.modules.copy().items() if name not in before}
    files = {name: str(getattr(module, "__file__", "")) for name, module in new.items()}
    reply = Reply(libraries=tuple(name for name in files if files[name].startswith(LIBRARIES)))
    line.sendall(json.encode(reply) + b"\n")
    for question in questions:
        line.sendall(json.encode(ask(robot, json.decode(question, type=Turn))) + b"\n")


def ask(robot: Robot, turn: Turn, caught: type[BaseException] = BaseException) -> Reply:
    """A legal answer, or what went wrong."""
    _seed(turn.seed)
    start = time.process_time()
    try:
        return Reply(consult(robot, turn), time.process_time() - start)
    except caught as error:
        return _failure(error)


def _seed(seed: int) -> None:
    random.seed(seed)
    numpy.random.seed(seed % 2**32)


def _take_over_entropy() -> None:
    """A generator that is made with no seed gets one from `random`, and not from the system."""
    plain = random.Random.seed

    def seed(self: random.Random, a: Any = None, version: int = 2) -> None:
        plain(self, random.getrandbits(128) if a is None else a, version)

    setattr(random.Random, "seed", seed)  # noqa: B010
    setattr(random, "seed", seed.__get__(getattr(random.seed, "__self__")))  # noqa: B009, B010
    setattr(numpy.random.bit_generator, "randbits", random.getrandbits)  # noqa: B010


def _load(order: Order) -> Robot:
    file = Path(os.fsdecode(order.file or ""))
    folders = [Path(os.fsdecode(folder)) for folder in order.plugin_folders]
    _take_over_entropy()
    _seed(order.seed)
    if not order.robot:
        (network := trained(file).playing(find_games(folders).named[order.game])).load()
        return network
    if order.file is None:
        return robot_of(find_games(folders).named[order.game], order.robot)
    readable = [str(file.parent), sys.prefix, sys.base_prefix, *sys.path, *gamehall.__path__]
    fence.fence_in(readable if order.confined else None)
    fence.limit_memory(order.gigabytes)
    robot: Robot | None = getattr(import_file(file), order.robot, None)
    if not callable(robot):
        raise LookupError(f"{file.name} has no function called {order.robot}")
    return robot


def _failure(error: BaseException) -> Reply:
    """Its traceback begins in the robot's own code."""
    told = traceback.TracebackException.from_exception(error)
    own = [n for n, frame in enumerate(told.stack) if not frame.filename.startswith(LIBRARIES)]
    words = str(error)[:MOST_DETAIL]
    if own:
        last = told.stack[own[-1]]
        words += f" ({Path(last.filename).name}, line {last.lineno})"
    del told.stack[: own[0] if own else None]
    trace = "".join(told.format()) if own or isinstance(error, SyntaxError) else ""
    if len(trace) > MOST_TRACEBACK:
        trace = f"{trace[: MOST_TRACEBACK // 2]}\n...\n{trace[-MOST_TRACEBACK // 2 :]}"
    if not (illegal := isinstance(error, Refusal) and not own):
        words = f"{type(error).__name__}: {words.strip()}"
    words, trace = (text.encode(errors="backslashreplace").decode() for text in (words, trace))
    return Reply(illegal=illegal, error=words, traceback=trace)
