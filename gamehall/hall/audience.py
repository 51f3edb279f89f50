"""Who listens at a table, and what each may be told of a step."""

from collections.abc import Mapping
from typing import Any, Literal, Protocol

from gamehall.hall import details
from gamehall.hall import messages as m
from gamehall.hall.news import News, Played
from gamehall.kit import IGame, Settings
from gamehall.kit.events import are_public, seen_by
from gamehall.kit.match import Match
from gamehall.store.club.members import Member

#: Why a connection is closed.
Why = Literal["asked", "refused", "stopping", "error"]


class Traits:
    """What the hall needs to know of a wire."""

    __slots__ = ()

    name: str
    #: Whether it can return by token and report a move made for it. If not, a robot takes the
    #: seat as soon as the player drops, and running out the clock is a dismissal.
    resumable = True
    #: Whether the seat is kept for a player who drops between games.
    holds_seat = True
    #: Whether it cannot ask for robots, so that at a public table they come unasked.
    needs_robots = False
    #: Whether a player takes over a robot's seat when no other is free.
    ousts_robots = True
    #: Whether the wire has rules of its own for names, which then need not differ at a table.
    own_names = False
    detailed = False

    @classmethod
    def check_game(cls, game: IGame, settings: Settings) -> None:
        """Refuse a game that this wire cannot show."""


class Line(Protocol):
    """The way to a player. No method raises, or calls back into the hall."""

    @property
    def voice(self) -> str:
        """Lines with one voice make the same bytes of a step, if it touches no hand of theirs.

        They keep nothing of it. A line that cannot promise so has "".
        """

    def tell(self, news: News, /) -> bytes:
        """In order, once all that has happened so far is safe. Returns what is to be sent."""

    def repeat(self, data: bytes, /) -> None:
        """Tell a step that another line of this voice has just been told."""

    def reply(self, news: News, /, relayed: bool = False) -> None:
        """The same for what tells nothing of a game, but at once if the hall is paused.

        What is `relayed` has been made safe by another node, and never waits.
        """

    def moved(self, at_table: bool, /) -> None: ...

    def close(self, why: Why, /) -> None: ...


class Listener(Protocol):
    """A player, as a room knows them."""

    line: Line
    wire: type[Traits]
    #: Their wire's, which is dearer to look up.
    detailed: bool
    address: str
    member: Member | None
    #: None for a spectator.
    seat: int | None
    #: The latest games that they have left in play, each with the seat that they saw.
    seen: tuple[tuple[str, int], ...]

    def move_to(self, room: Any, seat: int | None) -> None: ...

    def check_free(self) -> None: ...


def tell_step(players: list[Listener], step: m.EventsMessage, match: Match) -> None:
    """`step` hides nothing. Everyone may know who is asked, and for how long.

    Those who may know the same, and have one voice, are sent the same bytes.
    """
    view = match.table.view
    brief: tuple[News, Played | None] | None
    for player in players:
        if player.detailed:
            brief = details.in_brief(step, view)
            break
    else:
        brief = (step, None) if are_public(step.events, view.places) else None
    if brief is None:
        tell_each(players, step, match, {})
        return
    common, own = brief
    owner = -1 if own is None else own.seat
    written: dict[str, bytes] = {}
    for player in players:
        line = player.line
        if player.seat == owner and own is not None and player.detailed:
            line.tell(own)
        elif (voice := line.voice) in written:
            line.repeat(written[voice])
        elif (data := line.tell(common if player.detailed else step)) and voice:
            written[voice] = data


def tell_each(
    players: list[Listener], step: m.EventsMessage, match: Match, clocks: Mapping[int | None, float]
) -> None:
    """Tell each seat what it may know, with its own clock if it has one."""
    view = match.table.view
    told: dict[int | None, m.EventsMessage] = {}
    for player in players:
        if (seat := player.seat) in match.passed_over:
            continue
        if seat not in told:
            told[seat] = m.EventsMessage(
                step.n - match.steps + match.steps_told(seat),
                seen_by(seat, step.events, view.places),
                match.waiting(seat),
                clock_for(seat, clocks, match) if clocks else step.clock,
            )
        own = told[seat]
        player.line.tell(details.for_seat(own, view, seat) if player.detailed else own)


def clock_for(seat: int | None, clocks: Mapping[int | None, float], match: Match) -> float | None:
    """A seat's own clock or else the soonest, which in a secret wait would tell who is asked."""
    return clocks.get(seat, None if match.secret else min(clocks.values(), default=None))
