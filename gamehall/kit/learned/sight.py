"""What a seat knows, named from where it sits, so that what one seat learns serves for all."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import copysign, log1p
from typing import NamedTuple

from gamehall.kit.events import Deal, Event, Gather, Lay, Move
from gamehall.kit.faces import face
from gamehall.kit.pieces import BACK, Piece, is_card, rank, suit
from gamehall.kit.places import Place, Spot
from gamehall.kit.prompts import Prompt
from gamehall.kit.view import View

#: Named numbers. A thing that is simply so is 1.
Facts = dict[str, float]
#: How many cells each way an answer's surroundings reach.
REACH = 3


class Option(NamedTuple):
    """One press towards an answer: a piece, a choice, or with neither, the end of picking."""

    piece: Piece = ""
    choice: str = ""
    facts: Facts = {}


class Sight(NamedTuple):
    #: Pieces, by where they are known to be.
    zones: list[tuple[str, Sequence[Piece]]]
    facts: Facts
    options: list[Option]


class Eye:
    """One seat's memory of a deal. It may be shown a whole view, and heeds only what it may see."""

    def __init__(self, seat: int, seats: int) -> None:
        self._seat, self._seats = seat, seats
        #: What has been seen to go to each place, and not to leave. None is the box.
        self._known: defaultdict[str | None, list[Piece]] = defaultdict(list)
        self._trick: list[Piece] = []
        #: What lay in each board's cells at the last look.
        self._boards: dict[str, dict[tuple[int, int], str]] = {}
        #: By zone, the leads that a seat has not followed.
        self._unfollowed: defaultdict[str, list[Piece]] = defaultdict(list)

    def hear(self, told: Iterable[Event], view: View) -> None:
        known = self._known
        for event in told:
            if type(event) is Move and event.pieces and event.pieces[0] != BACK:
                for piece in event.pieces:
                    if piece in known[event.source]:
                        known[event.source].remove(piece)
                known[event.target] += event.pieces
                if event.target and view.places[event.target].shape == "trick":
                    self._played(event.pieces[0], view.places[event.target])
                elif event.source and view.places[event.source].shape == "trick":
                    self._trick = []
            elif type(event) is Gather:
                known[event.target] += (p for name in event.sources for p in known.pop(name, ()))
                self._trick = []
            elif type(event) is Lay:
                known[event.place] = [piece for piece in event.pieces if piece != BACK]
            elif type(event) is Deal:
                known.clear()
                self._unfollowed.clear()
                self._trick = []

    def look(self, view: View, prompt: Prompt, picked: Sequence[Piece]) -> Sight:
        seat, seats = self._seat, self._seats
        zones: list[tuple[str, Sequence[Piece]]] = [("gone", self._known[None])]
        facts = dict(_words("ask", re.sub(r"\d+", "", prompt.text), seat, seats))
        for name, place in view.places.items():
            if not place.pieces or not ((shows := place.shows(seat)) or place.counted):
                continue
            zone = _from_seat(name, seat, seats)
            if place.shape == "grid":
                cells = self._boards[name] = self._cells(place, view) if shows else {}
                facts.update((f"{zone} {x},{y} {kind}", 1) for (x, y), kind in cells.items())
                continue
            zones.append((zone, place.pieces if shows else self._known[name]))
            facts[zone] = len(place.pieces) ** 0.5 / 3
            if shows and place.shape == "stack":
                zones.append((f"+top {zone}", place.pieces[-1:]))
        zones += ("+picked", picked), ("+trick", self._trick), ("+led", self._trick[:1])
        zones += self._unfollowed.items()
        facts.update(_words("caption", view.caption, seat, seats))
        for owner, text in view.notes.items():
            facts.update(_words(f"note {(owner - seat) % seats}", text, seat, seats))
        for text, owners in view.badges.items():
            facts.update((f"badge {(owner - seat) % seats} {text}", 1) for owner in owners)
        for name, counter in view.counters.items():
            if counter.shows(seat):
                facts[f"count {_from_seat(name, seat, seats)}"] = _scaled(counter.value)
        return Sight(zones, facts, self._options(view, prompt, picked))

    def _played(self, piece: Piece, centre: Place) -> None:
        trick = self._trick
        if trick and centre.owner is not None and kinship(piece)[0] != kinship(trick[0])[0]:
            whose = (centre.owner - self._seat) % self._seats
            self._unfollowed[f"+unfollowed {whose}"].append(trick[0])
        trick.append(piece)

    def _options(self, view: View, prompt: Prompt, picked: Sequence[Piece]) -> list[Option]:
        left = list(prompt.pieces if len(prompt.pieces) >= prompt.count else ())
        for piece in picked:
            left.remove(piece)
        options = [Option(piece) for piece in dict.fromkeys(left)]
        if left and (place := view.places[prompt.place or ""]).shape == "grid":
            spots = (Spot(place.name, at=place.index(piece)) for piece, _, _ in options)
            options = [o._replace(facts=self._pressed(view, [next(spots)])) for o in list(options)]
        if prompt.most is not None and len(picked) >= prompt.least:
            options.append(Option(facts={"done": 1}))
        ways = {way.choice: way for way in prompt.ways}
        for choice in () if picked else prompt.choices:
            facts, piece = dict(_words("say", choice, self._seat, self._seats)), ""
            if way := ways.get(choice):
                facts |= self._pressed(view, way.presses)
                facts.update(_words("preview", way.preview, self._seat, self._seats))
                piece = way.presses[0].piece or ""
            options.append(Option(piece, choice, facts))
        return options

    def _pressed(self, view: View, presses: Sequence[Spot]) -> Facts:
        """Where the first and last presses are, and what lies around them on a board."""
        facts: Facts = {"presses": len(presses) / 2}
        for which, spot in enumerate([*presses[:1], *presses[1:][-1:]]):
            place = view.places.get(spot.place or "")
            if place is None:
                continue
            facts[f"{which} {_from_seat(place.name, self._seat, self._seats)}"] = 1
            at = spot.at
            if place.shape != "grid" or not place.shows(self._seat):
                facts[f"{which} tag {place.tags.get(-1 if at is None else at)}"] = 1
                continue
            if spot.column is not None:
                column = range(spot.column, len(place), place.columns)
                at = max((n for n in column if place.pieces[n].startswith("@")), default=None)
            if at is not None:
                x, y = self._turned(place, at)
                facts[f"{which} x {x}"] = facts[f"{which} y {y}"] = 1
                for (other_x, other_y), kind in self._boards.get(place.name, {}).items():
                    if abs(other_x - x) <= REACH >= abs(other_y - y):
                        facts[f"{which} {other_x - x},{other_y - y} {kind}"] = 1
        return facts

    def _cells(self, board: Place, view: View) -> dict[tuple[int, int], str]:
        if board.look == "sheet":
            return {}
        badges = tuple(view.badges.items())
        return {
            self._turned(board, at): _whose(piece, badges, self._seat, self._seats)
            for at, piece in enumerate(board.pieces)
            if piece[0] != "@"
        }

    def _turned(self, board: Place, at: int) -> tuple[int, int]:
        at = len(board.pieces) - 1 - at if self._seat in board.turned else at
        y, x = divmod(at, board.columns or len(board.pieces))
        return x, y


@lru_cache(maxsize=4096)
def kinship(piece: Piece) -> tuple[str, int]:
    """A piece's suit or colour, and its rank or number."""
    if is_card(piece):
        return suit(piece), rank(piece)
    if ":" not in piece:
        return piece, 0
    drawn = face(piece)
    return drawn.color, int(drawn.big) if drawn.big.isdecimal() else sum(drawn.pips)


@lru_cache(maxsize=4096)
def _from_seat(name: str, seat: int, seats: int) -> str:
    """To seat 1, "hand.2" is "hand+1"."""
    return re.sub(r"\.(\d+)$", lambda owner: f"+{(int(owner[1]) - seat) % seats}", name)


@lru_cache(maxsize=4096)
def _whose(
    piece: Piece, badges: tuple[tuple[str, tuple[int, ...]], ...], seat: int, seats: int
) -> str:
    """A piece that a badge shows belongs to that badge's seat."""
    for text, owners in badges:
        if piece.startswith(shown := text.strip("{}")):
            return f"+{(owners[0] - seat) % seats}{piece.removeprefix(shown)}"
    return piece


@lru_cache(maxsize=16384)
def _words(kind: str, text: str, seat: int, seats: int) -> tuple[tuple[str, float], ...]:
    text = re.sub(r"\{seat:(\d+)\}", lambda named: f"seat+{(int(named[1]) - seat) % seats}", text)
    words = text.split()[:8]
    numbers = [int(word) for word in words if word.isdecimal() and len(word) < 10]
    return (
        *((f"{kind} {word}", 1) for word in words),
        *((f"{kind} #{n}", _scaled(number)) for n, number in enumerate(numbers)),
    )


def _scaled(number: int) -> float:
    return copysign(log1p(abs(number)), number) / 3
