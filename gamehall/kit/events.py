"""Everything that can happen at a table.

An event changes a view, and knows from the places that it touches how much of it a seat may be
told. Events hold only plain values, and are journalled and sent as they stand here, so a field
is never renamed or removed.
"""

from collections.abc import Mapping
from typing import Self

from msgspec import Struct, structs

from gamehall.kit.pieces import BACK, Piece, in_order
from gamehall.kit.view import Place, Result, Trick, View

Places = Mapping[str, Place]


class _Event(Struct, frozen=True, gc=False, tag_field="is", tag=str.lower):
    def apply(self, view: View) -> None:
        """Bring a whole view, with nothing hidden, up to date."""

    def seen_by(self, seat: int | None, places: Places) -> Self | None:
        """What this seat is told, if anything: the event itself when it has no secret."""
        return self


class Open(_Event, frozen=True):
    """A new, empty place."""

    place: Place

    def apply(self, view: View) -> None:
        view.places[self.place.name] = structs.replace(self.place, pieces=[])


class Teams(_Event, frozen=True):
    teams: tuple[tuple[int, ...], ...]

    def apply(self, view: View) -> None:
        view.teams = self.teams


class Deal(_Event, frozen=True):
    """The table is swept for a new deal, and what went before no longer matters to a robot."""

    def apply(self, view: View) -> None:
        for place in view.places.values():
            place.pieces, place.marked = [], ()
        view.caption, view.notes, view.last_trick = "", {}, None


class Move(_Event, frozen=True):
    """Pieces go from one place to another. None is the box that the game came in."""

    source: str | None
    target: str | None
    pieces: tuple[Piece, ...]

    def apply(self, view: View) -> None:
        if self.source is not None:
            held = view.places[self.source].pieces
            try:
                for piece in self.pieces:
                    held.remove(piece)
            except ValueError:  # The piece goes unnamed, since this may reach a log.
                raise ValueError(f"a piece to be moved from {self.source} is not there") from None
        if self.target is not None:
            target = view.places[self.target]
            target.pieces += self.pieces
            if target.shape == "hand":
                target.pieces = in_order(target.pieces)

    def seen_by(self, seat: int | None, places: Places) -> Self:
        if self.target is not None and places[self.target].shows(seat):
            return self
        if self.source is not None and places[self.source].shows(seat):
            return self
        return structs.replace(self, pieces=(BACK,) * len(self.pieces))


class Lay(_Event, frozen=True):
    """A place now holds these pieces, in this order, whatever it held before."""

    place: str
    pieces: tuple[Piece, ...]

    def apply(self, view: View) -> None:
        view.places[self.place].pieces = list(self.pieces)

    def seen_by(self, seat: int | None, places: Places) -> Self:
        if places[self.place].shows(seat):
            return self
        return structs.replace(self, pieces=(BACK,) * len(self.pieces))


class Mark(_Event, frozen=True):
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
        for name in self.sources:
            source = view.places[name]
            target.pieces += source.pieces
            source.pieces = []
        if target.shape == "hand":
            target.pieces = in_order(target.pieces)


class Note(_Event, frozen=True):
    """Words that stay beside a seat or, with no seat, as the table's caption."""

    text: str
    seat: int | None = None

    def apply(self, view: View) -> None:
        if self.seat is None:
            view.caption = self.text
        else:
            view.notes[self.seat] = self.text


class Say(_Event, frozen=True):
    """An announcement. With a seat, it is read after that player's name."""

    text: str
    seat: int | None = None


class Score(_Event, frozen=True):
    """A row of the score sheet, by seat."""

    points: tuple[int, ...]
    totals: tuple[int, ...]

    def apply(self, view: View) -> None:
        view.scores.append(self.points)
        view.totals = self.totals


class Pause(_Event, frozen=True):
    """The table stops until it is resumed. A beat is the server's pace."""

    beats: float = 1


class End(_Event, frozen=True):
    result: Result

    def apply(self, view: View) -> None:
        view.result = self.result


Event = (
    Open
    | Teams
    | Deal
    | Move
    | Lay
    | Mark
    | Pass
    | Take
    | Gather
    | Note
    | Say
    | Score
    | Pause
    | End
)


def seen_by(seat: int | None, events: list[Event], places: Places) -> list[Event]:
    """These events as one seat is told them."""
    return [told for event in events if (told := event.seen_by(seat, places)) is not None]


def are_public(events: list[Event], places: Places) -> bool:
    """Is everyone told these events in full?"""
    for event in events:  # noqa: SIM110 (runs at every move, and all() takes twice as long)
        if event.seen_by(None, places) is not event:
            return False
    return True
