"""What a wire that keeps no view of the table is told of a step, by audience."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

from gamehall.hall import messages as m
from gamehall.hall.news import Played, Shown, Swept
from gamehall.kit import BACK, Place, View, events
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

#: What a spectator may know of a step; and if a card was played, what its own seat may.
Brief = tuple[Played | Swept | Shown, Played | None]


def for_seat(step: m.EventsMessage, view: View, seat: int | None) -> Shown:
    """The step, with the places that it touched."""
    seen = {}
    for name in _touched(step.events, view.places):
        if (place := view.places[name]).shows(seat):
            seen[name] = place
        else:
            seen[name] = _backs(name, place.shape, place.owner, place.counted * len(place.pieces))
    return Shown(step, seen, (view.caption, view.notes))


def in_brief(step: m.EventsMessage, view: View) -> Brief | None:
    """A short cut for the commonest steps that hide nothing.

    Nearly every step of a trick-taking game plays a card, clears a trick away, or shows nothing.
    """
    if not step.events:
        return Shown(step, {}, (view.caption, view.notes)), None
    first, *rest = step.events
    taker = notes = totals = None
    for event in rest:
        if type(event) is events.Take and taker is None:
            taker = event.trick.taker
        elif type(event) is events.Note:
            notes = view.caption, view.notes
        elif type(event) is events.Score and type(first) is events.Gather and totals is None:
            totals = event.totals
        elif type(event) is not events.Pause:
            return None
    if type(first) is not events.Move or first.source is None or first.target is None:
        seats = type(first) is events.Gather and taker is None and _cleared(first, view.places)
        return (Swept(seats, notes, totals), None) if seats else None

    hand, centre = view.places[first.source], view.places[first.target]
    seat, held, laid = hand.owner, hand.pieces, centre.pieces
    if seat is None or hand.shape != "hand" or hand.seen != "owner" or not hand.counted:
        return None
    if centre.shape != "trick" or centre.seen != "all" or centre.owner != seat or len(laid) != 1:
        return None
    card, left = laid[0], len(held)
    own = Played(seat, card, left, held, taker, notes)
    return Played(seat, card, left, None, taker, notes), own


def _cleared(gather: events.Gather, places: Mapping[str, Place]) -> tuple[int, ...]:
    """The seats whose cards go, if this puts a trick out of sight."""
    pile, seats = places[gather.target], []
    for name in gather.sources:
        if (centre := places[name]).shape != "trick" or centre.owner is None:
            return ()
        seats.append(centre.owner)
    hidden = pile.shape == "stack" and pile.seen == "none" and not pile.viewers
    return tuple(seats) if hidden else ()


def _touched(happened: list[events.Event], places: Mapping[str, Place]) -> Iterable[str]:
    names: list[str | None] = []
    for event in happened:
        if type(event) is events.Move:
            names += event.source, event.target
        elif type(event) in _TOUCH_NOTHING:
            pass
        elif type(event) is events.Mark:
            names.append(event.place)
        elif type(event) is events.Gather:
            names += *event.sources, event.target
        else:
            names += places
    return [name for name in dict.fromkeys(names) if name is not None]


@lru_cache(maxsize=1024)
def _backs(name: str, shape: Shape, owner: int | None, count: int) -> Place:
    return Place(name, shape, "none", owner, pieces=[BACK] * count)
