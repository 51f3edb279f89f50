"""What lies on a table, and how much of it each seat may see."""

from collections.abc import Iterator, Sequence
from typing import Literal, overload

from msgspec import Struct, structs

from gamehall.kit.pieces import BACK, Piece

Seen = Literal["all", "owner", "none"]
Shape = Literal["hand", "trick", "stack", "row", "grid"]


class Place(Struct, gc=False):
    """Somewhere that pieces lie. It reads as a sequence of them; only events change it."""

    name: str
    shape: Shape = "row"
    seen: Seen = "all"
    owner: int | None = None
    label: str = ""
    columns: int = 0
    pieces: list[Piece] = []
    marked: tuple[Piece, ...] = ()

    def __iter__(self) -> Iterator[Piece]:
        return iter(self.pieces)

    def __len__(self) -> int:
        return len(self.pieces)

    @overload
    def __getitem__(self, at: int) -> Piece: ...
    @overload
    def __getitem__(self, at: slice) -> list[Piece]: ...
    def __getitem__(self, at: int | slice) -> Piece | list[Piece]:
        return self.pieces[at]

    def index(self, piece: Piece) -> int:
        return self.pieces.index(piece)

    def count(self, piece: Piece) -> int:
        return self.pieces.count(piece)

    def shows(self, seat: int | None) -> bool:
        """May this seat see the pieces here? A spectator's seat is None."""
        return self.seen == "all" or (
            self.seen == "owner" and seat is not None and seat == self.owner
        )

    def seen_by(self, seat: int | None) -> "Place":
        if self.shows(seat):
            return structs.replace(self, pieces=list(self.pieces))
        return structs.replace(self, pieces=[BACK] * len(self.pieces), marked=())


Sequence.register(Place)  # As `random.sample` demands.


class Trick(Struct, frozen=True, gc=False):
    """A finished trick. Its cards were played clockwise from the leader."""

    leader: int
    cards: tuple[Piece, ...]
    taker: int


class Result(Struct, frozen=True):
    """How a game ended. A draw has every seat, or none, among its winners."""

    winners: tuple[int, ...]
    totals: tuple[int, ...]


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

    def seen_by(self, seat: int | None) -> "View":
        places = {name: place.seen_by(seat) for name, place in self.places.items()}
        return structs.replace(
            self, places=places, notes=dict(self.notes), scores=list(self.scores)
        )
