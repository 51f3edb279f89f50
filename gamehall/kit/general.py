"""Robots that play any game. Each has to be told which, and its code is loaded only to think."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

from gamehall.kit.interfaces import IGame, robot_names
from gamehall.kit.prompts import Answer
from gamehall.kit.robots import Robot, Turn, Valuation, at_random

if TYPE_CHECKING:
    from gamehall.kit.learned.mind import Mind


@dataclass(frozen=True)
class General:
    _game: IGame | None = None

    def playing(self, game: IGame) -> Self:
        return replace(self, _game=game)

    @property
    def game(self) -> IGame:
        if self._game is None:
            raise TypeError("this robot must be told its game: call it as robot.playing(Game)")
        return self._game


class Search(General):
    def __call__(self, turn: Turn) -> str | Sequence[str]:
        """It answers at random where it can imagine no game that fits what the seat knows."""
        with suppress(Exception):  # Rules may fail in a game that is only imagined.
            for best in self.valuation(turn).worths:
                return best
        return at_random(turn)

    def valuation(self, turn: Turn, played: Answer | None = None) -> Valuation:
        from gamehall.kit.searching.thinking import valuation

        return valuation(self.game, turn, played)


search = Search()
_FOR_ALL: dict[str, Robot] = {"search": search, "random": at_random}


@dataclass(frozen=True, kw_only=True)
class Trained(General):
    path: Path

    def __call__(self, turn: Turn) -> Sequence[str]:
        return self.load().answer(turn)

    def load(self) -> "Mind":
        """Refuses a file that is damaged, or is for another game or version."""
        from gamehall.kit.learned.mind import load

        return load(self.path, self.game.name, self.game.version)


def trained(path: str | Path, beside: str | Path | None = None) -> Trained:
    """The robot in a file from `gamehall train`, which is read when it is first asked.

    Give `beside=__file__` for a file that lies next to the game's own.
    """
    return Trained(path=(Path(beside).parent / path if beside else Path(path)).absolute())


def robots_of(game: IGame) -> dict[str, Robot]:
    """The game's own robots, and then `search` and `random`. The first is the default."""
    return {name: robot_of(game, name) for name in robot_names(game)}


def robot_of(game: IGame, name: str) -> Robot:
    robot = game.robots[name] if name in game.robots else _FOR_ALL[name]
    return robot.playing(game) if isinstance(robot, General) else robot
