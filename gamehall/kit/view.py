"""What lies on a table, and how much of it each seat may see."""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct, structs

from gamehall.kit.pieces import Piece
from gamehall.kit.places import Place

CounterLook = Literal["plain", "chips", "bet"]


class Counter(Struct, gc=False):
    """A number on the table, or beside its owner. Only events change it."""

    name: str
    value: int = 0
    owner: int | None = None
    label: str = ""
    look: CounterLook = "plain"
    #: A piece that is drawn beside the number.
    icon: Piece = ""
    seen: Literal["all", "owner"] = "all"

    def shows(self, seat: int | None) -> bool:
        return self.seen == "all" or (seat is not None and seat == self.owner)


class Trick(Struct, frozen=True, gc=False, omit_defaults=True):
    """A finished trick. Its cards were played clockwise from the leader, or else by `seats`."""

    leader: int
    cards: tuple[Piece, ...]
    taker: int
    seats: tuple[int, ...] = ()


class ScoreNote(Struct, frozen=True, gc=False):
    """What a row of the score sheet is called, and why each seat scored as it did."""

    label: str = ""
    reasons: tuple[str, ...] = ()


class Result(Struct, frozen=True, omit_defaults=True):
    """How a game ended. A draw has every seat, or none, among its winners, and is not `shared`."""

    winners: tuple[int, ...]
    totals: tuple[int, ...]
    #: By seat, with 1 for the first, if the game ranks its players.
    ranks: tuple[int, ...] = ()
    shared: Literal["", "won", "lost"] = ""


class View(Struct):
    """The sum of a table's events so far: all of it, or what one seat may see."""

    places: dict[str, Place] = {}
    caption: str = ""
    notes: dict[int, str] = {}
    teams: tuple[tuple[int, ...], ...] = ()
    last_trick: Trick | None = None
    scores: list[tuple[int, ...]] = []
    totals: tuple[int, ...] = ()
    result: Result | None = None
    #: One for each row of `scores`.
    score_notes: list[ScoreNote] = []
    counters: Mapping[str, Counter] = {}
    #: The seats that each marker, such as "Dealer", lies beside.
    badges: Mapping[str, tuple[int, ...]] = {}
    #: The seats that may chat among themselves, by the name of their channel.
    channels: Mapping[str, tuple[int, ...]] = {}
    #: The seats that take no part for now.
    out: tuple[int, ...] = ()

    def seen_by(self, seat: int | None) -> "View":
        counters = self.counters.items()
        return structs.replace(
            self,
            places={name: place.seen_by(seat) for name, place in self.places.items()},
            notes=dict(self.notes),
            scores=list(self.scores),
            score_notes=list(self.score_notes),
            counters={name: structs.replace(each) for name, each in counters if each.shows(seat)},
            badges=dict(self.badges),
            channels={name: seats for name, seats in self.channels.items() if seat in seats},
        )
