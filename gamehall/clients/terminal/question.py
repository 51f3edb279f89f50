"""What the server has asked, and how a typed line answers it."""

import random
import re
from dataclasses import dataclass, field

from gamehall.kit import SUITS, Refusal

_SYMBOLS = str.maketrans("♣♦♥♠♧♢♡♤", "CDHSCDHS")
_NAMES = {"10": "T", "TEN": "T", "JACK": "J", "QUEEN": "Q", "KING": "K", "ACE": "A", "OF": ""}
_NAMES |= {name.upper(): letter for letter, name in SUITS.items()}
_NAME = re.compile("|".join(_NAMES))
_CARD = re.compile("[2-9TJQKA][CDHS]?")


@dataclass
class Question:
    """Pick `count` of `cards`, or make one of the `choices`."""

    text: str
    cards: list[str] = field(default_factory=list)
    count: int = 1
    choices: list[str] = field(default_factory=list)

    def answer(self, line: str) -> str:
        """The body to send. Whether the cards may be played is for the server to say."""
        typed = " ".join(line.lower().split())
        if typed == "any" or (not typed and len(self.cards) + len(self.choices) == 1):
            if self.cards:
                return "2" + "".join(random.sample(self.cards, self.count))
            return "7" + random.choice(self.choices)
        meant = [choice for choice in self.choices if choice.lower() == typed]
        meant = meant or [choice for choice in self.choices if choice.lower().startswith(typed)]
        if typed and len(meant) == 1:
            return f"7{meant[0]}"
        if not self.cards:
            raise Refusal(f"Choose one of: {', '.join(self.choices)}.")
        letters = _NAME.sub(lambda name: _NAMES[name[0]], line.upper().translate(_SYMBOLS))
        letters = re.sub(r"[\W_]", "", letters)
        cards = _CARD.findall(letters)
        if not cards or "".join(cards) != letters:
            example = " ".join(self.cards[: self.count]).lower().replace("t", "10")
            raise Refusal(f"Type a rank and a suit, as in {example}, or type help.")
        return "2" + "".join(map(self._whole, cards))

    def _whole(self, card: str) -> str:
        """A rank is enough where only one card of it may be picked."""
        fitting = [each for each in self.cards if each.startswith(card)]
        if len(card) == 1 and len(fitting) != 1:
            raise Refusal(f"Add the suit to {card.replace('T', '10')}: c, d, h or s.")
        return fitting[0] if fitting else card
