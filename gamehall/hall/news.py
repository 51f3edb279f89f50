"""What passes between the hall and its own wires, beyond the public messages.

It also passes between nodes, which may be of two releases: so a new field has a default.
"""

from msgspec import Struct

from gamehall.hall import messages as m
from gamehall.kit import Place

#: The table's caption, and the words beside its seats.
Notes = tuple[str, dict[int, str]]


class Detail(Struct, tag=True, tag_field="type", gc=False):
    """Only a wire that is `detailed` is told these."""


class Shown(Detail):
    """In place of a step: that, and the places it touched as this audience now sees them."""

    step: m.EventsMessage
    places: dict[str, Place]
    notes: Notes


class Played(Detail):
    """In place of a step that plays a card from a hand to a trick, and at most leaves notes."""

    seat: int
    card: str
    left: int
    #: What is left, for the seat itself.
    hand: list[str] | None
    #: Who takes the trick, if this card ends it.
    taker: int | None
    #: None unless the step changes them.
    notes: Notes | None


class Swept(Detail):
    """In place of a step that clears a trick to a hidden pile, and at most notes or scores."""

    #: Whose cards go.
    seats: tuple[int, ...]
    notes: Notes | None
    #: The new totals, if the trick ends a deal.
    totals: tuple[int, ...] | None


class Reseated(Detail):
    """The `table` just sent is about who sits where, or is the answer to a request."""


class Dropped(Detail):
    """That seat's connection has gone. The `table` that follows may not have its name."""

    seat: int


class Restarted(Detail):
    """The game that begins cuts another short."""


class Report(Struct):
    """A client's words for the log."""

    text: str


class Keyed(Struct):
    """A login from a wire that signs in with the same breath."""

    key: str
    login: m.Request


News = m.Message | Shown | Played | Swept | Reseated | Dropped | Restarted
