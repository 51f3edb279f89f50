"""Which games are played, by whom, and what came of them."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import Literal

from msgspec import structs

from gamehall.arena.entrants import Entrant
from gamehall.kit import Chance, Result, Turn
from gamehall.kit.events import Deal
from gamehall.kit.match import Match, Step
from gamehall.kit.options import Value

Fault = Literal["illegal move", "crash", "time-out", "left", "absent"]


@dataclass(frozen=True)
class Terms:
    """What holds for every game."""

    game: str
    settings: Mapping[str, Value]
    plugin_folders: Sequence[Path] = ()
    seconds_a_move: float = 10
    #: Whether outcomes keep their steps.
    record: bool = False


@dataclass(frozen=True)
class Fixture:
    """One game. Those of the same `round` have the same seed, so the same deals."""

    number: int
    round: int
    seed: bytes
    seats: tuple[Entrant, ...]


@dataclass(frozen=True)
class Forfeit:
    seat: int
    fault: Fault
    detail: str


@dataclass
class Outcome:
    """A game ends with a result or a forfeit."""

    fixture: Fixture
    result: Result | None = None
    forfeit: Forfeit | None = None
    deals: int = 0
    #: Each answer's seat, and the seconds it took.
    times: list[tuple[int, float]] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    _answers: Counter[int | None] = field(default_factory=Counter)

    def turn(self, match: Match, seat: int) -> Turn:
        """A robot's turn, whose seed does not depend on who else has answered yet."""
        digest = sha256(b"%s %d %d" % (self.fixture.seed, seat, self._answers[seat])).digest()
        return structs.replace(match.turn(seat), seed=int.from_bytes(digest[:7]))

    def note(self, step: Step, record: bool) -> None:
        self._answers[step.seat] += 1
        self.deals += sum(type(event) is Deal for event in step.events)
        if record:
            self.steps.append(step)


def draw_up(entrants: Sequence[Entrant], seats: int, rounds: int, seed: int) -> Iterator[Fixture]:
    """In each round, every entrant plays that round's deals from every seat."""
    numbers = count(1)
    for round_ in range(rounds):
        dealing = sha256(b"deal %d %d" % (seed, round_)).digest()
        order = list(entrants)
        if len(order) > seats:
            order = Chance(sha256(b"draw %d %d" % (seed, round_)).digest()).shuffled(order)
        for first in range(round_, round_ + len(order), seats):
            table = tuple(order[(first + seat) % len(order)] for seat in range(seats))
            for turned in dict.fromkeys(table[n:] + table[:n] for n in range(seats)):
                yield Fixture(next(numbers), round_, dealing, turned)
