"""A table in the 1997 protocol's words, worked out from places and events alone."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from urllib.parse import quote

from gamehall.kit import IGame, Place, Prompt, Result, View
from gamehall.kit.events import (
    Deal,
    End,
    Event,
    Gather,
    Lay,
    Mark,
    Move,
    Note,
    Pass,
    Say,
    Score,
    Take,
)
from gamehall.kit.match import Match
from gamehall.kit.options import Value
from gamehall.kit.pieces import is_card, plain

SEATS = 4

#: A body, and the headers that go with it.
Line = tuple[str, str]

_AREAS = {"hand": "H", "trick": "C"}
_DIRECTIONS = "NLAR"


@lru_cache(maxsize=256)
def can_show(game: IGame, settings: tuple[tuple[str, Value], ...]) -> bool:
    """The wire has a hand and a place in the centre for each of four seats, and only cards."""
    try:
        match = Match(game, dict(settings), b"")
        match.resume()
    except Exception:
        return True  # A broken game stops its own table, and says so there.
    places = [place for place in match.table.view.places.values() if place.seen != "none"]
    layout = {(place.shape, place.owner) for place in places}
    return (
        match.settings["seats"] == SEATS
        and len(layout) == len(places)
        and layout == {(shape, seat) for shape in _AREAS for seat in range(SEATS)}
        and all(is_card(piece) for place in places for piece in place)
    )


def name(text: str) -> str:
    """Any wire's name in letters and digits."""
    return "".join(filter(str.isalnum, text))[:16] or ("Guest" if text else "")


def scores(totals: Sequence[int]) -> str:
    width = max(3, *(len(str(total)) for total in totals))
    return "G" + "".join(f"{total:0{width}d}" for total in totals)


def asking(prompt: Prompt, view: View) -> list[Line]:
    lines = []
    if prompt.choices:
        words = [one_choice(text) for text in (prompt.text, *prompt.choices)]
        lines.append(("K" + "\n".join(words), "Game-Or: D\r\n" if prompt.pieces else ""))
    if prompt.place is None or not prompt.pieces:
        return lines
    held, legal = view.places[prompt.place].pieces, prompt.pieces
    if len(legal) == len(held):
        body = f"D{prompt.count}"
        if prompt.to is not None:
            body = f"C{prompt.count}{_DIRECTIONS[(prompt.to - prompt.seat) % SEATS]}"
    elif len(legal) * 2 <= len(held):
        body = f"D{prompt.count}M{''.join(legal)}"
    else:
        body = f"D{prompt.count}N{''.join([card for card in held if card not in legal])}"
    lines.append((body, ""))
    return lines


def one_choice(text: str) -> str:
    return " ".join(plain(text).split())


def no_pass(deal: Iterable[Event]) -> bool:
    """Whether this deal began with `C0N`, which some clients answer with a bare `2`."""
    return any(type(event) is Pass and not event.count for event in deal)


def swept(seat: int) -> list[Line]:
    """Clears away a game that was cut short."""
    bodies = [f"B{number}CC0" for number in range(1, SEATS + 1)]
    return [(body, "") for body in (*bodies, f"B{seat + 1}SC0", scores((0,) * SEATS))]


def whole_table(view: View, seat: int) -> list[Line]:
    shown = [place for place in view.places.values() if _has_area(place)]
    hands = [place for place in shown if place.shape == "hand"]
    bodies = [_show_area(place, place.marked) for place in hands if place.owner == seat]
    bodies += [_display(place, place.pieces, seat) for place in shown]
    lines = [(body, "") for body in bodies]
    if view.result is not None:
        lines += _winners(view.result)
    return [*lines, (scores(view.totals or (0,) * SEATS), _notes(view))]


def step(
    events: list[Event], view: View, seat: int | None, names: Sequence[str]
) -> tuple[list[Line], set[int | None]]:
    """What a seat is told of a step, and the seats that are told something of their own.

    A hand is sent whole, as it stands after the step, once for each run of changes to it.
    """
    places = view.places
    lines: list[Line] = []
    hands: dict[str, Place] = {}
    owners: set[int | None] = set()
    note = None
    for event in events:
        if type(event) is Move:
            for at in event.target, event.source:
                if at is not None and _has_area(place := places[at]):
                    if place.shape == "hand":
                        hands[at] = place
                    else:
                        pieces = place.pieces or (event.pieces if at == event.target else ())
                        lines.append((_display(place, pieces, seat), ""))
                    if place.seen != "all":
                        owners.add(place.owner)
        elif type(event) is Mark:
            if (place := places[event.place]).shape == "hand" and place.owner is not None:
                owners.add(place.owner)
                if place.owner == seat and place.shows(seat):
                    lines.append((_show_area(place, event.pieces), ""))
        elif type(event) is Note:
            note = event
        else:
            if hands:
                lines += [(_display(place, place.pieces, seat), "") for place in hands.values()]
                hands = {}
            lines += _other(event, view, seat, names, owners)
    for place in hands.values():
        lines.append((_display(place, place.pieces, seat), ""))
    if note is not None or type(events[0] if events else None) is Deal:
        if not lines and note is not None:
            who = "" if note.seat is None else f"{name(names[note.seat])}: "
            lines.append((f"I{who}{plain(note.text)}", ""))
        if lines:
            lines[-1] = lines[-1][0], lines[-1][1] + _notes(view)
    if view.result is not None:  # The winner comes before the last totals.
        lines = [line for line in lines if line[0][0] != "G"] + [(scores(view.totals), "")]
    return lines, owners


def _other(
    event: Event, view: View, seat: int | None, names: Sequence[str], owners: set[int | None]
) -> list[Line]:
    match event:
        case Take(trick):
            return [(f"J{trick.taker + 1}", "")]
        case Gather(sources, target):
            changed = [view.places[at] for at in (*sources, target) if _has_area(view.places[at])]
            owners.update(place.owner for place in changed if place.seen != "all")
            return [(_display(p, p.pieces if p.name == target else (), seat), "") for p in changed]
        case Lay(at, pieces) if _has_area(view.places[at]):
            owners.add(view.places[at].owner)
            return [(_display(view.places[at], pieces, seat), "")]
        case Pass(count=0):
            return [("C0N", "")]
        case Score(_, totals):
            return [(scores(totals), "")]
        case Say(text, speaker):
            who = "" if speaker is None else f"{name(names[speaker])} "
            return [(f"I{who}{plain(text)}", "")]
        case End(result):
            return _winners(result)
    return []


def _has_area(place: Place) -> bool:
    return place.shape in _AREAS and place.owner is not None


def _display(place: Place, pieces: Sequence[str], seat: int | None) -> str:
    start = f"B{(place.owner or 0) + 1}{_AREAS[place.shape]}"
    if not pieces:
        return start + "C0"
    if place.shows(seat):
        return f"{start}U{len(pieces)}{''.join(pieces)}"
    return f"{start}D{len(pieces)}"


def _show_area(hand: Place, marked: Iterable[str]) -> str:
    cards = list(marked)
    return f"B{(hand.owner or 0) + 1}S{'U' if cards else 'C'}{len(cards)}{''.join(cards)}"


def _winners(result: Result) -> list[Line]:
    """The protocol has room for one winner. With none, as in a draw, all four are named."""
    winners = [str(seat + 1) for seat in result.winners or range(SEATS)]
    return [(f"F{winners[0]}", f"Game-Winners: {','.join(winners)}\r\n")]


def _notes(view: View) -> str:
    notes = [view.caption, *[view.notes.get(seat, "") for seat in range(SEATS)]]
    return f"Game-Notes: {','.join(map(_quoted, notes))}\r\n"


@lru_cache(maxsize=1024)
def _quoted(text: str) -> str:
    return quote(plain(text), safe="")
