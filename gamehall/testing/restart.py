"""Replays games in another process, as a server does when it restarts.

Sets of strings come out in another order there, which no replay within one process can show.
"""

import os
import subprocess
import sys
from contextlib import redirect_stdout
from importlib import import_module
from pathlib import Path
from typing import Any

import msgspec

from gamehall.kit import IGame
from gamehall.kit.match import Diverged, Match, Step
from gamehall.plugins import games_in
from gamehall.testing.position import seed_bytes
from gamehall.testing.problems import Kind, Problem
from gamehall.testing.trial import Trial


class _Job(msgspec.Struct):
    path: list[str]
    module: str
    file: str
    name: str
    games: list[tuple[dict[str, Any], int, list[Step]]]


def replay_elsewhere(game: IGame, trials: list[Trial]) -> Problem | None:
    """The first of these trials to differ. A game that cannot be imported is passed over."""
    module = sys.modules.get(game.__module__)
    if not (file := getattr(module, "__file__", None)):
        return None
    games = [(dict(trial.settings), trial.seed, trial.steps) for trial in trials]
    hashing = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    report = subprocess.run(
        [sys.executable, "-P", "-m", __name__],
        input=msgspec.json.encode(_Job(sys.path, game.__module__, file, game.name, games)),
        env={**os.environ, "PYTHONHASHSEED": hashing},
        capture_output=True,
    ).stdout
    if not report:
        return None
    at, difference = msgspec.json.decode(report, type=tuple[int, str])
    detail = f"In a new process, {difference}. Does it depend on the order of a set, or on hash()?"
    return trials[at].problem(Kind.DIVERGED, detail)


def _first_difference(job: _Job) -> tuple[int, str] | None:
    sys.path[:] = job.path
    try:
        objects = vars(import_module(job.module)).values()
        game = next(each for each in objects if IGame.providedBy(each) and each.name == job.name)
    except ImportError:
        game = games_in(Path(job.file)).named[job.name]
    for at, (settings, seed, steps) in enumerate(job.games):
        try:
            Match(game, settings, seed_bytes(seed)).replay(steps, verbatim=True)
        except Diverged as error:
            return at, str(error)
    return None


if __name__ == "__main__":
    with redirect_stdout(sys.stderr):  # The game may print.
        found = _first_difference(msgspec.json.decode(sys.stdin.buffer.read(), type=_Job))
    if found:
        sys.stdout.buffer.write(msgspec.json.encode(found))
