"""What a seat has been told, arranged for checking an imagined game against it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import islice, pairwise

from gamehall.kit import events
from gamehall.kit.events import Badge, Event, Lay, Move, Put, Show, Tag
from gamehall.kit.pieces import BACK, Piece
from gamehall.kit.prompts import Answer, Prompt
from gamehall.kit.robots import Turn
from gamehall.kit.view import View

#: How many events ahead an answer or a draw is expected to show itself.
AHEAD = 24
#: How likely it is that a piece was not picked, as against one that shows only much later.
QUIET = 0.2


class Record:
    def __init__(self, turn: Turn) -> None:
        self.turn, self.seat, self.events = turn, turn.seat, turn.events
        #: The firm part of each event, which is None where it is only words.
        self.gists = [self.gist(event) for event in turn.events]
        self.dealt = bool(turn.events) and type(turn.events[0]) is events.Deal

    def gist(self, event: Event) -> object:
        """Badges and tags are only words to the rules, but they tell a player a great deal."""
        return event if type(event) in (Badge, Tag) else event.fact(self.turn.view.places)

    @cached_property
    def seen(self) -> set[str]:
        """Every piece that the seat has set eyes on in this deal."""
        return {piece for event in self.events for piece in pieces_in(event)}

    def is_now(self, prompt: Prompt | None) -> bool:
        """Is this what the seat is being asked? The text may hold a deal's number."""
        now = self.turn.prompt
        return (
            prompt is not None
            and (prompt.pieces, prompt.choices) == (now.pieces, now.choices)
            and re.sub(r"\d", "", prompt.text) == re.sub(r"\d", "", now.text)
        )

    def facts(self, at: int) -> Iterator[Event]:
        return (self.events[n] for n in range(at, len(self.events)) if self.gists[n])

    def next_move(self, at: int) -> Move | None:
        """The move that comes next, if nothing but tags come first."""
        event = next((event for event in self.facts(at) if type(event) is not Tag), None)
        return event if type(event) is Move else None

    def ahead(self, at: int) -> Sequence[Event]:
        return self.events[at : at + AHEAD]

    def next_to_leave(self, at: int, place: str) -> tuple[Piece, ...]:
        leaving = (e for e in self.ahead(at) if type(e) is Move and e.source == place)
        return next((move.pieces for move in leaving), ())

    def held(self, at: int, place: str) -> list[Piece]:
        """What a place must hold now, since it is seen to leave before anything can arrive."""
        held: list[Piece] = []
        for event in self.events[at:]:
            if getattr(event, "target", None) == place or (
                type(event) is Lay and event.place == place
            ):
                break
            if type(event) is Move and event.source == place:
                held += (piece for piece in event.pieces if piece != BACK)
        return held

    def arrivals(self, at: int, view: View) -> Iterator[Piece]:
        """The pieces that next come out of the box, with a back for each that is not seen."""
        for event in islice(self.facts(at), 2 * AHEAD):
            if type(event) is Lay:
                held = view.places[event.place].pieces if event.place in view.places else ()
                yield from (Counter(event.pieces) - Counter(held)).elements()
            elif type(event) in (Move, Put) and event.source is None:  # type: ignore[union-attr]
                yield from pieces_in(event)

    def likely_draws(self, at: int, view: View) -> list[str]:
        """Words that the next draws from chance may have put on the table, or have said."""
        said = (getattr(event, "text", "") for event in self.ahead(at)[:4])
        return [word for text in (*self.arrivals(at, view), *said) for word in words_in(text)]

    def likely_answers(self, at: int, prompt: Prompt, view: View, most: int) -> list[Answer]:
        """The prompt's answers, with those first that best explain what happened next."""
        signs: dict[object, float] = {}
        own = (e for e in self.ahead(at) if getattr(e, "seat", None) in (None, prompt.seat))
        for distance, event in enumerate(own):
            for sign in _signs(event, view):
                signs.setdefault(sign, 0.6**distance)
        answers = list(islice(prompt.answers(), most))
        if number := prompt.number:
            said = (sign for sign in signs if isinstance(sign, str) and sign.isdecimal())
            answers += [(sign,) for sign in said if int(sign) in number.values]
        presses = {way.choice: way.presses for way in prompt.ways}

        def fit(answer: Answer) -> float:
            if len(answer) != 1 or answer[0] not in prompt.choices:
                exact = 2 * signs.get(tuple(sorted(answer)), 0)
                return exact + sum(signs.get(each, 0) for each in answer) / max(1, len(answer))
            pressed = presses.get(answer[0], ())
            spots = [(spot.place, spot.piece, spot.at, spot.column, spot.seat) for spot in pressed]
            found = [signs.get(sign, 0) for sign in dict.fromkeys((*spots, *_phrases(answer[0])))]
            total = sum(each or -0.1 for each in found)
            return max(total, QUIET) if prompt.pieces else total

        return sorted(dict.fromkeys(answers), key=fit, reverse=True)


def pieces_in(event: Event | None) -> Sequence[Piece]:
    return list(event.shown.values()) if type(event) is Show else getattr(event, "pieces", ())


@lru_cache(maxsize=4096)
def words_in(text: str) -> tuple[str, ...]:
    """Four letters of each, so that "Fold" is found in "Folded"."""
    words = re.findall(r"\d+(?![^\W_])|[^\W_]+|[^\w\s{}:.,-]", text.lower())
    return tuple(word if word.isdecimal() else word[:4] for word in words)


def _phrases(text: str) -> list[object]:
    words = words_in(text)
    return [*words, *map(" ".join, pairwise(words))]


def _signs(event: Event, view: View) -> Iterator[object]:
    """What an event points at: words, pieces, sets of pieces, and spots as tuples."""
    if text := getattr(event, "text", "") or getattr(event, "label", ""):
        yield from _phrases(text)
    if type(event) is events.Count and event.source:
        yield str(event.value)
    if type(event) is Move:
        yield event.source, None, None, None, None
        yield event.source, None, event.at, None, None
        yield from ((event.source, piece, None, None, None) for piece in event.pieces)
        yield tuple(sorted(event.pieces))
        for piece in event.pieces:
            yield piece
            yield from words_in(piece)
    place = view.places.get(getattr(event, "place", "") if type(event) is not events.Open else "")
    if place is None:
        return
    yield None, None, None, None, place.owner
    if type(event) is Put:
        yield place.name, None, event.at, None, None
        yield place.name, None, None, event.at % place.columns, None
    elif type(event) is events.Light:
        yield from ((place.name, None, at, None, None) for at in event.at)
    elif type(event) is Tag:
        yield from (word for tag in event.tags.values() for word in words_in(tag))
    elif type(event) is Lay:
        yield tuple(sorted(event.pieces))
        yield from Counter(place.pieces) - Counter(event.pieces)
