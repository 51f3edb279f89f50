"""Which games are played, by whom, and what came of them."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import Literal

from msgspec import json, structs

from gamehall.arena.entrants import Entrant
from gamehall.contest.drawing import Meetings
from gamehall.kit import Chance, Result, Turn
from gamehall.kit.events import Deal
from gamehall.kit.match import Maker, Match, Step
from gamehall.kit.options import Value

Fault = Literal["illegal move", "crash", "time-out", "left", "absent"]

_MOVES = json.Decoder(tuple[int | None, tuple[str, ...]])


@dataclass(frozen=True)
class Terms:
    """What holds for every game."""

    game: str
    settings: Mapping[str, Value]
    plugin_folders: Sequence[Path] = ()
    seconds_a_move: float = 10
    #: The memory that an entrant's file may use, and whether it is kept from files and TCP.
    gigabytes: float = 4
    confined: bool = False


@dataclass(frozen=True)
class Fixture:
    """One game. In duplicate play, those of a `round` have the same seed, so the same deals."""

    number: int
    round: int
    seed: bytes
    seats: tuple[Entrant, ...]


@dataclass(frozen=True)
class Forfeit:
    seat: int
    fault: Fault
    detail: str
    traceback: str = ""
    #: How many steps had been made.
    step: int = 0


@dataclass
class Outcome:
    """A game, as far as it has gone. A stand-in plays on for an entrant that forfeits."""

    fixture: Fixture
    result: Result | None = None
    #: At most one for each entrant.
    forfeits: list[Forfeit] = field(default_factory=list)
    deals: int = 0
    #: Each answer's seat, and the seconds it took.
    times: list[tuple[int, float]] = field(default_factory=list)
    #: The id by which remote entrants know the game.
    match: str | None = None
    _steps: int = 0
    _answers: Counter[int | None] = field(default_factory=Counter)
    #: Each step's seat and answer, as lines of JSON. That is small enough to keep for every game.
    _moves: bytearray = field(default_factory=bytearray)

    @property
    def names(self) -> list[str]:
        return [entrant.name for entrant in self.fixture.seats]

    def forfeit_of(self, seat: int) -> Forfeit | None:
        """That of the entrant who sits there, in whichever of its seats it was made."""
        seats = self.fixture.seats
        for forfeit in self.forfeits:
            if seats[forfeit.seat] == seats[seat]:
                return forfeit
        return None

    def forfeit(self, seat: int, fault: Fault, detail: str, traceback: str = "") -> None:
        if self.forfeit_of(seat) is None:
            self.forfeits.append(Forfeit(seat, fault, detail, traceback, self._steps))

    def turn(self, match: Match, seat: int) -> Turn:
        """A robot's turn, whose seed does not depend on who else has answered yet."""
        digest = sha256(b"%s %d %d" % (self.fixture.seed, seat, self._answers[seat])).digest()
        return structs.replace(match.turn(seat), seed=int.from_bytes(digest[:7]))

    def note(self, step: Step) -> None:
        self._steps += 1
        self._answers[step.seat] += 1
        self.deals += sum(type(event) is Deal for event in step.events)
        self._moves += json.encode((step.seat, list(step.answer))) + b"\n"

    def steps(self, match: Match) -> Iterator[Step]:
        """Take its steps again, in a new match."""
        for seat, answer in _MOVES.decode_lines(bytes(self._moves)):
            if seat is None:
                yield match.resume()
            else:
                forfeit = self.forfeit_of(seat)
                by: Maker = "standin" if forfeit and match.steps >= forfeit.step else "owner"
                yield structs.replace(match.answer(seat, answer), by=by)


def games_a_round(entrants: int, seats: int) -> int:
    """Entrants that repeat evenly round one table have fewer rotations than it has seats."""
    return entrants if entrants < seats and not seats % entrants else -(-entrants // seats) * seats


def draw_up(
    entrants: Sequence[Entrant], seats: int, rounds: int, seed: int, duplicate: bool = True
) -> Iterator[Fixture]:
    """In each round, every entrant plays from every seat. In `duplicate`, all on the same deals."""
    numbers, meetings = count(1), Meetings[Entrant]()
    for round_ in range(rounds):
        if len(entrants) > seats:
            chance = Chance(sha256(b"draw %d %d" % (seed, round_)).digest())
            tables = [
                _filled(table, entrants, chance) for table in meetings.draw(entrants, seats, chance)
            ]
            for table in tables:
                meetings.note(table)
        else:
            tables = [tuple(entrants[(round_ + seat) % len(entrants)] for seat in range(seats))]
        for table in tables:
            for turned in dict.fromkeys(table[n:] + table[:n] for n in range(seats)):
                number = next(numbers)
                deal = b"deal %d %d" % (seed, round_) if duplicate else b"%d %d" % (seed, number)
                yield Fixture(number, round_, sha256(deal).digest(), turned)


def _filled(
    table: Sequence[Entrant | None], entrants: Sequence[Entrant], chance: Chance
) -> tuple[Entrant, ...]:
    """Entrants from other tables make up a short one, and so play twice in that round."""
    spare = chance.shuffled(e for e in entrants if e not in table) if None in table else []
    return tuple(entrant or spare.pop() for entrant in table)
