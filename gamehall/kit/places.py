"""Where pieces lie, who may see them there, and how to point at one."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, Literal, NoReturn, TypeVar, overload

from msgspec import Struct, field, structs

from gamehall.kit.pieces import BACK, Piece, cell_name, cells

T = TypeVar("T")
Seen = Literal["all", "owner", "none"]
Shape = Literal["hand", "trick", "stack", "row", "grid"]
Look = Literal["", "plain", "chequered", "holes", "lines", "sheet"]
#: A board's column and row, from (0, 0) at the top left.
Cell = tuple[int, int]
#: A position in a row or a stack, or a board's cell or the name of one.
Where = int | Cell | str

#: A table's mappings that are replaced and never changed can all start as this one.
NOTHING: Mapping[Any, Any] = {}


class Spot(Struct, frozen=True, gc=False, omit_defaults=True):
    """Something to press: a seat, a whole place, or a piece, position or column in one."""

    place: str | None = None
    piece: Piece | None = None
    at: int | None = None
    column: int | None = None
    seat: int | None = None


def _always_sent(default: T) -> T:
    """A default that is not left out of JSON, because clients rely on the field."""
    return field(default_factory=lambda: default)


class Place(Struct, gc=False, omit_defaults=True):
    """Somewhere that pieces lie. It reads as a sequence of them; only events change it."""

    name: str
    shape: Shape = _always_sent("row")
    seen: Seen = _always_sent("all")
    owner: int | None = _always_sent(None)
    label: str = _always_sent("")
    columns: int = _always_sent(0)
    pieces: list[Piece] = field(default_factory=lambda: [])  # noqa: PIE807 (`list` is left out)
    marked: tuple[Piece, ...] = _always_sent(())
    #: Seats that see it, whatever `seen` says. Only they are told who they are.
    viewers: tuple[int, ...] = ()
    #: Whether those who cannot see it know how many pieces it holds.
    counted: bool = True
    #: How many outlines are drawn for its pieces to fill.
    slots: int = 0
    closed: bool = False
    #: How often things have been gathered into it, which for a won pile is its tricks.
    heaps: int = 0
    #: Above zero in a board, whose `pieces` are its cells' top pieces, row by row.
    rows: int = 0
    look: Look = ""
    color: str = ""
    #: A board's own names for its cells, row by row. "" is no cell.
    names: tuple[str, ...] = ()
    #: The seats that see a board upside down.
    turned: tuple[int, ...] = ()
    #: By position, what lies below a cell's top piece, bottom first.
    under: Mapping[int, tuple[Piece, ...]] = field(default_factory=dict)
    #: By position, the pieces that lie face up for everyone.
    shown: Mapping[int, Piece] = field(default_factory=dict)
    #: By position, public words under a piece.
    tags: Mapping[int, str] = field(default_factory=dict)
    #: The positions that stand out.
    lit: tuple[int, ...] = ()
    #: Pieces that are drawn together, such as melds.
    groups: tuple[tuple[Piece, ...], ...] = ()
    #: The pairs of positions that a line joins.
    links: tuple[tuple[int, int], ...] = ()

    def __iter__(self) -> Iterator[Piece]:
        return iter(self.pieces)

    def __len__(self) -> int:
        return len(self.pieces)

    @overload
    def __getitem__(self, at: Where) -> Piece: ...
    @overload
    def __getitem__(self, at: slice) -> list[Piece]: ...
    def __getitem__(self, at: Where | slice) -> Piece | list[Piece]:
        """In a board, `board[x, y]` or `board["c3"]` is the cell's top piece, or "" for none."""
        if not isinstance(at, tuple | str):
            return self.pieces[at]
        piece = self.pieces[self.position(at)]
        return "" if piece.startswith("@") else piece

    def __setitem__(self, at: Where | slice, piece: object) -> NoReturn:
        how = "self.put(board, cell, piece)" if self.rows else "self.replace, self.lay or self.move"
        raise TypeError(f"players must be told of a change to {self.name}: use {how}")

    def __delitem__(self, at: Where | slice) -> NoReturn:
        raise TypeError(f"players must be told of a change to {self.name}: use self.take")

    def index(self, piece: Piece) -> int:
        return self.pieces.index(piece)

    def count(self, piece: Piece) -> int:
        return self.pieces.count(piece)

    @property
    def top(self) -> Piece:
        """The last piece, which is the one drawn on top of a stack."""
        if not self.pieces:
            raise ValueError(f"{self.name} is empty, so it has no top: test it with `if` first")
        return self.pieces[-1]

    # Boards

    def cells(self) -> list[Cell]:
        every = ((x, y) for y in range(self.rows) for x in range(self.columns))
        return [cell for cell in every if self.has(cell)]

    def has(self, cell: Cell) -> bool:
        x, y = cell
        inside = 0 <= x < self.columns and 0 <= y < self.rows
        return inside and (not self.names or self.names[y * self.columns + x] != "")

    def cell(self, where: Where) -> Cell:
        y, x = divmod(self.position(where), self.columns)
        return x, y

    def name_of(self, where: Where) -> str:
        return self.blank(self.position(where))[1:]

    def pile(self, where: Where) -> list[Piece]:
        """All that lies in a cell, bottom first."""
        at = self.position(where)
        return [] if self.pieces[at].startswith("@") else [*self.under.get(at, ()), self.pieces[at]]

    def linked(self, where: Where) -> list[Cell]:
        """The cells that the board's `links` join to this one."""
        at = self.position(where)
        return [
            self.cell(other if one == at else one)
            for one, other in self.links
            if at in (one, other)
        ]

    def blank(self, at: int) -> Piece:
        """What a board holds at a position while that cell is empty."""
        y, x = divmod(at, self.columns)
        return "@" + (self.names[at] if self.names else cell_name(x, y))

    def blanks(self) -> list[Piece]:
        return [self.blank(at) for at in range(self.columns * self.rows)]

    def position(self, where: Where) -> int:
        """The index into `pieces`."""
        if isinstance(where, tuple) and self.has(where):
            return where[1] * self.columns + where[0]
        if isinstance(where, int):
            return self._position_in_row(where)
        if not self.rows:
            raise ValueError(f"{self.name} has no cells: open a board with self.grid")
        if isinstance(where, str):
            positions = _positions(self.columns, self.rows, self.names)
            if where in positions:
                return positions[where]
        first, *_, last = self.cells() * 2
        raise ValueError(
            f"{self.name} has no cell {where!r}: its cells run from {first}, called"
            f" {self.name_of(first)}, to {last}, called {self.name_of(last)}. Test one with `has`"
        )

    def _position_in_row(self, at: int) -> int:
        if self.shape == "hand":
            why = "is a hand, which is kept sorted, so a position would give a piece away"
            raise ValueError(f'{self.name} {why}: make it a "row"')
        if not -len(self.pieces) <= at < len(self.pieces):
            raise ValueError(f"{self.name} holds {len(self.pieces)}, and has no position {at}")
        return at % len(self.pieces)

    # Things to press

    def at(self, where: Where) -> Spot:
        return Spot(self.name, at=self.position(where))

    def piece(self, piece: Piece) -> Spot:
        if piece not in self.pieces:
            raise ValueError(f"a piece to be pressed in {self.name} is not there")
        return Spot(self.name, piece)

    def column(self, x: int) -> Spot:
        if not 0 <= x < self.columns:
            raise ValueError(f"{self.name} has {self.columns} columns, from 0, and no column {x}")
        return Spot(self.name, column=x)

    # Who sees what

    def shows(self, seat: int | None) -> bool:
        """May this seat see the pieces here? A spectator's seat is None."""
        if self.seen == "all":
            return True
        if self.seen == "owner":
            return seat is not None and seat == self.owner
        return seat in self.viewers

    def seen_by(self, seat: int | None) -> "Place":
        """To one of its `viewers`, it is seen by "all": a client need know no other rule."""
        if self.shows(seat):
            seen = "all" if self.viewers else self.seen
            return structs.replace(self, pieces=list(self.pieces), seen=seen)
        backs = [BACK] * len(self.pieces) if self.counted else []
        return structs.replace(self, pieces=backs, marked=(), viewers=(), under=NOTHING, groups=())


Sequence.register(Place)  # As `random.sample` demands.


@lru_cache(maxsize=256)
def _positions(columns: int, rows: int, names: tuple[str, ...]) -> dict[str, int]:
    every = names or [cell[1:] for cell in cells(columns, rows)]
    return {name: at for at, name in enumerate(every) if name}
