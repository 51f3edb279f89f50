"""Everything that can happen at a table.

An event changes a view, and knows from the places that it touches how much of it a seat may be
told. Events hold only plain values, and are journalled and sent as they stand here, so a field
is never renamed or removed, and a new one has a default.

A client passes over the events that it does not know. So that its places still add up, only
`Move`, `Lay`, `Gather` and `Deal` change how many pieces a place holds.
"""

from collections.abc import Mapping
from typing import Self

from msgspec import Struct, structs

from gamehall.kit.pieces import BACK, Piece, in_order
from gamehall.kit.places import NOTHING, Place
from gamehall.kit.view import Counter, Result, ScoreNote, Trick, View

Places = Mapping[str, Place]


class _Event(Struct, frozen=True, gc=False, tag_field="is", tag=str.lower):
    def apply(self, view: View) -> None:
        """Bring a whole view, with nothing hidden, up to date."""

    def seen_by(self, seat: int | None, places: Places) -> Self | None:
        """What this seat is told, if anything: the event itself when it has no secret."""
        return self

    def fact(self, places: Places) -> object:
        """What happened, apart from how it is worded or drawn. None if nothing did."""
        return self


class _Words(_Event, frozen=True):
    """An event that only tells or draws, and may differ when a game is replayed."""

    def fact(self, places: Places) -> None:
        return None


class Open(_Event, frozen=True):
    """A new, empty place."""

    place: Place

    def apply(self, view: View) -> None:
        view.places[self.place.name] = structs.replace(
            self.place, pieces=[], under=NOTHING, shown=NOTHING, tags=NOTHING
        )

    def seen_by(self, seat: int | None, places: Places) -> Self:
        return structs.replace(self, place=self.place.seen_by(seat)) if self.place.viewers else self

    def fact(self, places: Places) -> object:
        place = self.place
        return Open, place.name, place.owner, place.seen, place.viewers


class Close(_Words, frozen=True):
    """A place is no longer drawn, or is drawn again."""

    place: str
    closed: bool

    def apply(self, view: View) -> None:
        view.places[self.place].closed = self.closed


class Teams(_Event, frozen=True):
    teams: tuple[tuple[int, ...], ...]

    def apply(self, view: View) -> None:
        view.teams = self.teams


class Deal(_Event, frozen=True):
    """The table is swept for a new deal, and what went before no longer matters to a robot."""

    def apply(self, view: View) -> None:
        for place in view.places.values():
            place.pieces = place.blanks() if place.rows else []
            place.marked = place.lit = place.groups = ()
            place.under = place.shown = place.tags = NOTHING
            place.heaps = 0
        view.caption, view.notes, view.last_trick, view.out = "", {}, None, ()


class Move(_Event, frozen=True, omit_defaults=True):
    """Pieces go from one place to another. None is the box that the game came in."""

    source: str | None
    target: str | None
    pieces: tuple[Piece, ...]
    #: The position in the source of the one piece that moves, if it was taken by position.
    at: int | None = None

    def apply(self, view: View) -> None:
        if self.source is not None:
            held = view.places[self.source].pieces
            try:
                for piece in self.pieces:
                    if self.at is None:
                        held.remove(piece)
                    else:
                        del held[self.at]
            except ValueError:  # The piece goes unnamed, since this may reach a log.
                raise ValueError(f"a piece to be moved from {self.source} is not there") from None
        if self.target is not None:
            target = view.places[self.target]
            target.pieces += self.pieces
            if target.shape == "hand":
                target.pieces = in_order(target.pieces)

    def seen_by(self, seat: int | None, places: Places) -> Self | None:
        """To a seat that may not know its size, a place is as good as the box."""
        source = None if self.source is None else places[self.source]
        target = None if self.target is None else places[self.target]
        if source is not None and not source.counted and not source.shows(seat):
            rest = structs.replace(self, source=None, at=None)
            return None if target is None else rest.seen_by(seat, places)
        if target is not None:
            if target.seen == "all" or target.shows(seat):
                return self
            if not target.counted:
                rest = structs.replace(self, target=None)
                return None if source is None else rest.seen_by(seat, places)
        if source is not None and source.shows(seat):
            return self
        return structs.replace(self, pieces=(BACK,) * len(self.pieces))


class Lay(_Event, frozen=True):
    """A place now holds these pieces, in this order, whatever it held before."""

    place: str
    pieces: tuple[Piece, ...]

    def apply(self, view: View) -> None:
        place = view.places[self.place]
        place.pieces, place.under = list(self.pieces), NOTHING

    def seen_by(self, seat: int | None, places: Places) -> Self | None:
        place = places[self.place]
        if place.shows(seat):
            return self
        return structs.replace(self, pieces=(BACK,) * len(self.pieces)) if place.counted else None

    def fact(self, places: Places) -> object:
        return None if _is_sheet(self.place, places) else self


class Put(_Event, frozen=True):
    """A board's cell now holds these pieces, bottom first."""

    place: str
    at: int
    pieces: tuple[Piece, ...]
    #: The position that the top piece has come from, for a client that shows it travel.
    source: int | None = None

    def apply(self, view: View) -> None:
        board, below = view.places[self.place], self.pieces[:-1]
        board.pieces[self.at] = self.pieces[-1] if self.pieces else board.blank(self.at)
        if below or self.at in board.under:
            board.under = {at: pile for at, pile in {**board.under, self.at: below}.items() if pile}

    def seen_by(self, seat: int | None, places: Places) -> Self | None:
        return self if places[self.place].shows(seat) else None

    def fact(self, places: Places) -> object:
        return None if _is_sheet(self.place, places) else (Put, self.place, self.at, self.pieces)


class Show(_Event, frozen=True):
    """These pieces of a hidden place, by position, lie face up for everyone, and no others."""

    place: str
    shown: dict[int, Piece]

    def apply(self, view: View) -> None:
        view.places[self.place].shown = self.shown


class Light(_Words, frozen=True):
    """These positions of a place stand out for everyone, and no others."""

    place: str
    at: tuple[int, ...]

    def apply(self, view: View) -> None:
        view.places[self.place].lit = self.at


class Tag(_Words, frozen=True):
    """These public words, and no others, stand under a place's pieces, by position."""

    place: str
    tags: dict[int, str]

    def apply(self, view: View) -> None:
        view.places[self.place].tags = self.tags


class Group(_Words, frozen=True):
    """A place's pieces are drawn in these groups, and then the rest."""

    place: str
    groups: tuple[tuple[Piece, ...], ...]

    def apply(self, view: View) -> None:
        view.places[self.place].groups = self.groups

    def seen_by(self, seat: int | None, places: Places) -> Self | None:
        return self if places[self.place].shows(seat) else None


class Mark(_Words, frozen=True):
    """These pieces of a place stand out, and no others, such as the cards just received."""

    place: str
    pieces: tuple[Piece, ...]

    def apply(self, view: View) -> None:
        view.places[self.place].marked = self.pieces

    def seen_by(self, seat: int | None, places: Places) -> Self | None:
        return self if places[self.place].shows(seat) else None


class Pass(_Event, frozen=True):
    """Each seat is to pass `count` pieces, `step` seats to its left. Zero is a deal without."""

    count: int
    step: int


class Take(_Event, frozen=True):
    trick: Trick

    def apply(self, view: View) -> None:
        view.last_trick = self.trick


class Gather(_Event, frozen=True):
    """All that lies in some public places goes to another place."""

    sources: tuple[str, ...]
    target: str

    def apply(self, view: View) -> None:
        target = view.places[self.target]
        target.heaps += 1
        for name in self.sources:
            source = view.places[name]
            target.pieces += source.pieces
            source.pieces = []
        if target.shape == "hand":
            target.pieces = in_order(target.pieces)


class Tally(_Event, frozen=True):
    """A new counter."""

    counter: Counter

    def apply(self, view: View) -> None:
        view.counters = {**view.counters, self.counter.name: structs.replace(self.counter)}

    def seen_by(self, seat: int | None, places: Places) -> Self | None:
        return self if self.counter.shows(seat) else None

    def fact(self, places: Places) -> object:
        return Tally, self.counter.name, self.counter.value


class Count(_Event, frozen=True, omit_defaults=True):
    """A counter's new value."""

    name: str
    value: int
    #: The counter that the gain has come from, for a client that shows it travel.
    source: str | None = None
    #: The only seat that is told, if the counter is for its owner's eyes.
    to: int | None = None

    def apply(self, view: View) -> None:
        view.counters[self.name].value = self.value

    def seen_by(self, seat: int | None, places: Places) -> Self | None:
        return self if self.to is None or self.to == seat else None

    def fact(self, places: Places) -> object:
        return Count, self.name, self.value


class Badge(_Words, frozen=True):
    """A marker, such as "Dealer", lies beside these seats and no others."""

    text: str
    seats: tuple[int, ...]

    def apply(self, view: View) -> None:
        view.badges = _with(view.badges, self.text, self.seats)


class Out(_Words, frozen=True):
    """These seats, and no others, take no part for now."""

    seats: tuple[int, ...]

    def apply(self, view: View) -> None:
        view.out = self.seats


class Channel(_Words, frozen=True):
    """These seats may chat among themselves, or no longer may. Nobody else is told."""

    name: str
    seats: tuple[int, ...]
    open: bool

    def apply(self, view: View) -> None:
        view.channels = _with(view.channels, self.name, self.seats if self.open else ())

    def seen_by(self, seat: int | None, places: Places) -> Self | None:
        return self if seat in self.seats else None


class Chapter(_Words, frozen=True):
    """A heading for what follows, such as "Deal 3", by which a replay can be searched."""

    title: str


class Note(_Words, frozen=True):
    """Words that stay beside a seat or, with no seat, as the table's caption."""

    text: str
    seat: int | None = None

    def apply(self, view: View) -> None:
        if self.seat is None:
            view.caption = self.text
        else:
            view.notes[self.seat] = self.text


class Say(_Words, frozen=True):
    """An announcement. With a seat, it is read after that player's name."""

    text: str
    seat: int | None = None
    #: The only seats that are told, if not everyone is.
    to: tuple[int, ...] | None = None

    def seen_by(self, seat: int | None, places: Places) -> Self | None:
        return self if self.to is None or seat in self.to else None


class Score(_Event, frozen=True, omit_defaults=True):
    """A row of the score sheet, by seat."""

    points: tuple[int, ...]
    totals: tuple[int, ...]
    label: str = ""
    reasons: tuple[str, ...] = ()

    def apply(self, view: View) -> None:
        view.scores.append(self.points)
        view.score_notes.append(ScoreNote(self.label, self.reasons))
        view.totals = self.totals

    def fact(self, places: Places) -> object:
        return Score, self.points, self.totals


class Pause(_Event, frozen=True):
    """The table stops until it is resumed. A beat is the server's pace."""

    beats: float = 1

    def fact(self, places: Places) -> object:
        return Pause


class End(_Event, frozen=True):
    result: Result

    def apply(self, view: View) -> None:
        view.result = self.result


Event = (
    Open | Close | Teams | Deal | Move | Lay | Put | Show | Light | Tag | Group | Mark | Pass | Take
    | Gather | Tally | Count | Badge | Out | Channel | Chapter | Note | Say | Score | Pause | End
)  # fmt: skip


def seen_by(seat: int | None, events: list[Event], places: Places) -> list[Event]:
    """These events as one seat is told them."""
    return [told for event in events if (told := event.seen_by(seat, places)) is not None]


def are_public(events: list[Event], places: Places) -> bool:
    """Is everyone told these events in full?"""
    for event in events:  # noqa: SIM110 (runs at every move, and all() takes twice as long)
        if event.seen_by(None, places) is not event:
            return False
    return True


def facts(events: list[Event], places: Places) -> list[object]:
    """What happened in these events, however it was worded or drawn."""
    return [fact for event in events if (fact := event.fact(places)) is not None]


def _with(
    named: Mapping[str, tuple[int, ...]], name: str, seats: tuple[int, ...]
) -> Mapping[str, tuple[int, ...]]:
    """With these seats under this name, or if there are none, without the name."""
    return {each: some for each, some in {**named, name: seats}.items() if some}


def _is_sheet(name: str, places: Places) -> bool:
    """A sheet holds words, not pieces."""
    return name in places and places[name].look == "sheet"
