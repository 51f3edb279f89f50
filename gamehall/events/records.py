"""An event as it is stored. A field is never renamed or removed, and a new one has a default.

Members appear by their ids alone, so nothing here outlasts a renaming or an erasure.
"""

from typing import Literal

from msgspec import Struct

from gamehall.kit import Result
from gamehall.kit.options import Value

State = Literal["open", "playing", "closing", "between", "finished", "cancelled"]


class Outcome(Struct, frozen=True):
    """What came of a table. There is no result if nobody came, or its game was cut short."""

    result: Result | None = None
    #: The seats whose people made most of their own moves.
    present: list[int] = []
    #: The rows of the score sheet.
    scores: list[tuple[int, ...]] = []
    #: The step, from 0, at which each deal began. There are none if the game never did.
    steps: list[int] = []


class Table(Struct):
    code: str
    #: The id that its one game has, or will have.
    match: str
    #: By seat. None is a robot.
    members: list[str | None]
    outcome: Outcome | None = None


class Round(Struct):
    ends: float
    #: What every table is dealt from, in a duplicate event.
    seed: bytes | None
    tables: list[Table]
    #: Whether its time is up, and whether all its games are over too.
    rung: bool = False
    closed: bool = False
    #: By member, of those who were present at a game that is over.
    points: dict[str, float] = {}


class Correction(Struct, frozen=True):
    round: int
    member: str
    points: float | None
    reason: str
    by: str
    time: float


class Event(Struct, kw_only=True):
    id: str
    title: str
    kind: Literal["tables", "solo"]
    game: str
    game_title: str
    settings: dict[str, Value]
    #: The seats that play together.
    teams: list[list[int]]
    robot: str
    duplicate: bool
    daily: bool = False
    created: float
    #: When the next round starts, unless it waits for an organiser.
    starts: float | None
    closes: float | None = None
    planned: int = 1
    minutes: float = 0
    pause: float | None = None
    clock: float = 0
    #: Whether each is still in, in the order in which they entered.
    entrants: dict[str, bool] = {}
    rounds: list[Round] = []
    corrections: list[Correction] = []

    @property
    def current(self) -> Round | None:
        """The round that has started, and not yet closed."""
        return self.rounds[-1] if self.rounds and not self.rounds[-1].closed else None

    @property
    def state(self) -> State:
        if self.current is not None:
            return "closing" if self.current.rung else "playing"
        if len(self.rounds) >= self.planned:
            return "finished" if self.rounds else "cancelled"
        return "between" if self.rounds else "open"

    @property
    def live(self) -> bool:
        return self.state not in ("finished", "cancelled")

    @property
    def active(self) -> list[str]:
        return [member for member, still_in in self.entrants.items() if still_in]

    @property
    def seats(self) -> int:
        return int(self.settings["seats"])

    def table_of(self, member: str | None) -> Table | None:
        """In the current round."""
        tables = self.current.tables if self.current and member else []
        return next((table for table in tables if member in table.members), None)

    @property
    def sealed(self) -> list[str]:
        """The games that would give away deals that others have yet to play."""
        tables = self.current.tables if self.current and self.duplicate else []
        return [table.match for table in tables]
