"""A table in the 1997 protocol's words, worked out from places and events alone."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from urllib.parse import quote

from gamehall.hall.seats import Seat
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
    Pause,
    Say,
    Score,
    Show,
    Take,
)
from gamehall.kit.faces import spoken
from gamehall.kit.match import Match
from gamehall.kit.options import Value
from gamehall.kit.pieces import is_card
from gamehall.kit.words import plain
from gamehall.wires.classic.framing import frame, with_header

SEATS = 4

_AREAS = {"hand": "H", "trick": "C"}
_STARTS = {shape: [f"B{n + 1}{area}" for n in range(SEATS)] for shape, area in _AREAS.items()}
_DIRECTIONS = "NLAR"
_PLAY = "hand", "owner", "trick", "all"


class Display:
    """A run of frames that all seats get alike, but for the cards that only their owner sees."""

    __slots__ = ("_common", "_margin", "_notes", "_own")

    def __init__(self, margin: str) -> None:
        self._margin = margin
        self._common = b""
        #: The whole run, for each seat that has been shown something of its own.
        self._own: dict[int, bytes] = {}
        self._notes = ""

    def by_seat(self) -> list[bytes]:
        runs = [self._common] * SEATS
        for seat in self._own:
            runs[seat] = self._own[seat]
        return [with_header(run, self._notes) for run in runs] if self._notes else runs

    def whole_table(self, view: View, seats: Sequence[Seat]) -> "Display":
        for place in view.places.values():
            self._show_marked(place, place.marked)
            self._show(place, place.pieces)
        if view.result is not None:
            self._winners(view.result)
        self._add(scores(view.totals or (0,) * SEATS))
        self._notes = _notes(view, seats)
        return self

    def swept(self, seat: int) -> "Display":
        """Clear away a game that was cut short."""
        for body in "B1CC0", "B2CC0", "B3CC0", "B4CC0", f"B{seat + 1}SC0", scores((0,) * SEATS):
            self._add(body)
        return self

    def step(self, events: list[Event], view: View, seats: Sequence[Seat]) -> "Display":
        """A hand is sent whole, as it stands after the step, once for a run of changes to it."""
        places = view.places
        hands: dict[str, Place] = {}
        note = None
        for event in events:
            if type(event) is Move:
                for at in event.target, event.source:
                    if at is None:
                        continue
                    if (place := places[at]).shape == "hand":
                        hands[at] = place
                    else:  # A card is shown even if the same step gathers it.
                        self._show(place, place.pieces or event.pieces * (at == event.target))
            elif type(event) is Mark:
                self._show_marked(places[event.place], event.pieces)
            elif type(event) is Note:
                note = event
            elif type(event) is not Pause:
                for place in hands.values():
                    self._show(place, place.pieces)
                hands.clear()
                self._tell(event, view, seats)
        for place in hands.values():
            self._show(place, place.pieces)
        if note is not None:
            self._notes = _notes(view, seats)
            if not self._common:
                self._tell(Say(note.text, note.seat), view, seats)
        return self

    def _tell(self, event: Event, view: View, seats: Sequence[Seat]) -> None:
        if type(event) is Take:
            self._add(f"J{event.trick.taker + 1}")
        elif type(event) is Gather:
            for at in event.sources:
                self._show(view.places[at], ())
            self._show(view.places[event.target], view.places[event.target].pieces)
        elif type(event) is Lay:
            self._show(view.places[event.place], event.pieces)
        elif type(event) is Deal:
            self._notes = _notes(view, seats)
        elif type(event) is Pass and not event.count:
            self._add("C0N")
        elif type(event) is Score and view.result is None:
            self._add(scores(event.totals))
        elif type(event) is Say:
            who = "" if event.seat is None else f"{name(seats[event.seat].name)} "
            body = f"I{who}{in_words(event.text, seats)}"
            if event.to is None:
                self._add(body)
            for seat in event.to or ():
                self._add_own(seat, self._margin + body, b"")
        elif type(event) is Show:
            self._list(view.places[event.place], list(event.shown.values()), range(SEATS))
        elif type(event) is End:  # The winner comes before the last totals.
            self._winners(event.result)
            self._add(scores(event.result.totals or (0,) * SEATS))

    def _show(self, place: Place, pieces: Sequence[str]) -> None:
        owner = place.owner
        if owner is None or place.shape not in _STARTS:
            if place.seen != "none" or place.viewers:
                self._list(place, pieces, filter(place.shows, range(SEATS)))
            return
        start = self._margin + _STARTS[place.shape][owner]
        if not pieces or place.seen == "none":
            self._append(_face_down(start, len(pieces)))
        elif place.seen == "all":
            self._append(_face_up(start, "".join(pieces)))
        else:
            own = f"{start}U{len(pieces)}{''.join(pieces)}"
            self._add_own(owner, own, _face_down(start, len(pieces)))

    def _list(self, place: Place, pieces: Sequence[str], seats: Iterable[int]) -> None:
        """What the wire has no area for, such as a card that is turned up, is told in words."""
        whose = "" if place.owner is None else f" of seat {place.owner + 1}"
        title = place.label or place.name.partition(".")[0].capitalize()
        words = plain(f"I{title}{whose}: {' '.join(map(spoken, pieces))}")
        for seat in seats if pieces else ():
            self._add_own(seat, self._margin + words, b"")

    def _show_marked(self, place: Place, marked: Sequence[str]) -> None:
        """The show area has the cards that stand out in a player's own hand."""
        if place.shape == "hand" and place.owner is not None and place.shows(place.owner):
            start = f"{self._margin}B{place.owner + 1}S{'U' if marked else 'C'}"
            self._add_own(place.owner, f"{start}{len(marked)}{''.join(marked)}", b"")

    def _winners(self, result: Result) -> None:
        """The body has room for one winner, and a header for all. In a draw, that is everyone."""
        winners = [str(seat + 1) for seat in result.winners or range(SEATS)]
        header = f"Game-Winners: {','.join(winners)}\r\n"
        self._append(frame(f"{self._margin}F{winners[0]}", header))

    def _add(self, body: str) -> None:
        self._append(frame(self._margin + body))

    def _add_own(self, seat: int, body: str, to_others: bytes) -> None:
        own = self._own.pop(seat, self._common) + frame(body)
        self._append(to_others)
        self._own[seat] = own

    def _append(self, frames: bytes) -> None:
        self._common += frames
        for seat in self._own:
            self._own[seat] += frames


def shown(events: list[Event], view: View, seats: Sequence[Seat], margin: str) -> list[bytes]:
    """A step's frames, by seat."""
    if len(events) == 1 and type(move := events[0]) is Move and move.source and move.target:
        hand, centre = view.places[move.source], view.places[move.target]
        usual = (hand.shape, hand.seen, centre.shape, centre.seen) == _PLAY
        if usual and hand.pieces and move.pieces and centre.owner == hand.owner is not None:
            return _card_played(hand.owner, hand.pieces, centre.pieces, margin)
    return Display(margin).step(events, view, seats).by_seat()


def _card_played(seat: int, hand: list[str], centre: list[str], margin: str) -> list[bytes]:
    """A short cut to what `Display.step` would make of half of all steps."""
    card = _face_up(margin + _STARTS["trick"][seat], "".join(centre))
    start = margin + _STARTS["hand"][seat]
    runs = [card + _face_down(start, len(hand))] * SEATS
    runs[seat] = card + frame(f"{start}U{len(hand)}{''.join(hand)}")
    return runs


def choices(prompt: Prompt, view: View) -> tuple[str, ...]:
    """A client picks cards only from its own hand, so any others are offered as choices."""
    if prompt.place is None or prompt.count != 1:
        return prompt.choices
    place = view.places[prompt.place]
    own = place.owner == prompt.seat and place.shape == "hand"
    return prompt.choices if own else prompt.pieces + prompt.choices


def asking(prompt: Prompt, view: View, seats: Sequence[Seat], margin: str) -> bytes:
    choice, legal = b"", prompt.pieces
    if offered := choices(prompt, view):
        legal = legal if offered is prompt.choices else ()
        words = "\n".join(one_choice(text, seats) for text in (prompt.text, *offered))
        choice = frame(f"{margin}K{words}", "Game-Or: D\r\n" if legal else "")
    if prompt.place is None or not legal:
        return choice
    held = view.places[prompt.place].pieces
    if len(legal) == len(held):
        body = f"D{prompt.count}"
        if prompt.to is not None:
            body = f"C{prompt.count}{_DIRECTIONS[(prompt.to - prompt.seat) % SEATS]}"
    elif len(legal) * 2 <= len(held):
        body = f"D{prompt.count}M{''.join(legal)}"
    else:
        body = f"D{prompt.count}N{''.join([card for card in held if card not in legal])}"
    return choice + frame(margin + body)


@lru_cache(maxsize=256)
def can_show(game: IGame, settings: tuple[tuple[str, Value], ...]) -> bool:
    """The wire has a hand and a place in the centre for each of four seats, and only cards."""
    try:
        match = Match(game, dict(settings), b"")
        match.resume()
    except Exception:
        return True  # A broken game stops its own table, and says so there.
    every = match.table.view.places.values()
    places = [p for p in every if p.seen != "none" and p.shape in _AREAS and p.owner is not None]
    layout = {(place.shape, place.owner) for place in places}
    return (
        match.settings["seats"] == SEATS
        and not any(place.shape == "grid" for place in every)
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


def in_words(text: str, seats: Sequence[Seat]) -> str:
    return plain(text, [name(seat.name) for seat in seats]) if "{" in text else text


def one_choice(text: str, seats: Sequence[Seat]) -> str:
    return " ".join(in_words(text, seats).split())


def no_pass(deal: Iterable[Event]) -> bool:
    """Whether this deal began with `C0N`, which some clients answer with a bare `2`."""
    return any(type(event) is Pass and not event.count for event in deal)


@lru_cache(maxsize=1024)
def _face_up(start: str, cards: str) -> bytes:
    return frame(f"{start}U{len(cards) // 2}{cards}")


@lru_cache(maxsize=1024)
def _face_down(start: str, count: int) -> bytes:
    return frame(f"{start}{'D' if count else 'C'}{count}")


def _notes(view: View, seats: Sequence[Seat]) -> str:
    notes = [view.caption, *[view.notes.get(seat, "") for seat in range(SEATS)]]
    return f"Game-Notes: {','.join([_quoted(in_words(note, seats)) for note in notes])}\r\n"


@lru_cache(maxsize=1024)
def _quoted(text: str) -> str:
    return quote(text, safe="")
