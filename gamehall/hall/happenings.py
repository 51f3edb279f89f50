"""All that can happen to a table's seating, and all that can follow."""

from typing import Literal

from msgspec import Struct

from gamehall.store.records import SeatRecord


class Happening(Struct, frozen=True):
    pass


class Tick(Happening, frozen=True):
    """Only time has passed."""


class Sits(Happening, frozen=True):
    seat: int
    record: SeatRecord
    needs_robots: bool


class Returns(Happening, frozen=True):
    seat: int
    held: bool


class Claims(Happening, frozen=True):
    """The seat's owner is this member, under this name."""

    seat: int
    member: str
    name: str


class Acts(Happening, frozen=True):
    """The person does anything that shows that they are there."""

    seat: int
    #: Whether that was a move in the game.
    moved: bool


class Drops(Happening, frozen=True):
    """The connection has gone or, `for_good`, the person has chosen to."""

    seat: int
    for_good: bool


class IsRemoved(Happening, frozen=True):
    seat: int


class TimesOut(Happening, frozen=True):
    seat: int
    hurried: bool


class Votes(Happening, frozen=True):
    """For a new game: after one, or to cut this one short."""

    seat: int


class Hurries(Happening, frozen=True):
    """Between games, the person will not wait long for those who say nothing."""

    seat: int


class CallsRobots(Happening, frozen=True):
    """For one seat where nobody is, or for all of them."""

    seat: int | None
    robot: str


class Starts(Happening, frozen=True):
    """A full table that waits is to begin, whoever is there."""


class Deals(Happening, frozen=True):
    """The game has come to a new deal."""


class Ends(Happening, frozen=True):
    phase: Literal["finished", "stopped"]


class Effect(Struct, frozen=True):
    pass


class Say(Effect, frozen=True):
    text: str
    #: A seat that need not be told.
    but: int | None = None


class Dismiss(Effect, frozen=True):
    seat: int
    reason: str


class Begin(Effect, frozen=True):
    restarted: bool


class Close(Effect, frozen=True):
    """Leave memory. Unless it is forgotten, the table can be loaded again."""

    forget: bool
