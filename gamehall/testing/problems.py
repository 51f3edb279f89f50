"""What a check can find wrong with a game, and how to make it happen again."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from textwrap import indent

from gamehall.kit import Settings
from gamehall.testing.position import Move


class Kind(Enum):
    EXCEPTION = "The rules raise an exception"
    DROPPED = "A prompt, a pause or a script is never yielded"
    ENDLESS = "The game does not end"
    NO_ANSWER = "A prompt has no legal answer"
    REFUSED = "An offered answer is refused"
    ACCEPTED = "An answer that was not offered is accepted"
    CHANGED = "A refusal changed the table"
    DIVERGED = "A replay differs"
    LEAK = "A hidden piece is named in public text"
    MALFORMED = "The table says something that cannot be shown"
    ROBOT = "A robot fails to answer"
    SLOW = "An instant robot is slow"


class Fault(BaseException):
    """Ends a trial. It is no `Exception`, so that the rules on trial do not catch it."""

    def __init__(self, kind: Kind, detail: str) -> None:
        self.kind, self.detail = kind, detail


@dataclass(frozen=True)
class Problem:
    #: Past this, the seed alone has to do.
    MOST_MOVES_SHOWN = 500

    kind: Kind
    detail: str
    settings: Settings
    seed: int
    moves: Sequence[Move]

    def describe(self, target: str) -> str:
        """`target` is what `gamehall check` knows the game by."""
        moves = f"{list(self.moves[: self.MOST_MOVES_SHOWN])!r}"
        if (more := len(self.moves) - self.MOST_MOVES_SHOWN) > 0:
            moves += f" and {more} more"
        flags = "".join(f" --option {name}={value}" for name, value in self.settings.items())
        lines = [
            self.detail,
            f"settings: {dict(self.settings)!r}",
            f"seed: {self.seed}",
            f"moves: {moves}",
            f"again: gamehall check {target} --seed {self.seed}{flags}",
        ]
        return f"{self.kind.value}.\n" + indent("\n".join(lines), "  ")
