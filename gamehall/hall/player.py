"""A person, or their program, as the hall sees them. Each wire has a subclass."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from msgspec import Struct

from gamehall.kit import IGame, Prompt, Settings, View
from gamehall.kit.events import Event, are_public, seen_by

if TYPE_CHECKING:
    from gamehall.hall.room import Room


class Telling(Struct, gc=False):
    """One step of a game, on its way to everyone at the table. It is good only during the call."""

    n: int
    #: Unhidden, like the view. A wire sends what `seen_by` and `Place.shows` allow, no more.
    events: list[Event]
    view: View
    waiting: list[int]
    clock: float | None
    #: What a wire has worked out from this step, kept for its other players.
    shared: dict[str, Any]

    def seen_by(self, seat: int | None) -> list[Event]:
        """The very list `events`, if everyone may be told them in full."""
        events, places = self.events, self.view.places
        return events if are_public(events, places) else seen_by(seat, events, places)


class Player:
    """The hall calls these methods to tell the player things. None may call back into the hall."""

    #: Whether the wire can return by token and report a move made for it. If not, a robot takes
    #: the seat as soon as the player drops, and running out the clock is a dismissal.
    resumable = True
    #: Whether the seat is kept for a player who drops between games.
    holds_seat = True
    #: Whether the wire cannot ask for robots, so that at a public table they come unasked.
    needs_robots = False
    #: Whether the name must differ from the others at the table.
    unique_name = True

    #: The network address that limits count against, or "" if they spare it.
    address = ""

    def __init__(self) -> None:
        #: Set once the connection has gone, so that a login that was under way takes no seat.
        self.gone = False
        self.room: Room | None = None
        #: None for a spectator.
        self.seat: int | None = None
        #: The id of a game that this player walked away from, and may not sit down at again.
        self.walked_out = ""

    def check_game(self, game: IGame, settings: Settings) -> None:
        """Refuse a game that this wire cannot show."""

    def seated(self, token: str | None) -> None:
        """The player has come to `room`. `seats_changed` follows, or for a spectator, `rebuild`."""

    def seats_changed(self) -> None:
        """Someone has taken a seat, given one up, or come back."""

    def table_changed(self) -> None:
        """Anything else about the room: its state, a vote, who is away, who watches."""

    def dropped(self, seat: int) -> None:
        """That seat's player has gone, perhaps only for a moment."""

    def rebuild(self) -> None:
        """Show the whole of the game so far, and any open prompt."""

    def game_begun(self, restarted: bool) -> None:
        """A game's first step comes next. `restarted` if it cuts another short."""

    def told(self, telling: Telling) -> None:
        """The game has taken a step."""

    def asked(self, number: int, prompt: Prompt) -> None:
        """The game waits for this player's answer."""

    def heard(self, seat: int, text: str, sound: str | None, channel: str | None) -> None:
        """Chat, for the whole table or in a channel."""

    def notice(self, text: str) -> None:
        """Words from the hall. While the outbox is paused, they should go round it."""

    def dismissed(self, reason: str) -> None:
        """The player has been taken from the table, and `room` is now None."""
