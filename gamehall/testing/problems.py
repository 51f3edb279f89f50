"""What a check can find wrong with a game, and how to make it happen again."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from textwrap import indent

from gamehall.kit import IGame, Refusal, Settings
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
    SECRECY = "What a seat is told depends on something that it cannot see"
    LAYOUT = "The table will not fit a phone"
    DOUBTFUL = "This may not do what was meant"


#: These may be as the author intends, so they fail only a strict check.
WARNINGS = frozenset({Kind.SECRECY, Kind.LAYOUT, Kind.DOUBTFUL})


class Waivers:
    """A game's `waivers`: a kind, or a kind and words of the finding, each with its reason."""

    def __init__(self, game: IGame) -> None:
        self._reasons: Mapping[str, str] = getattr(game, "waivers", {})
        self._rules: dict[str, tuple[Kind, str]] = {}
        for waiver in self._reasons:
            name, _, words = waiver.partition(":")
            if (kind := Kind.__members__.get(name.strip().upper())) is None:
                kinds = ", ".join(Kind.__members__).lower()
                raise Refusal(f"cannot waive {name!r}; there are: {kinds}", "unknown")
            self._rules[waiver] = kind, words.strip()
        #: The waivers that have been needed, with their reasons.
        self.used: dict[str, str] = {}

    def excuse(self, kind: Kind, detail: str) -> bool:
        for waiver, (waived, words) in self._rules.items():
            if waived is kind and words in detail:
                self.used[waiver] = self._reasons[waiver]
                return True
        return False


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
        if self.kind in (Kind.LEAK, Kind.ENDLESS, *WARNINGS):
            lines.insert(1, f'if that is meant: waivers = {{"{self.kind.name.lower()}": "why"}}')
        title = f"Warning: {self.kind.value}" if self.kind in WARNINGS else self.kind.value
        return f"{title}.\n" + indent("\n".join(lines), "  ")
