"""Kinds of table. A room is handed its format, and asks it every question of policy."""

from collections.abc import Callable
from math import inf
from typing import Literal

from twisted.internet.defer import Deferred

from gamehall.hall import messages as m
from gamehall.hall.audience import Listener
from gamehall.hall.context import Context
from gamehall.hall.names import new_match_id
from gamehall.kit import IGame, Refusal, Result
from gamehall.kit.chance import alternated, new_seed
from gamehall.kit.interfaces import has_robot
from gamehall.kit.match import Match, Step
from gamehall.kit.prompts import Answer
from gamehall.store.records import FixtureRecord, TableRecord

Fault = Literal["illegal move", "time-out", "left"]

#: A table that sets a clock outside these seconds gets only players who choose it.
FAIR_CLOCK = 15, 600


class Format:
    """The casual table, where people come and go and robots cover for them. Others differ from it.

    It has the `Terms` that seating asks for, and more.
    """

    __slots__ = (
        "_clock", "_context", "_game", "_own_clock", "_robot", "_seats", "fill_after", "grace",
        "public",
    )  # fmt: skip

    #: Whether a game's seed is shown when it ends.
    shows_seed = True
    unattended = False
    arrival = "is back"
    #: If there is one, it is called with every step.
    on_step: Callable[[Step], None] | None = None

    def __init__(self, context: Context, game: IGame, record: TableRecord) -> None:
        policy = context.policy
        self._context, self._game, self._robot = context, game, record.robot
        self._seats = len(record.seats)
        self._clock = policy.turn_clock if record.clock is None else record.clock
        self.public, self._own_clock = record.public, record.clock or 0
        self.fill_after, self.grace = policy.fill_after, policy.grace

    @property
    def hosted(self) -> bool:
        """Whether whoever has sat here the longest may remove people, and lock the table."""
        return not self.public

    def hold(self, playing: bool) -> float:
        """Seconds that a seat is held for someone who drops."""
        return max(self.grace, self._own_clock * playing)

    def robot(self) -> str:
        """The robot that fills seats."""
        known = has_robot(self._game, self._robot)
        return self._robot if known else self._context.default_robot(self._game)

    def clock(self, people: int) -> float:
        """Seconds for an answer, or 0 for no clock."""
        if self._clock is not None:
            return self._clock
        return self._context.policy.public_clock if self.public and people > 1 else 0

    def may_start(self) -> bool:
        return not self._context.draining

    def check_newcomer(self, watching: bool) -> None:
        """May refuse someone who has no seat here, and asks to sit or to watch."""

    def match_id(self) -> str:
        return new_match_id()

    def seed(self, last: bytes | None) -> bytes:
        return alternated(new_seed(), last, self._seats)

    def holds_seat(self, player: Listener) -> bool:
        """Whether this player's seat is kept if they drop between games."""
        return player.wire.holds_seat

    def suggest(self, match: Match, seat: int, robot: str) -> Deferred[Answer]:
        """A robot's answer for a seat."""
        robot = robot if has_robot(self._game, robot) else self.robot()
        return self._context.robots.think(self._game, robot, match.turn(seat))

    def takes(self, player: Listener, request: m.Request) -> bool:
        """May refuse a request at the table, or return True if it has dealt with it."""
        return False

    def forfeits(self, seat: int, fault: Fault, detail: str) -> bool:
        """Returns True if it has ended the game for this fault, which is otherwise forgiven."""
        return False

    def ended(self, result: Result | None) -> None:
        """The game has ended, or with None, its rules have failed."""


class Patient(Format):
    """Its clock is long, so no robot stands in for someone who is only away."""

    __slots__ = ()

    def hold(self, playing: bool) -> float:
        return inf if playing or not self.public else self.grace


class Slow(Format):
    """An answer may take days. The game goes on, and its clocks run, with nobody connected."""

    __slots__ = ()

    unattended = True
    #: Seconds that it stays in memory once there is nothing to do.
    LINGER = 2

    def __init__(self, context: Context, game: IGame, record: TableRecord) -> None:
        super().__init__(context, game, record)
        self.grace = self.LINGER

    def hold(self, playing: bool) -> float:
        return inf

    def may_start(self) -> bool:
        """Even in a drain, since it loses nothing by a restart and nobody may be there later."""
        return True

    def holds_seat(self, player: Listener) -> bool:
        return player.wire.resumable


class Fixture(Format):
    """One game of an event, whose draw says who plays. It gives away nothing of shared deals."""

    __slots__ = ("_fixture", "shows_seed")

    #: Everyone is away until they first come.
    arrival = "is here"
    #: How hard robots think about shared deals, however busy the server is.
    EFFORT = 0.25
    #: Seconds that the table stays in memory at the least, which is enough to play it out.
    LINGER = 30

    def __init__(
        self, context: Context, game: IGame, record: TableRecord, fixture: FixtureRecord
    ) -> None:
        super().__init__(context, game, record)
        self._fixture, self.shows_seed = fixture, fixture.seed is None
        self.grace = max(self.grace, self.LINGER)

    @property
    def hosted(self) -> bool:
        return False

    def hold(self, playing: bool) -> float:
        if not playing:
            return self.grace
        return inf if self._fixture.solo else self._context.policy.grace

    def may_start(self) -> bool:
        return False

    def check_newcomer(self, watching: bool) -> None:
        if not watching:
            raise Refusal("that table is an event's, and only its draw gives seats")
        if self._fixture.seed is not None:
            raise Refusal("nobody may watch deals that others have yet to play")

    def match_id(self) -> str:
        return self._fixture.match

    def seed(self, last: bytes | None) -> bytes:
        return self._fixture.seed or new_seed()

    def suggest(self, match: Match, seat: int, robot: str) -> Deferred[Answer]:
        if self._fixture.seed is None or not has_robot(self._game, robot):
            return super().suggest(match, seat, robot)
        return self._context.robots.think(self._game, robot, match.turn(seat), self.EFFORT)

    def takes(self, player: Listener, request: m.Request) -> bool:
        match request:
            case m.HintRequest():
                raise Refusal("an event gives no hints")
            case m.AgainRequest():
                raise Refusal("an event's table plays one game, once")
            case m.RobotRequest() | m.HurryRequest():
                raise Refusal("an event's table keeps its own time")
            case m.LeaveRequest(for_good=True):
                raise Refusal("to give up your seat, withdraw from the event")
        return False

    def ended(self, result: Result | None) -> None:
        self._context.on_fixture_over(self._fixture.event, self._fixture.match)


def format_of(context: Context, game: IGame, record: TableRecord) -> Format:
    if record.fixture is not None:
        return Fixture(context, game, record, record.fixture)
    if record.days is not None:
        return Slow(context, game, record)
    casual = Format(context, game, record)
    return Patient(context, game, record) if casual.clock(0) > FAIR_CLOCK[1] else casual
