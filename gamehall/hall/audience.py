"""Who listens at a table, and what each may be told of a step. No secret gets past this file."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, Literal, Protocol

from gamehall.hall import messages as m
from gamehall.hall.news import News, Played, Shown, Swept
from gamehall.kit import BACK, IGame, Place, Settings, events
from gamehall.kit.events import are_public, seen_by
from gamehall.kit.match import Match
from gamehall.kit.places import Shape
from gamehall.store.club.members import Member

#: Why a connection is closed.
Why = Literal["asked", "refused", "stopping", "error"]

_TOUCH_NOTHING = {
    events.Note,
    events.Say,
    events.Take,
    events.Pause,
    events.Score,
    events.Chapter,
    events.Pass,
    events.Deal,
}
_PLAYED = "hand", "owner", True, "trick", "all"

#: What a detailed wire is told of a step: for a spectator, and for each seat that sees more.
Versions = tuple[News, Mapping[int | None, News]]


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

    def tell(self, news: News, /) -> None:
        """In order, once all that has happened so far is safe."""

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
    address: str
    member: Member | None
    #: None for a spectator.
    seat: int | None
    #: The latest games that they have left in play, each with the seat that they saw.
    seen: tuple[tuple[str, int], ...]

    def move_to(self, room: Any, seat: int | None) -> None: ...

    def check_free(self) -> None: ...


def tell_step(players: list[Listener], step: m.EventsMessage, match: Match) -> None:
    """`step` hides nothing. Everyone may know who is asked, and for how long."""
    places = match.table.view.places
    if are_public(step.events, places):
        _tell(players, step, places)
    else:
        tell_each(players, step, match, {})


def tell_each(
    players: list[Listener], step: m.EventsMessage, match: Match, clocks: Mapping[int | None, float]
) -> None:
    """Tell each seat what it may know, with its own clock if it has one."""
    places = match.table.view.places
    for seat in {player.seat for player in players}.difference(match.passed_over):
        own = m.EventsMessage(
            step.n - match.steps + match.steps_told(seat),
            seen_by(seat, step.events, places),
            match.waiting(seat),
            clock_for(seat, clocks, match) if clocks else step.clock,
        )
        _tell([player for player in players if player.seat == seat], own, places)


def clock_for(seat: int | None, clocks: Mapping[int | None, float], match: Match) -> float | None:
    """A seat's own clock or else the soonest, which in a secret wait would tell who is asked."""
    return clocks.get(seat, None if match.secret else min(clocks.values(), default=None))


def _tell(players: list[Listener], step: m.EventsMessage, places: Mapping[str, Place]) -> None:
    """Those who may know the same get the very same object, so that a wire encodes it once."""
    common = None
    for player in players:
        if player.wire.detailed:
            if common is None:
                common, own = _short_cut(step.events, places) or _shown(step, places)
            player.line.tell(own.get(player.seat, common))
        else:
            player.line.tell(step)


def _short_cut(happened: list[events.Event], places: Mapping[str, Place]) -> Versions | None:
    """Nearly every step of a trick-taking game plays a card, or clears a trick away."""
    first, count = happened[0] if happened else None, len(happened)
    if type(first) is events.Move:
        if count == 1:
            return _played(first, None, places)
        if count == 3 and type(take := happened[1]) is events.Take:
            ends = type(happened[2]) is events.Pause
            return _played(first, take.trick.taker, places) if ends else None
    elif type(first) is events.Gather:
        if count == 1:
            return _swept(first, None, places)
        if count == 2 and type(note := happened[1]) is events.Note:
            return _swept(first, note, places)
    return None


def _played(move: events.Move, taker: int | None, places: Mapping[str, Place]) -> Versions | None:
    if move.source is None or move.target is None:
        return None
    hand, centre = places[move.source], places[move.target]
    seat, held = hand.owner, hand.pieces
    usual = (hand.shape, hand.seen, hand.counted, centre.shape, centre.seen) == _PLAYED
    if not usual or seat is None or centre.owner != seat or len(centre.pieces) != 1:
        return None
    card, left = centre.pieces[0], len(held)
    own = Played(seat, card, left, held, taker, {})
    return Played(seat, card, left, None, taker, {}), {seat: own}


def _swept(
    gather: events.Gather, note: events.Note | None, places: Mapping[str, Place]
) -> Versions | None:
    pile, seats = places[gather.target], []
    for name in gather.sources:
        if (centre := places[name]).shape != "trick" or centre.owner is None:
            return None
        seats.append(centre.owner)
    hidden = pile.shape == "stack" and pile.seen == "none" and not pile.viewers
    return (Swept(tuple(seats), note, {}), {}) if hidden and seats else None


def _shown(step: m.EventsMessage, places: Mapping[str, Place]) -> Versions:
    """The step, with the places that it touched."""
    names: list[str | None] = []
    for event in step.events:
        if type(event) is events.Move:
            names += event.source, event.target
        elif type(event) is events.Gather:
            names += *event.sources, event.target
        elif type(event) is events.Mark:
            names.append(event.place)
        elif type(event) not in _TOUCH_NOTHING:
            names += places
    seen: dict[str, Place] = {}
    private = []
    for name in names:
        if name is not None and name not in seen:
            place = seen[name] = places[name]
            if place.seen != "all":
                seen[name] = _backs(
                    name, place.shape, place.owner, place.counted * len(place.pieces)
                )
                private.append(place)
    own: dict[int | None, Shown] = {}
    for place in private:
        for seat in (place.owner,) if place.seen == "owner" else place.viewers:
            if seat not in own:
                own[seat] = Shown(step, seen.copy(), {})
            own[seat].places[place.name] = place
    own.pop(None, None)
    return Shown(step, seen, {}), own


@lru_cache(maxsize=1024)
def _backs(name: str, shape: Shape, owner: int | None, count: int) -> Place:
    return Place(name, shape, "none", owner, pieces=[BACK] * count)
