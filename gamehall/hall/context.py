"""What all the rooms of a hall share."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from twisted.internet.interfaces import IReactorTime

from gamehall.hall.journal import Journal
from gamehall.hall.limits import AddressLimits
from gamehall.hall.policy import DEFAULT_GAME, Policy
from gamehall.kit import IGame, Refusal
from gamehall.kit.interfaces import levels_of, options_of, robot_names
from gamehall.kit.options import Value, settle
from gamehall.plugins import game_named
from gamehall.robots.pool import RobotPool
from gamehall.store.records import TableRecord


@dataclass
class Context:
    clock: IReactorTime
    #: The time for records, in seconds since 1970. Unlike `clock`, it can jump.
    wall: Callable[[], float]
    journal: Journal
    robots: RobotPool
    games: Mapping[str, IGame]
    policy: Policy
    limits: AddressLimits
    #: While draining, no new table opens and no new game starts.
    draining: bool = False
    #: The ids of the finished games that the operator has hidden.
    hidden: frozenset[str] = frozenset()
    #: Gives the ids of the games whose deals others have yet to play.
    sealed: Callable[[], frozenset[str]] = frozenset
    #: Called with an event's id and a game's, when the game ends.
    on_fixture_over: Callable[[str, str], None] = lambda event, match: None
    #: Called with the id of a game that has ended, if a member has played in it.
    on_ended: Callable[[str], object] = lambda match: None
    #: Called when a guest's seat in a game that has ended turns out to have been this member's.
    on_claimed: Callable[[str, str, int], object] = lambda member, match, seat: None
    #: Called when a slow table asks something of a member who is not there.
    on_asked: Callable[[str, TableRecord], object] = lambda member, table: None

    def game(self, name: str | None) -> IGame:
        return game_named(self.games, name or DEFAULT_GAME)

    def settings(self, game: IGame, chosen: Mapping[str, object]) -> dict[str, Value]:
        """What a table asks for, over the operator's defaults, over the game's."""
        return settle(options_of(game), {**self.policy.options.get(game.name, {}), **chosen})

    def default_robot(self, game: IGame) -> str:
        return self.policy.robots.get(game.name) or robot_names(game)[0]

    def check_not_draining(self) -> None:
        if self.draining:
            raise Refusal("this server is about to restart, and starts no new games", "unavailable")


def robot_named(game: IGame, name: str) -> str:
    """A robot goes by its own name, and by its level's."""
    robots = robot_names(game)
    for word, known in (*zip(robots, robots, strict=True), *levels_of(game, robots[0]).items()):
        if word.lower() == name.strip().lower():
            return known
    raise Refusal(f"{game.name} has no robot {name[:40]!r}; it has: {', '.join(robots)}", "unknown")
