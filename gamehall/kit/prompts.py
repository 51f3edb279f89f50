"""What a table asks of a seat, and which answers it takes.

Whatever else a prompt says, any `count` of its `pieces` and any of its `choices` is a legal
answer. The other fields widen that, or say how to ask it well, so a client may ignore them.
"""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, islice, permutations
from random import Random

from msgspec import Struct

from gamehall.kit.faces import spoken
from gamehall.kit.pieces import Piece, in_order
from gamehall.kit.places import Spot
from gamehall.kit.refusal import Refusal
from gamehall.kit.words import plain

#: The pieces picked, or the one choice made, number given or line written.
Answer = tuple[str, ...]


class Way(Struct, frozen=True, gc=False, omit_defaults=True):
    """A choice can be made by pressing these things on the table, and then any `button`."""

    choice: str
    presses: tuple[Spot, ...]
    button: str = ""
    #: Drawn on the last of the presses, such as what a box would score.
    preview: str = ""
    any_order: bool = False


class Number(Struct, frozen=True, gc=False):
    """The numbers that may be given, and names for some of them."""

    least: int
    most: int
    step: int
    named: dict[str, int]

    @property
    def values(self) -> range:
        return range(self.least, self.most + 1, self.step)


class Prompt(Struct, frozen=True, gc=False, omit_defaults=True):
    """Pick `count` of `pieces`, which lie in `place`, or make one of the `choices`."""

    seat: int
    text: str
    place: str | None = None
    pieces: tuple[Piece, ...] = ()
    #: Why the place's other pieces, or whatever else is not offered, may not be picked.
    why: str = ""
    count: int = 1
    choices: tuple[str, ...] = ()
    #: The seat that the pieces are passed to, if they are.
    to: int | None = None
    #: There is one choice and nothing to decide, so a client may make it without asking anyone.
    automatic: bool = False
    ways: tuple[Way, ...] = ()
    #: With a `most`, any number of the pieces from `least` to `most` may be picked.
    least: int = 0
    most: int | None = None
    #: The order in which the pieces are picked matters.
    ordered: bool = False
    number: Number | None = None
    #: Above zero, a line of up to this many characters may be written.
    writing: int = 0
    #: The words on the button that sends the pieces, the number or the line.
    button: str = ""
    #: Nobody else knows that this seat is asked.
    secret: bool = False

    @property
    def default(self) -> Answer:
        """The answer that takes no thought: the first `count` pieces, or the first choice."""
        return self.pieces[: self.count] if len(self.pieces) >= self.count else self.choices[:1]

    @property
    def is_a_choice(self) -> bool:
        """Whether more than one answer is listed."""
        return len(list(islice(self.answers(), 2))) > 1

    def answers(self) -> Iterator[Answer]:
        """Each different answer that is listed. Of numbers and lines, those are only a few."""
        arrange = permutations if self.ordered else combinations
        for size in self._sizes():
            seen = set()
            for picked in arrange(self.pieces if self.ordered else in_order(self.pieces), size):
                if picked not in seen:
                    seen.add(picked)
                    yield picked
        yield from zip(self.choices)

    def sample(self, random: Random) -> Sequence[str]:
        """One of the listed answers, without listing them all."""
        pieces = len(self.pieces) if len(self.pieces) >= self.count else 0
        if random.randrange(pieces + len(self.choices)) < len(self.choices):
            return [random.choice(self.choices)]
        size = self.count if self.most is None else random.choice(self._sizes())
        return random.sample(self.pieces, size)

    def check(self, answer: Sequence[str], held: Iterable[Piece] = ()) -> Answer:
        """The answer in a fixed form, so that its form tells nothing, or a refusal.

        `held` is what lies in the place, for a better reason.
        """
        if len(answer) == 1:
            if self.count == 1 and answer[0] in self.pieces:
                return (self.pieces[self.pieces.index(answer[0])],)  # Not a copy for each table.
            if answer[0] in self.choices:
                return (answer[0],)
        if self.number is not None:
            return (self._number(" ".join(answer), self.number),)
        if self.writing:
            return (self._line(" ".join(answer)),)
        if not self.pieces:
            why = f"{plain(self.why)}; " if self.why else ""
            raise Refusal(f"{why}choose one of: {_listed(self.choices)}", "illegal")
        return self._pieces(answer, held)

    def _sizes(self) -> range:
        if self.most is None:
            return range(self.count, self.count + 1)
        return range(self.least, self.most + 1)

    def _pieces(self, answer: Sequence[str], held: Iterable[Piece]) -> Answer:
        if len(answer) not in (sizes := self._sizes()):
            wanted = f"from {sizes[0]} to {sizes[-1]}" if len(sizes) > 1 else self.count
            raise Refusal(f"pick {wanted}, not {len(answer)}", "illegal")
        left, picked = list(self.pieces), []
        for piece in answer:
            if piece not in left:
                raise Refusal(self._objection(piece, held), "illegal")
            picked.append(left.pop(left.index(piece)))
        return tuple(picked if self.ordered else in_order(picked))

    def _objection(self, piece: Piece, held: Iterable[Piece]) -> str:
        name = plain(spoken(piece[:60]))
        if piece in self.pieces:
            return f"{name} is picked more often than it is there"
        if piece in held:
            return plain(self.why) or f"{name} may not be picked now"
        return f"{name} is not among the ones you can pick from"

    def _number(self, typed: str, number: Number) -> str:
        digits = typed.strip().replace(",", "")
        whole = digits.removeprefix("-").isdecimal() and len(digits) < 20
        if whole and int(digits) in number.values:
            return str(int(digits))
        wanted = f"give a number from {number.least} to {number.most}"
        if number.step > 1:
            wanted += f" in steps of {number.step}"
        if others := [choice for choice in self.choices if not choice.lstrip("-").isdecimal()]:
            wanted += f", or choose one of: {_listed(others)}"
        raise Refusal(wanted, "illegal")

    def _line(self, typed: str) -> str:
        """Braces are refused, or a player's words could draw a piece or pass for a name."""
        line = unicodedata.normalize("NFC", " ".join(typed.removeprefix("\ufeff").split()))
        if not 0 < len(line) <= self.writing:
            raise Refusal(f"write from 1 to {self.writing} characters, not {len(line)}", "illegal")
        if not line.isprintable() or "{" in line or "}" in line:
            raise Refusal("leave out braces, and characters that cannot be seen", "illegal")
        return line


def _listed(choices: Sequence[str], most: int = 40) -> str:
    more = f" and {len(choices) - most} more" if len(choices) > most else ""
    return plain(", ".join(choices[:most])) + more
