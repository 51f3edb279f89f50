"""What a wire that keeps no view of the table is told of a step, by audience."""

from collections.abc import Mapping
from functools import lru_cache

from gamehall.hall import messages as m
from gamehall.hall.news import News, Played, Shown, Swept
from gamehall.kit import BACK, Place, events
from gamehall.kit.places import Shape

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

#: For a spectator, and for each seat that sees more.
Versions = tuple[News, Mapping[int | None, News]]


def for_all(step: m.EventsMessage, places: Mapping[str, Place]) -> Versions:
    if versions := _short_cut(step.events, places):
        return versions
    touched = _touched(step, places)
    seers = {place.owner for place in touched.values() if place.seen == "owner"}
    seers.update(*(place.viewers for place in touched.values()))
    return _shown(step, touched, None), {seat: _shown(step, touched, seat) for seat in seers}


def for_seat(step: m.EventsMessage, places: Mapping[str, Place], seat: int | None) -> Shown:
    return _shown(step, _touched(step, places), seat)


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


def _touched(step: m.EventsMessage, places: Mapping[str, Place]) -> dict[str, Place]:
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
    return {name: places[name] for name in dict.fromkeys(names) if name is not None}


def _shown(step: m.EventsMessage, touched: dict[str, Place], seat: int | None) -> Shown:
    seen = touched.copy()
    for name, place in touched.items():
        if not place.shows(seat):
            seen[name] = _backs(name, place.shape, place.owner, place.counted * len(place.pieces))
    return Shown(step, seen, {})


@lru_cache(maxsize=1024)
def _backs(name: str, shape: Shape, owner: int | None, count: int) -> Place:
    return Place(name, shape, "none", owner, pieces=[BACK] * count)
