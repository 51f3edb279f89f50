"""Follows a table by its events alone, and notices words that give away a hidden piece."""

import re
from collections.abc import Iterable

from gamehall.kit import IGame, Piece, Prompt, View
from gamehall.kit.events import Deal, Event, Lay, Move, Note, Say
from gamehall.kit.pieces import is_card
from gamehall.testing.problems import Fault, Kind
from gamehall.testing.source import phrases


class Onlooker:
    def __init__(self, game: IGame, seats: int) -> None:
        self._game = game
        self.view = View(totals=(0,) * seats)
        #: Pieces that everyone has seen or heard called, and that have not been dealt since.
        self._shown: set[Piece] = set()

    def watch(self, events: list[Event]) -> None:
        """Follow one step. Its words may name a piece that is shown at any point in it."""
        texts = [event.text for event in events if isinstance(event, Say | Note) and event.text]
        hidden: dict[Piece, str] = {}
        shown: set[Piece] = set()
        for event in events:
            event.apply(self.view)
            self._remember(event)
            if texts:
                shown |= self._shown
                if isinstance(event, Say | Note):
                    hidden |= self._hidden_from(None)
        if texts:
            hidden |= self._hidden_from(None)
            self._forbid(texts, hidden, shown | self._in_sight_of(None))

    def read(self, prompt: Prompt) -> None:
        """A prompt is for one seat, and may name what that seat sees."""
        known = self._shown | self._in_sight_of(prompt.seat)
        self._forbid([prompt.text, prompt.why], self._hidden_from(prompt.seat), known)

    def hear(self, choice: str) -> None:
        """A player may call for any piece, as in a bid or a guess, and that tells nothing."""
        hidden = self._hidden_from(None)
        self._shown.update(piece for piece in hidden if _has_word(choice, piece))

    def _remember(self, event: Event) -> None:
        if isinstance(event, Deal):
            self._shown.clear()
        elif isinstance(event, Move | Lay):
            if event.seen_by(None, self.view.places) is event:
                self._shown.update(event.pieces)
            elif isinstance(event, Lay) or event.source is None:
                self._shown.difference_update(event.pieces)

    def _hidden_from(self, seat: int | None) -> dict[Piece, str]:
        places = self.view.places.values()
        return {piece: place.name for place in places if not place.shows(seat) for piece in place}

    def _in_sight_of(self, seat: int | None) -> set[Piece]:
        return {
            piece for place in self.view.places.values() if place.shows(seat) for piece in place
        }

    def _forbid(self, texts: Iterable[str], hidden: dict[Piece, str], known: set[Piece]) -> None:
        for text in filter(None, texts):
            for piece, place in hidden.items():
                if piece in text and piece not in known and self._gives_away(text, piece):
                    raise Fault(
                        Kind.LEAK,
                        f"{text!r} names {piece}, which is hidden in {place}."
                        " To show a piece, move it to a public place.",
                    )

    def _gives_away(self, text: str, piece: Piece) -> bool:
        """Fixed words, such as "the 2C leads", do not."""
        if not _names(text, piece):
            return False
        for phrase in sorted(phrases(self._game), key=len, reverse=True):
            if _names(phrase, piece):
                text = text.replace(phrase, " ")
        return _names(text, piece)


def _names(text: str, piece: Piece) -> bool:
    """A tile such as "3" or "A" turns up in any text by chance, so it counts only when drawn."""
    if f"{{{piece}}}" in text:
        return True
    telling = is_card(piece) or (len(piece) > 2 and not piece.isdigit())
    return telling and _has_word(text, piece)


def _has_word(text: str, word: str) -> bool:
    return word in text and re.search(rf"(?<!\w){re.escape(word)}(?!\w)", text) is not None
