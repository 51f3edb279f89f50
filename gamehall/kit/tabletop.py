"""All that a script can lay out, move and say. Each of these makes events, and nothing else."""

import sys
from collections import Counter as Multiset
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache, partial
from itertools import pairwise
from typing import Any, Literal, TypeVar, get_args

from gamehall.kit import events
from gamehall.kit.events import Event
from gamehall.kit.pieces import COLORS, Piece, in_order
from gamehall.kit.places import NOTHING, Look, Place, Seen, Shape, Spot, Where
from gamehall.kit.view import Counter, CounterLook, View

T = TypeVar("T")
#: Who sees a place: as `Seen` says, or every seat but its owner, or these seats.
Viewers = Seen | Literal["others"] | Iterable[int]
Pieces = Piece | Iterable[Piece]
Seats = int | Iterable[int]
#: Something for each seat: in a list, or for only some of them, by seat.
BySeat = Iterable[T] | Mapping[int, T]

MOST_CELLS = 1024

# A table remembers its deal's events for robots. They never change, so tables share the usual ones.
_shared_move = lru_cache(maxsize=2048)(events.Move)
_shared_gather = lru_cache(maxsize=256)(events.Gather)
_shared_note = lru_cache(maxsize=256, typed=True)(events.Note)
_unmarked = lru_cache(maxsize=64)(partial(events.Mark, pieces=()))


class Tabletop:
    """A game may use any of these names for its own ends, so the newer ones call no other."""

    def __init__(self, seats: int) -> None:
        self.seats = range(seats)
        self.view = View(totals=(0,) * seats, counters=NOTHING, badges=NOTHING, channels=NOTHING)
        #: The events of the step that is under way.
        self._unreported: list[Event] = []

    def emit(self, event: Event) -> None:
        event.apply(self.view)
        self._unreported.append(event)

    def clockwise_from(self, first: int) -> list[int]:
        return [*self.seats[first:], *self.seats[:first]]

    @property
    def totals(self) -> tuple[int, ...]:
        return self.view.totals

    # Laying out the table

    def place(
        self,
        name: str,
        shape: Shape = "row",
        seen: Viewers = "all",
        *,
        owner: int | None = None,
        label: str = "",
        columns: int = 0,
        counted: bool = True,
        slots: int = 0,
    ) -> Place:
        """A new place in the middle of the table, or in front of its owner."""
        _require_among(shape, get_args(Shape), "shape")
        return self.__open(
            name, shape, seen, owner, label=label, columns=columns, counted=counted, slots=slots
        )

    def places(
        self,
        name: str,
        shape: Shape = "row",
        seen: Viewers = "all",
        *,
        label: str = "",
        **more: Any,
    ) -> list[Place]:
        """A place for each seat, called "name.0" and so on."""
        return [self.place(name, shape, seen, owner=at, label=label, **more) for at in self.seats]

    def grid(
        self,
        name: str,
        columns: int,
        rows: int,
        seen: Viewers = "all",
        *,
        owner: int | None = None,
        label: str = "",
        look: Look = "plain",
        color: str = "",
        names: Iterable[str] = (),
        links: Iterable[Iterable[Where]] = (),
        turned: Seats = (),
        counted: bool = True,
    ) -> Place:
        """A new board, with every cell empty. Each of `links` is a line through some cells."""
        named = tuple(names)
        if columns < 1 or not 0 < columns * rows <= MOST_CELLS:
            raise ValueError(f"a board has from 1 to {MOST_CELLS} cells, not {columns} by {rows}")
        if not all(isinstance(name, str) for name in named):
            raise ValueError("give the cells' names in one flat list, row by row")
        real = [name for name in named if name]
        if named and (len(named) != columns * rows or not 0 < len(real) == len(set(real))):
            raise ValueError(
                f'give {columns * rows} different names, row by row, or "" for no cell'
            )
        _require_among(look, get_args(Look), "look")
        _require_among(color, ("", *COLORS), "colour")
        joined = _joined(Place(name, columns=columns, rows=rows, names=named), links)
        if joined and look != "lines":
            raise ValueError('only a board with look="lines" draws its links')
        board = self.__open(
            name, "grid", seen, owner, label=label, columns=columns, rows=rows, look=look,
            color=color, names=named, links=joined, turned=self.__seats(turned), counted=counted,
        )  # fmt: skip
        self.emit(events.Lay(board.name, tuple(board.blanks())))
        return board

    def close(self, place: Place) -> None:
        """Empty a place, and take it off the table."""
        self.lay(place, place.blanks())
        self.emit(events.Close(place.name, True))

    def reopen(self, place: Place) -> None:
        self.emit(events.Close(place.name, False))

    def counter(
        self,
        name: str,
        value: int = 0,
        *,
        owner: int | None = None,
        label: str = "",
        look: CounterLook = "plain",
        icon: Piece = "",
        seen: Literal["all", "owner"] = "all",
    ) -> Counter:
        """A new number in the middle of the table, or beside its owner."""
        name = self.__named(name, owner, "counter", self.view.counters)
        _require_among(look, get_args(CounterLook), "look")
        _require_among(seen, ("all",) if owner is None else ("all", "owner"), "`seen`")
        self.emit(events.Tally(Counter(name, _whole(value), owner, label, look, icon, seen)))
        return self.view.counters[name]

    def counters(self, name: str, value: int = 0, **more: Any) -> list[Counter]:
        """A counter for each seat, called "name.0" and so on."""
        return [Tabletop.counter(self, name, value, owner=seat, **more) for seat in self.seats]

    def teams(self, *teams: Iterable[int]) -> None:
        """Say which seats play together."""
        self.emit(events.Teams(tuple(map(tuple, teams))))

    # Moving things

    def new_deal(self) -> None:
        """Empty every place and wipe the notes."""
        self.emit(events.Deal())

    def move(self, pieces: Pieces, source: Place | None, target: Place | Spot | None) -> None:
        """Move a piece or several. None stands for the box, where pieces come from and go to."""
        start = end = None
        if source is not None:
            if type(source) is not Place or source.rows:
                raise ValueError("a piece leaves a cell by take(board, cell, target), or by shift")
            start = source.name
        if target is not None:
            if type(target) is not Place or target.rows:  # Cheaper than isinstance, at every card.
                board, at = self.__cell(target)
                moving = _several(pieces)
                if source is not None:
                    Tabletop.move(self, moving, source, None)
                self.__put(board, at, [*board.pile(at), *moving])
                return
            end = target.name
        if type(pieces) is str:  # Not a subclass, which other tables would then be given.
            event = _shared_move(start, end, (pieces,))
        else:
            event = events.Move(start, end, _several(pieces))
        if source is not None and (source.shown or source.tags or source.lit):
            self.__close_up(source, event)
        else:
            self.emit(event)

    def take(self, place: Place, where: Where, target: Place | Spot | None = None) -> Piece:
        """Move the piece at a position, or on top of a cell, and return it."""
        at = place.position(where)
        if target is not None and (isinstance(target, Spot) or target.rows):
            board, to = self.__cell(target)
            piece = Tabletop.take(self, place, at)
            self.__put(board, to, [*board.pile(to), piece], at if board is place else None)
            return piece
        end = None if target is None else target.name
        if not place.rows:
            piece = place[at]
            self.__close_up(place, events.Move(place.name, end, (piece,), at))
            return piece
        if not (pile := place.pile(at)):
            raise ValueError(f"there is no piece in cell {place.name_of(at)} of {place.name}")
        self.__put(place, at, pile[:-1])
        if end is not None:
            self.emit(events.Move(None, end, (pile[-1],)))
        return pile[-1]

    def put(self, board: Place, cell: Where, pieces: Pieces) -> None:
        """Replace all that a cell holds, with one piece or with a pile, bottom first."""
        self.__put(board, board.position(cell), _several(pieces) if pieces else ())

    def shift(self, board: Place, start: Where, end: Where) -> None:
        """Move a cell's top piece to the top of another cell."""
        Tabletop.take(self, board, start, board.at(end))

    def lay(self, place: Place, pieces: Pieces) -> None:
        """Replace all that a place holds."""
        laid = _several(pieces)
        if place.rows and len(laid) != place.columns * place.rows:
            raise ValueError(f"{place.name} is a board: use put, for one cell at a time")
        if place.shown:
            self.emit(events.Show(place.name, {}))
        self.emit(events.Lay(place.name, tuple(in_order(laid)) if place.shape == "hand" else laid))

    def replace(self, place: Place, old: Piece, new: Piece) -> None:
        """Put a piece where another lies: the first such, if there are several."""
        pieces = list(place)
        pieces[pieces.index(old)] = new
        self.lay(place, pieces)

    def gather(self, sources: Iterable[Place], target: Place) -> None:
        """Sweep up all that lies in some public places."""
        names = []
        for source in sources:
            if source.seen != "all" or source.rows:
                raise ValueError(f"{source.name} is not public, or is a board: move its pieces")
            names.append(source.name)
        if target.rows or not target.counted:
            raise ValueError(f"{target.name} is a board, or its size is secret: move the pieces")
        self.emit(_shared_gather(tuple(names), target.name))

    def show(self, place: Place, pieces: Pieces = (), *, at: Iterable[Where] = ()) -> None:
        """These pieces of a hidden place, and no others, lie face up for everyone.

        A cell that everyone has seen to be empty stays so until something is put there.
        """
        if not place.counted:
            raise ValueError(f"the size of {place.name} is secret: move a piece out to show it")
        positions = [place.position(where) for where in at]
        for piece in _several(pieces):
            found = (n for n, each in enumerate(place) if each == piece and n not in positions)
            if (position := next(found, None)) is None:
                raise ValueError(f"a piece to be shown in {place.name} is not there")
            positions.append(position)
        positions += [at for at, each in place.shown.items() if place.rows and each[0] == "@"]
        shown = {position: place.pieces[position] for position in sorted(positions)}
        if place.shape == "hand":  # Where they lie in a sorted hand would tell of the others.
            shown = dict(enumerate(shown.values()))
        self.emit(events.Show(place.name, shown))

    def set_count(self, counter: Counter, value: int) -> None:
        self.__count(counter, _whole(value), None)

    def pay(self, amount: int, source: Counter | None, target: Counter | None) -> None:
        """Move an amount from one counter to another. None stands for the bank."""
        if _whole(amount) < 0 or (source is not None and amount > source.value):
            raise ValueError("an amount to pay must be from 0 to what its source holds")
        if source is not None and amount:
            self.__count(source, source.value - amount, None)
        if target is not None and amount:
            public = source is not None and source.seen == "all"
            self.__count(target, target.value + amount, source if public else None)

    # Telling

    def mark(self, place: Place, pieces: Pieces = (), *, at: Iterable[Where] | None = None) -> None:
        """Make pieces stand out to those who see them or, `at` some positions, to everyone."""
        if at is None:
            marked = _several(pieces)
            self.emit(events.Mark(place.name, marked) if marked else _unmarked(place.name))
        if at is not None or place.lit:
            self.emit(events.Light(place.name, tuple(map(place.position, at or ()))))

    def tag(self, place: Place, tags: Mapping[Any, str]) -> None:
        """Write public words under pieces, by position or cell, in place of any others."""
        self.emit(events.Tag(place.name, {place.position(at): tags[at] for at in tags if tags[at]}))

    def group(self, place: Place, groups: Iterable[Iterable[Piece]]) -> None:
        """Draw a place's pieces in these groups, and then the rest."""
        grouped = tuple(filter(None, map(_several, groups)))
        if Multiset(piece for group in grouped for piece in group) - Multiset(place.pieces):
            raise ValueError(f"a piece to be grouped in {place.name} is not there")
        self.emit(events.Group(place.name, grouped))

    def say(self, text: str, seat: int | None = None, *, to: Seats | None = None) -> None:
        """Tell everyone, or the seats `to`. With a seat, the text follows that player's name."""
        self.emit(events.Say(text, seat, None if to is None else self.__seats(to)))

    def note(self, text: str, seat: int | None = None) -> None:
        """Leave public words beside a seat, or as the table's caption."""
        self.emit(_shared_note(text, seat))

    def badge(self, text: str, seats: Seats = ()) -> None:
        """Put a marker, such as "Dealer", beside these seats and no others."""
        self.emit(events.Badge(text, self.__seats(seats)))

    def sit_out(self, seats: Seats) -> None:
        """Draw these seats, and no others, as taking no part, until the next deal."""
        self.emit(events.Out(self.__seats(seats)))

    def channel(self, name: str, seats: Seats) -> None:
        """Let these seats, and no others, chat among themselves under this name."""
        if name in self.view.channels:
            self.emit(events.Channel(name, self.view.channels[name], False))
        if members := self.__seats(seats):
            self.emit(events.Channel(name, members, True))

    def chapter(self, title: str) -> None:
        """Give what follows a heading, by which it can be found in a replay."""
        self.emit(events.Chapter(title))

    def score(
        self, points: BySeat[int], label: str = "", *, reasons: BySeat[str | Iterable[str]] = ()
    ) -> None:
        """Add a row to the score sheet. A seat's reason may be several lines."""
        row = () if isinstance(points, int) else self.__by_seat(points, 0)
        if len(row) != len(self.seats):
            raise ValueError("score takes a list with one number for each seat, or {seat: points}")
        given = self.__by_seat([reasons] if isinstance(reasons, str) and reasons else reasons, "")
        if given and len(given) != len(row):
            raise ValueError('give a reason for each seat, with "" for none, or {seat: reason}')
        why = tuple("\n".join(_several(reason)) for reason in given)
        totals = tuple(old + new for old, new in zip(self.totals, row, strict=True))
        self.emit(events.Score(row, totals, label, why))

    def __open(
        self, name: str, shape: Shape, seen: Viewers, owner: int | None, **fields: Any
    ) -> Place:
        name = self.__named(name, owner, "place", self.view.places)
        place = Place(name, shape, "none", owner, **fields)
        if not isinstance(seen, str):
            place.viewers = self.__seats(seen)
        elif seen == "others":
            if owner is None:
                raise ValueError('a place that is seen by "others" needs an owner')
            place.viewers = tuple(seat for seat in self.seats if seat != owner)
        else:
            _require_among(seen, (*get_args(Seen), "others"), "`seen`")
            place.seen = seen
        self.emit(events.Open(place))
        return self.view.places[name]

    def __named(self, name: str, owner: int | None, kind: str, taken: Mapping[str, object]) -> str:
        if owner is not None:
            name = sys.intern(f"{name}.{self.__seats(owner)[0]}")
        if name in taken:
            raise ValueError(f"there is already a {kind} called {name}: open it once, and keep it")
        return name

    def __seats(self, seats: Seats) -> tuple[int, ...]:
        listed = {seats} if isinstance(seats, int) else set(seats)
        if wrong := listed - set(self.seats):
            raise ValueError(f"there is no seat {wrong.pop()!r}: they are 0 to {self.seats[-1]}")
        return tuple(sorted(listed))

    def __by_seat(self, values: BySeat[T], missing: T) -> tuple[T, ...]:
        if not isinstance(values, Mapping):
            return tuple(values)
        self.__seats(values)
        return tuple(values.get(seat, missing) for seat in self.seats)

    def __cell(self, target: Place | Spot) -> tuple[Place, int]:
        if isinstance(target, Place):
            raise ValueError(f"{target.name} is a board: say which cell, with board.at(cell)")
        board = self.view.places[target.place or ""]
        if not board.rows:
            raise ValueError(f"{board.name} has no cells: give the place itself as the target")
        if target.at is None:
            raise ValueError(f"{board.name} is a board: say which cell, with board.at(cell)")
        return board, target.at

    def __put(
        self, board: Place, at: int, pile: Sequence[Piece], source: int | None = None
    ) -> None:
        if not board.rows:
            raise ValueError(f"{board.name} has no cells: open a board with self.grid")
        if not all(isinstance(piece, str) and piece[:1] not in ("", "@") for piece in pile):
            raise ValueError('a piece in a cell is a string that does not begin with "@"')
        self.emit(events.Put(board.name, at, tuple(pile), source))
        if at in board.shown:
            shown = {n: board[n] for n in board.shown if n != at or not pile}
            self.emit(events.Show(board.name, shown))

    def __count(self, counter: Counter, value: int, source: Counter | None) -> None:
        to = counter.owner if counter.seen == "owner" else None
        self.emit(events.Count(counter.name, value, None if source is None else source.name, to))

    def __close_up(self, place: Place, move: events.Move) -> None:
        """Make a move, after which what is shown, tagged or lit stays with the same pieces."""
        left = list(enumerate(place))
        self.emit(move)
        for piece in move.pieces:
            left.remove(next(p for p in left if p[1] == piece and move.at in (None, p[0])))
        now = {old: new for new, (old, _) in enumerate(left)}
        if place.shown and place.shape == "hand":
            still = Multiset(place.shown.values()) - Multiset(move.pieces)
            self.emit(events.Show(place.name, dict(enumerate(still.elements()))))
        elif place.shown:
            self.emit(events.Show(place.name, _moved(place.shown, now)))
        if place.tags:
            self.emit(events.Tag(place.name, _moved(place.tags, now)))
        if place.lit:
            self.emit(events.Light(place.name, tuple(now[at] for at in place.lit if at in now)))


def _joined(board: Place, lines: Iterable[Iterable[Where]]) -> tuple[tuple[int, int], ...]:
    """Each pair of positions that follow one another on a line, once, with the lower first."""
    pairs = set()
    for line in lines:
        cells = [] if isinstance(line, str) else list(line)
        if len(cells) < 2 or any(isinstance(cell, int) for cell in cells):
            raise ValueError(f'a link lists two cells or more, as in ["a1", "b2"], not {line!r}')
        pairs |= {(min(pair), max(pair)) for pair in pairwise(map(board.position, cells))}
    return tuple(sorted(pair for pair in pairs if pair[0] != pair[1]))


def _moved(by_position: Mapping[int, T], now: Mapping[int, int]) -> dict[int, T]:
    return {now[at]: value for at, value in by_position.items() if at in now}


def _several(items: str | Iterable[str]) -> tuple[str, ...]:
    return (items,) if isinstance(items, str) else tuple(items)


def _whole(value: int) -> int:
    if not isinstance(value, int):
        raise TypeError("a counter holds a whole number: divide with //")
    return int(value)


def _require_among(value: object, values: Sequence[str], what: str) -> None:
    if value not in values:
        known = ", ".join(filter(None, values))
        raise ValueError(f"{value!r} is no {what}; there are: {known}")
