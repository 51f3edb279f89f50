"""Gets answers from robots."""

from collections.abc import Sequence
from pathlib import Path

from twisted.internet.defer import Deferred, succeed
from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger

from gamehall.kit import IGame, Turn
from gamehall.kit.interfaces import robots_of
from gamehall.kit.prompts import Answer
from gamehall.kit.robots import at_random, consult

log = Logger()


class Thinker:
    def __init__(self, reactor: IReactorTime, plugin_folders: Sequence[Path] = ()) -> None:
        self._reactor = reactor
        self._folders = plugin_folders

    def think(self, game: IGame, robot: str, turn: Turn) -> Deferred[Answer]:
        """A legal answer, from a simpler robot if need be. May be cancelled.

        Fails only if the prompt has no legal answer.
        """
        try:
            return succeed(consult(robots_of(game)[robot], turn))
        except Exception as error:
            log.error("Robot {robot} failed with {kind}", robot=robot, kind=type(error).__name__)
            return succeed(consult(at_random, turn))

    def close(self) -> Deferred[None]:
        return succeed(None)
