"""Follows a table by its events alone, and notices words that give away a hidden piece."""

import re
from collections.abc import Iterable, Iterator

from gamehall.kit import IGame, Piece, Prompt, View
from gamehall.kit.events import (
    Badge,
    Chapter,
    Deal,
    End,
    Event,
    Lay,
    Move,
    Note,
    Put,
    Say,
    Score,
    Show,
    Tag,
)
from gamehall.kit.pieces import is_card
from gamehall.testing.source import phrases

#: A seat, or None for everyone.
Audience = int | None


class Onlooker:
    def __init__(self, game: IGame, seats: int) -> None:
        self._game = game
        self.view = View(totals=(0,) * seats)
        #: Pieces that have been seen or heard called, and have not been dealt since.
        self._known: dict[Audience, set[Piece]] = {each: set() for each in (None, *range(seats))}
        #: By piece, what was told in a step that scored. It is a leak if the deal goes on.
        self._told: dict[Piece, str] = {}

    def watch(self, events: list[Event]) -> Iterator[str]:
        """Follow one step, and yield its leaks.

        Its words may name a piece that is shown at any point in it. In a step that scores or
        ends the game they may tell what was held, as long as nobody plays on while it is hidden.
        """
        settles = any(isinstance(event, Score | End) for event in events)
        texts = [text for event in events for text in _words(event) if text]
        hidden: dict[Piece, str] = {}
        known: set[Piece] = set()
        for event in events:
            event.apply(self.view)
            self._remember(event)
            if texts:
                known |= self._known[None]
                if settles and (words := _words(event)):
                    seen = known | self._in_sight_of(None)
                    self._told.update(self._leaks(words, self._hidden_from(None), seen))
                elif event is events[-1] or _words(event):
                    hidden |= self._hidden_from(None)
        if texts and not settles:
            yield from (
                leak for _, leak in self._leaks(texts, hidden, known | self._in_sight_of(None))
            )

    def read(self, prompt: Prompt) -> Iterator[str]:
        """A prompt is for one seat, and may name what that seat knows."""
        seat = prompt.seat
        if self._told and not prompt.automatic:
            told, self._told = self._told, {}
            secrets = self._hidden_from(None).keys() - self._known[None]
            yield from (leak for piece, leak in told.items() if piece in secrets)
        known = self._known[None] | self._known[seat] | self._in_sight_of(seat)
        texts = [prompt.text, prompt.why, *(way.preview for way in prompt.ways)]
        yield from (leak for _, leak in self._leaks(texts, self._hidden_from(seat), known))
        for spot in (spot for way in prompt.ways for spot in way.presses if spot.piece):
            place = self.view.places[spot.place or ""]
            if not place.shows(seat) and spot.piece not in place.shown.values():
                yield f"Seat {seat} is to press {spot.piece}, which is hidden in {spot.place}."

    def hear(self, words: str) -> None:
        """A player may call for any piece, as in a bid or a guess, and that tells nothing."""
        hidden = self._hidden_from(None)
        self._known[None].update(piece for piece in hidden if _has_word(words, piece))

    def _remember(self, event: Event) -> None:
        if isinstance(event, Lay) or (isinstance(event, Move) and event.source is None):
            for piece in event.pieces if self._told else ():  # It has been dealt afresh.
                self._told.pop(piece, None)
        if isinstance(event, Deal):
            self._told.clear()
            for known in self._known.values():
                known.clear()
        elif isinstance(event, Show):
            self._known[None].update(event.shown.values())
        elif isinstance(event, Move | Lay | Put):
            for audience, known in self._known.items():
                told = event.seen_by(audience, self.view.places)
                if told is not None and told.pieces == event.pieces:
                    known.update(event.pieces)
                    if audience is None:  # What everyone knows need not be noted for each.
                        return
                elif not isinstance(event, Move) or event.source is None:
                    known.difference_update(event.pieces)

    def _hidden_from(self, seat: Audience) -> dict[Piece, str]:
        places = self.view.places.values()
        return {piece: place.name for place in places if not place.shows(seat) for piece in place}

    def _in_sight_of(self, seat: Audience) -> set[Piece]:
        places = self.view.places.values()
        return {piece for place in places if place.shows(seat) for piece in place}

    def _leaks(
        self, texts: Iterable[str], hidden: dict[Piece, str], known: set[Piece]
    ) -> Iterator[tuple[Piece, str]]:
        for text in filter(None, texts):
            for piece, place in hidden.items():
                if piece in text and piece not in known and self._gives_away(text, piece):
                    advice = "Show the piece first, or say it only `to` those who may know."
                    yield piece, f"{text!r} names {piece}, which is hidden in {place}. {advice}"

    def _gives_away(self, text: str, piece: Piece) -> bool:
        """Fixed words, such as "the 2C leads", do not."""
        if not _names(text, piece):
            return False
        for phrase in sorted(phrases(self._game), key=len, reverse=True):
            if _names(phrase, piece):
                text = text.replace(phrase, " ")
        return _names(text, piece)


def _words(event: Event) -> list[str]:
    """A private word is the game's own way to tell a secret, so it is not among these."""
    if isinstance(event, Note | Badge) or (isinstance(event, Say) and event.to is None):
        return [event.text]
    if isinstance(event, Score):
        return [event.label, *event.reasons]
    if isinstance(event, Chapter):
        return [event.title]
    return list(event.tags.values()) if isinstance(event, Tag) else []


def _names(text: str, piece: Piece) -> bool:
    """A tile such as "3" or "A" turns up in any text by chance, so it counts only when drawn."""
    if f"{{{piece}}}" in text:
        return True
    telling = is_card(piece) or (len(piece) > 2 and not piece.isdigit() and piece[0] not in "@{")
    return telling and _has_word(text, piece)


def _has_word(text: str, word: str) -> bool:
    return word in text and re.search(rf"(?<!\w){re.escape(word)}(?!\w)", text) is not None
