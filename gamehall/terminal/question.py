"""What the server has asked, and how a typed line answers it. Nothing is guessed."""

import re
from collections.abc import Sequence
from random import Random

from gamehall.kit import SUITS, Piece, Prompt, Refusal
from gamehall.kit.faces import spoken
from gamehall.kit.pieces import is_card
from gamehall.kit.words import plain

_SYMBOLS = str.maketrans("♣♦♥♠♧♢♡♤", "CDHSCDHS")
_NAMES = {"10": "T", "TEN": "T", "JACK": "J", "QUEEN": "Q", "KING": "K", "ACE": "A", "OF": ""}
_NAMES |= {name.upper(): letter for letter, name in SUITS.items()}
_NAME = re.compile("|".join(_NAMES))
_CARD = re.compile("[2-9TJQKA][CDHS]?")


class Question:
    def __init__(self, prompt: Prompt, names: Sequence[str]) -> None:
        self.prompt, self._names = prompt, names
        #: What can be typed by name or by its number in this list. A piece whose name is long is.
        self.options = list(prompt.choices[1:] if prompt.writing else prompt.choices)
        if prompt.number is not None:
            self.options = [each for each in self.options if not each.lstrip("-").isdecimal()]
        single = prompt.count == 1 and prompt.most is None
        if single and any(" " in self._name(piece) for piece in prompt.pieces):
            self.options[:0] = dict.fromkeys(prompt.pieces)

    @property
    def numbered(self) -> bool:
        """Whether the options are long enough to be worth numbering."""
        return sum(len(self._name(option)) > 16 for option in self.options) > 1

    def is_option(self, line: str) -> bool:
        return any(_words(line) == _words(self._name(option)) for option in self.options)

    def answer(self, line: str) -> Sequence[str]:
        """Whether the answer is legal is for the prompt to say."""
        prompt, typed = self.prompt, line.strip().lower()
        if not self.is_option(line):
            if typed == "any":
                return prompt.sample(Random())
            if prompt.writing:
                return [line]
            if not typed and len(prompt.pieces) + len(prompt.choices) == 1 and prompt.most is None:
                return prompt.default
            if prompt.most is not None and typed in ("none", "all"):
                return prompt.pieces if typed == "all" else ()
        if len(meant := self._options_like(typed)) == 1:
            return meant
        if prompt.number is not None:
            named = {name.lower(): value for name, value in prompt.number.named.items()}
            return [str(named.get(typed, typed))]
        if prompt.pieces and not set(prompt.pieces) <= set(self.options):
            return self._cards(line) if all(map(is_card, prompt.pieces)) else self._pieces(line)
        listed = ", ".join(map(self._name, (meant or self.options)[:30]))
        ending = "…" if len(meant or self.options) > 30 else "."
        why = f"{plain(prompt.why, self._names)}. " if prompt.why and not meant else ""
        raise Refusal(f"{why}Choose one of: {listed}{ending}")

    def _name(self, option: str) -> str:
        return " ".join(plain(spoken(option), self._names).split())

    def _options_like(self, typed: str) -> list[str]:
        """By number, by whole name, by first letters, or by some of its words."""
        if re.fullmatch(r"#\d{1,4}", typed) and 0 < int(typed[1:]) <= len(self.options):
            return [self.options[int(typed[1:]) - 1]]
        names = {option: _words(self._name(option)) for option in self.options}
        words = _words(typed)
        exact = [option for option, name in names.items() if name == words or option == typed]
        if exact or not words or ("".join(words).isdecimal() and self.prompt.pieces):
            return exact
        if "".join(words).isdecimal() and self.prompt.number is not None:
            return []
        start = " ".join(words) + " " * words[-1][-1].isdecimal()
        begun = [option for option, name in names.items() if f"{' '.join(name)} ".startswith(start)]
        if begun or self.prompt.pieces:
            return begun
        return [option for option, name in names.items() if set(words) <= set(name)]

    def _cards(self, line: str) -> list[Piece]:
        letters = _NAME.sub(lambda name: _NAMES[name[0]], line.upper().translate(_SYMBOLS))
        letters = re.sub(r"[\W_]", "", letters)
        cards = _CARD.findall(letters)
        if not cards or "".join(cards) != letters:
            example = " ".join(self.prompt.default).lower().replace("t", "10")
            raise Refusal(f"Type a rank and a suit, as in {example}, or type help.")
        return [self._whole(card) for card in cards]

    def _whole(self, card: str) -> Piece:
        """A rank is enough where only one card of it may be picked."""
        fitting = sorted({each for each in self.prompt.pieces if each.startswith(card)})
        if len(card) == 1 and len(fitting) != 1:
            raise Refusal(f"Add the suit to {card.replace('T', '10')}: c, d, h or s.")
        return fitting[0] if fitting else card

    def _pieces(self, line: str) -> list[Piece]:
        """Names one after another, with or without spaces: "5 5 3", "553", "b2", "apple river"."""
        known = {"".join(_words(self._name(p))) or p: p for p in self.prompt.pieces}
        letters = "".join(_words(line)) or line.strip()
        found = re.findall("|".join(map(re.escape, sorted(known, key=len, reverse=True))), letters)
        if not found or "".join(found) != letters:
            example = " ".join(" ".join(_words(self._name(p))) for p in self.prompt.default)
            raise Refusal(f"Type what you pick, as in {example}, or type help.")
        return [known[name] for name in found]


def _words(text: str) -> list[str]:
    """With cards spelt one way, and an "x" between numbers as no more than a dash."""
    text = re.sub(r"(?<=\d)x(?=\d)", " ", text.translate(_SYMBOLS).lower())
    return [re.sub(r"^10(?=[cdhs]$)", "t", word) for word in re.findall(r"[^\W_]+", text)]
