"""A table in the 1997 protocol's words, worked out from what one player is shown of it."""

from collections.abc import Mapping, Sequence
from functools import lru_cache, partial
from itertools import repeat
from urllib.parse import quote

from gamehall import guard
from gamehall.hall.messages import PromptMessage
from gamehall.hall.news import Notes, Shown
from gamehall.kit import BACK, IGame, Place, Result, View
from gamehall.kit import events as e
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


class Display:
    """A run of frames for one player."""

    def __init__(self, margin: str, seat: int, names: Sequence[str]) -> None:
        self._margin, self._seat, self._names = margin, seat, names
        self._frames = b""
        #: For a header, if they have changed.
        self._notes: Notes | None = None
        #: How many cards are to be passed, if a step has said.
        self.passing: int | None = None

    def frames(self) -> bytes:
        return with_notes(self._frames, self._notes, self._names)

    def whole_table(self, view: View) -> "Display":
        for place in view.places.values():
            self._show_marked(place, place.marked)
            self._show(place, place.pieces)
        if view.result is not None:
            self._winners(view.result)
        self._add(scores(view.totals))
        self._notes = view.caption, view.notes
        return self

    def swept(self) -> "Display":
        """Clear away a game that was cut short."""
        self._frames += cleared(self._margin, tuple(range(SEATS)))
        for body in f"B{self._seat + 1}SC0", scores(()):
            self._add(body)
        return self

    def step(self, shown: Shown) -> "Display":
        """A hand is sent whole, as it stands after the step, once for a run of changes to it."""
        hands: dict[str, Place] = {}
        events, places, note = shown.step.events, shown.places, None
        for event in events:
            if type(event) is e.Move:
                for at in event.target, event.source:
                    if at is None:
                        continue
                    if (place := places[at]).shape == "hand":
                        hands[at] = place
                    else:  # A card is shown even if the same step gathers it.
                        self._show(place, place.pieces or event.pieces * (at == event.target))
            elif type(event) is e.Mark:
                self._show_marked(places[event.place], event.pieces)
            elif type(event) is e.Note:
                note, self._notes = event, shown.notes
            elif type(event) is not e.Pause:
                for place in hands.values():
                    self._show(place, place.pieces)
                hands.clear()
                if type(event) is e.Deal:
                    self._notes = shown.notes
                elif type(event) is not e.Chapter:
                    self._tell(event, places, ends=type(events[-1]) is e.End)
        for place in hands.values():
            self._show(place, place.pieces)
        if note is not None and not self._frames:
            self._tell(e.Say(note.text, note.seat), places, ends=False)
        return self

    def _tell(self, event: e.Event, places: Mapping[str, Place], ends: bool) -> None:
        if type(event) is e.Pass:
            self.passing = event.count
            if not event.count:
                self._add("C0N")
        elif type(event) is e.Take:
            self._frames += taken(self._margin, event.trick.taker)
        elif type(event) is e.Gather:
            for place in map(places.__getitem__, event.sources):
                if place.owner is not None and place.shape in _STARTS:
                    self._frames += backs(self._margin + _STARTS[place.shape][place.owner], 0)
            self._show(places[event.target], places[event.target].pieces)
        elif type(event) is e.Lay:
            self._show(places[event.place], event.pieces)
        elif type(event) is e.Score and not ends:
            self._add(scores(event.totals))
        elif type(event) is e.Say:
            who = "" if event.seat is None else f"{self._names[event.seat]} "
            self._add(f"I{who}{plain(event.text, self._names)}")
        elif type(event) is e.Show:
            self._list(places[event.place], list(event.shown.values()))
        elif type(event) is e.End:  # The winner comes before the last totals.
            self._winners(event.result)
            self._add(scores(event.result.totals))

    def _show(self, place: Place, pieces: Sequence[str]) -> None:
        if place.owner is not None and place.shape in _STARTS:
            self._frames += _place(self._margin + _STARTS[place.shape][place.owner], pieces)
        elif place.seen != "none" or place.viewers:
            self._list(place, pieces)

    def _list(self, place: Place, pieces: Sequence[str]) -> None:
        """What the wire has no area for, such as a card that is turned up, is told in words."""
        whose = "" if place.owner is None else f" of seat {place.owner + 1}"
        title = place.label or place.name.partition(".")[0].capitalize()
        if pieces:
            self._add(plain(f"I{title}{whose}: {' '.join(map(spoken, pieces))}"))

    def _show_marked(self, place: Place, marked: Sequence[str]) -> None:
        """The show area has the cards that stand out in a player's own hand."""
        if place.shape == "hand" and place.owner == self._seat and place.shows(self._seat):
            self._add(f"B{self._seat + 1}S{'U' if marked else 'C'}{len(marked)}{''.join(marked)}")

    def _winners(self, result: Result) -> None:
        """The body has room for one winner, and a header for all. In a draw, that is everyone."""
        winners = [str(seat + 1) for seat in result.winners or range(SEATS)]
        self._add(f"F{winners[0]}", f"Game-Winners: {','.join(winners)}\r\n")

    def _add(self, body: str, header: str = "") -> None:
        self._frames += frame(self._margin + body, header)


@lru_cache(maxsize=512)
def played(margin: str, seat: int, card: str) -> tuple[bytes, str]:
    """A short cut to what `Display.step` makes of a card, and to how its hand's body starts."""
    return _place(margin + _STARTS["trick"][seat], [card]), margin + _STARTS["hand"][seat]


@lru_cache(maxsize=16)
def taken(margin: str, taker: int) -> bytes:
    return frame(f"{margin}J{taker + 1}")


@lru_cache(maxsize=16)
def cleared(margin: str, seats: tuple[int, ...]) -> bytes:
    return b"".join(backs(margin + _STARTS["trick"][seat], 0) for seat in seats)


def with_notes(frames: bytes, notes: Notes | None, names: Sequence[str]) -> bytes:
    if notes is None:
        return frames
    texts = [notes[0], *map(notes[1].get, range(SEATS), repeat(""))]
    if "{" in "".join(texts):
        texts = [plain(text, names) for text in texts]
    return with_header(frames, f"Game-Notes: {','.join(map(_quoted, texts))}\r\n")


@lru_cache(maxsize=256)
def backs(start: str, count: int) -> bytes:
    return frame(f"{start}{'D' if count else 'C'}{count}")


def choices(prompt: PromptMessage, hand: str) -> tuple[str, ...]:
    """A client picks cards only from its own hand, so any others are offered as choices."""
    if prompt.place is None or prompt.place == hand or prompt.count != 1:
        return prompt.choices
    return prompt.pieces + prompt.choices


def asking(
    prompt: PromptMessage, seat: int, hand: str, held: list[str], names: Sequence[str], margin: str
) -> bytes:
    choice, legal = b"", prompt.pieces
    if (prompt.choices or prompt.place != hand) and (offered := choices(prompt, hand)):
        legal = legal if offered is prompt.choices else ()
        words = "\n".join(one_line(text, names) for text in (prompt.text, *offered))
        choice = frame(f"{margin}K{words}", "Game-Or: D\r\n" if legal else "")
    if prompt.place is None or not legal:
        return choice
    if prompt.place == hand and len(legal) == len(held):
        body = f"D{prompt.count}"
        if prompt.to is not None:
            body = f"C{prompt.count}{_DIRECTIONS[(prompt.to - seat) % SEATS]}"
    elif prompt.place != hand or len(legal) * 2 <= len(held):
        body = f"D{prompt.count}M{''.join(legal)}"
    else:
        body = f"D{prompt.count}N{''.join([card for card in held if card not in legal])}"
    return choice + frame(margin + body)


@lru_cache(maxsize=256)
def can_show(game: IGame, settings: tuple[tuple[str, Value], ...]) -> bool:
    """The wire has a hand and a place in the centre for each of four seats, and only cards."""
    try:
        match = guard.call(Match, game, dict(settings), b"")
        guard.call(match.resume)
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


def scores(totals: Sequence[int]) -> str:
    totals = totals or (0,) * SEATS
    width = max(3, *(len(str(total)) for total in totals))
    return "G" + "".join(f"{total:0{width}d}" for total in totals)


def one_line(text: str, names: Sequence[str]) -> str:
    return " ".join(plain(text, names).split())


def _place(start: str, pieces: Sequence[str]) -> bytes:
    if not pieces or pieces[0] == BACK:
        return backs(start, len(pieces))
    return frame(f"{start}U{len(pieces)}{''.join(pieces)}")


_quoted = lru_cache(maxsize=1024)(partial(quote, safe=""))
