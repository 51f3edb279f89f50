"""A process in which robots think: a `Question` a line on its input, a `Reply` a line out.

It sends an empty line once it is ready, and ends when its input does.
"""

import os
import random
import signal
import sys
import sysconfig
import time
import traceback
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from msgspec import Struct, json

import gamehall
from gamehall.kit import Robot, Turn
from gamehall.kit.general import robot_of
from gamehall.kit.prompts import Answer
from gamehall.kit.robots import consult
from gamehall.plugins import find_games

ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
#: How the names begin of files that a robot's author did not write.
_LIBRARIES = "<", sysconfig.get_path("stdlib"), sysconfig.get_path("purelib"), *gamehall.__path__


class Question(Struct):
    game: str
    robot: str
    turn: Turn
    #: Seconds after which nobody is waiting, and the process may as well end.
    patience: float
    #: With an answer here, the robot is asked what that costs.
    played: Answer | None = None


class Verdict(Struct):
    best: Answer
    #: How much better it is than what was played.
    cost: float
    unit: str


class Reply(Struct):
    answer: Answer = ()
    cpu_seconds: float = 0
    #: The type of the exception, if there was one, and its words, which may name hidden cards.
    error: str = ""
    detail: str = ""
    verdict: Verdict | None = None


def command(plugin_folders: Sequence[Path]) -> list[str]:
    return [sys.executable, "-P", "-m", __name__, *(str(f.resolve()) for f in plugin_folders)]


def environment() -> dict[str, str]:
    """Imports are found as in this process, and a worker keeps to one core."""
    path = os.pathsep.join(map(os.path.abspath, sys.path))
    return os.environ | ONE_THREAD | {"PYTHONPATH": path, "PYTHONHASHSEED": "0"}


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def serve(plugin_folders: Sequence[Path]) -> None:
    # Ctrl-C is for the parent, and what a robot reads or prints must not meet the protocol.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    questions, replies = os.fdopen(os.dup(0), "rb"), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    games = find_games(plugin_folders).named
    os.write(replies, b"\n")
    for line in questions:
        question = json.decode(line, type=Question)
        signal.setitimer(signal.ITIMER_REAL, 2 * question.patience)
        try:
            robot = robot_of(games[question.game], question.robot)
            if question.played is None:
                reply = ask(robot, question.turn)
            else:
                reply = Reply(verdict=_judge(robot, question.turn, question.played))
        except (Exception, SystemExit) as error:
            reply = _failure(error)
        signal.setitimer(signal.ITIMER_REAL, 0)
        os.write(replies, json.encode(reply) + b"\n")


def ask(robot: Robot, turn: Turn) -> Reply:
    """A legal answer, or what went wrong. Even a robot that draws on `random` is repeatable."""
    random.seed(turn.seed)
    start = time.process_time()
    try:
        return Reply(consult(robot, turn), time.process_time() - start)
    except Exception as error:
        return _failure(error)


def _judge(robot: Any, turn: Turn, played: Answer) -> Verdict | None:
    worths, unit = robot.valuation(turn, played)
    if played not in worths:
        return None
    best = max(worths, key=worths.get)
    return Verdict(turn.prompt.check(best), float(worths[best] - worths[played]), unit)


def _failure(error: BaseException) -> Reply:
    detail = str(error)[:200]
    frames = traceback.extract_tb(error.__traceback__)
    if own := [frame for frame in frames if not frame.filename.startswith(_LIBRARIES)]:
        detail += f" ({Path(own[-1].filename).name}, line {own[-1].lineno})"
    return Reply(error=type(error).__name__, detail=ascii(detail)[1:-1])


if __name__ == "__main__":
    with suppress(BrokenPipeError):
        serve([Path(folder) for folder in sys.argv[1:]])
