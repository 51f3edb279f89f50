"""What a few games at random show about a game: what is worth having, and what a step costs."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from random import Random
from statistics import fmean
from typing import NamedTuple

from gamehall.kit.events import Deal
from gamehall.kit.interfaces import IGame, ITable, options_of
from gamehall.kit.options import settle
from gamehall.kit.prompts import Answer, Prompt
from gamehall.kit.searching.playing import Budget, Dice
from gamehall.kit.view import Result, View

#: The function calls that take about a second, which is how work is measured without a clock.
CALLS_A_SECOND = 5_500_000
#: What the search itself adds to each step, in calls.
OVERHEAD = 15
#: The most answers that are played on at random, in a game that is judged by its end.
FURTHEST = 300
POINTS, CHANCE = "points", "% chance of winning"


class Yardstick(NamedTuple):
    """How well a seat stands: its lead over its rivals, in the score or in a counter."""

    #: The name that each seat's counter shares, or POINTS for the score, or CHANCE for neither.
    unit: str = POINTS
    #: -1 where less is better.
    sign: int = 1
    #: What winning is worth, over and above any lead.
    prize: float = 0

    def amounts(self, view: View) -> Sequence[float]:
        seats = range(len(view.totals))
        if self.unit in (POINTS, CHANCE):
            return view.totals if self.unit == POINTS else [0] * len(seats)
        counters = (view.counters.get(f"{self.unit}.{seat}") for seat in seats)
        return [0 if counter is None else counter.value for counter in counters]

    def worth(self, view: View, seat: int, together: bool = False) -> float:
        team = next((team for team in view.teams if seat in team), (seat,))
        rivals = [] if together else [n for n in range(len(view.totals)) if n not in team]
        amounts = self.amounts(view)
        lead = amounts[seat] - sum(amounts[rival] for rival in rivals) / max(1, len(rivals))
        if view.result is None:
            return self.sign * lead
        return self.sign * lead + self.prize * _fortune(view.result, seat, rivals)


@dataclass
class Study:
    steps_a_second: float
    #: What it costs to lay out a new table, in steps.
    opening: float
    yardstick: Yardstick
    #: Answers to play on before a position is judged, unless the deal or the game ends first.
    horizon: int
    #: Whether the game is played in deals.
    by_deals: bool
    #: Everyone wins or loses together.
    together: bool
    #: Nothing is left to chance, nothing is hidden, and one seat moves at a time.
    open: bool
    #: Whether any prompt lists answers to choose between.
    has_choices: bool
    #: Where play at random hardly ever scores, a counter that foretells who will.
    omen: Yardstick | None

    def worth(self, view: View, seat: int) -> float:
        worth = self.yardstick.worth(view, seat, self.together)
        return worth + self.omen.worth(view, seat, self.together) if self.omen else worth


class _Sample(Dice):
    """Random games, and notes on them."""

    #: Games are played for about this long, or until there are this many.
    SECONDS, MOST_GAMES = 0.4, 40
    #: A slow machine must come to the same findings, and still leave a worker time to answer.
    MOST_SECONDS = 3
    #: The steps whose calls are counted, and the most in one game.
    COUNTED, LONGEST = 60, 2000

    def __init__(self, game: IGame, seats: int) -> None:
        super().__init__(Random(0))
        self._game, self._settings = game, settle(options_of(game), {"seats": seats})
        self.ends: list[View] = []
        self.answers = 0
        #: For the score and each seat's counters, how many steps changed them.
        self.changes: dict[str, int] = {}
        #: For each counter, 1 for each score that went to a seat that had more of it, or else -1.
        self.omens: dict[str, list[int]] = {}
        self.deals = self.has_choices = False
        self.open = True
        self._untouched = self.random.getstate()

    def play(self) -> None:
        budget = Budget(max(self.LONGEST, self.SECONDS * self.steps_a_second), self.MOST_SECONDS)
        for number in range(self.MOST_GAMES):
            table, player = self._table(self), Dice(Random(number))
            for _ in range(self.LONGEST):
                if table.view.result is not None or not budget.spend():
                    break
                self._watch(table, player)
            self.ends += [table.view] * (table.view.result is not None)
        self.open = self.open and self.random.getstate() == self._untouched

    @cached_property
    def steps_a_second(self) -> float:
        return CALLS_A_SECOND / (OVERHEAD + self._calls(self.COUNTED) / self.COUNTED)

    @property
    def opening(self) -> float:
        return self._calls(1) * self.steps_a_second / CALLS_A_SECOND

    def _calls(self, steps: int) -> int:
        calls, dice, before = 0, Dice(Random(0)), sys.getprofile()

        def count(frame: object, event: str, arg: object) -> None:
            nonlocal calls
            calls += event.endswith("call")

        table = self._table(dice)
        sys.setprofile(count)
        try:
            for _ in range(steps):
                table = table if table.view.result is None else self._table(dice)
                dice.step(table)
        finally:
            sys.setprofile(before)
        return calls

    def _table(self, dice: Dice) -> ITable:
        return self._game.table(self._settings, dice, self._game.version)

    def _watch(self, table: ITable, player: Dice) -> None:
        view, prompts = table.view, list(table.prompts.values())
        self.answers += bool(prompts)
        self.has_choices = self.has_choices or any(prompt.is_a_choice for prompt in prompts)
        before = {unit: Yardstick(unit).amounts(view) for unit in _units(view)}
        happened = player.step(table)
        self.deals = self.deals or any(type(event) is Deal for event in happened)
        hidden = any(event.seen_by(None, view.places) is not event for event in happened)
        self.open = self.open and len(prompts) < 2 and bool(happened) and not hidden
        for unit, amounts in before.items():
            self.changes[unit] = self.changes.get(unit, 0) + (
                amounts != Yardstick(unit).amounts(view)
            )
        gains = [now - was for now, was in zip(view.totals, before.pop(POINTS), strict=True)]
        if min(gains) < max(gains):
            for unit, amounts in before.items():
                lead = amounts[gains.index(max(gains))] - fmean(amounts)
                self.omens.setdefault(unit, []).append((lead > 0) - (lead < 0))


_studies: dict[tuple[int, int], tuple[IGame, Study]] = {}


def study(game: IGame, seats: int) -> Study:
    """It is made once in a process, under the game's default options."""
    if (id(game), seats) not in _studies:
        _studies[id(game), seats] = game, _study(game, seats)
    return _studies[id(game), seats][1]


def _study(game: IGame, seats: int) -> Study:
    sample = _Sample(game, seats)
    sample.play()
    yardstick = _yardstick(sample)
    gap = sample.answers / max(1, sample.changes.get(yardstick.unit, 0))
    steady = not sample.deals and sample.changes.get(yardstick.unit, 0) > 2 * len(sample.ends)
    together = any(view.result and view.result.shared for view in sample.ends)
    omen = _omen(sample) if gap > FURTHEST else None
    horizon = 0 if omen else max(4, round(1.5 * gap)) if steady else FURTHEST
    return Study(
        sample.steps_a_second, sample.opening, yardstick, horizon, sample.deals, together,
        sample.open, sample.has_choices, omen,
    )  # fmt: skip


def _yardstick(sample: _Sample) -> Yardstick:
    """The score if the game keeps one, or else the counter that best foretells who wins."""
    if not sample.ends:
        return Yardstick(prize=100)
    best, agreement = Yardstick(CHANCE, prize=50), 0.5
    for unit in (unit for unit, changes in sample.changes.items() if changes):
        leads, agreed = list[float](), list[float]()
        for view in sample.ends:
            assert view.result is not None
            amounts = Yardstick(unit).amounts(view)
            leads.append(max(amounts) - min(amounts) or max(map(abs, amounts)))
            ahead = [amounts[seat] - fmean(amounts) for seat in view.result.winners]
            agreed += [(lead > 0) - (lead < 0) for lead in ahead]
        found = fmean(agreed or [0])
        if unit == POINTS or abs(found) > agreement:
            best = Yardstick(unit, -1 if found < 0 else 1, max(1, fmean(leads) / 2))
            agreement = abs(found)
        if unit == POINTS:
            break
    return best


def _omen(sample: _Sample) -> Yardstick | None:
    for unit, signs in sample.omens.items():
        if len(signs) > 1 and abs(agreement := fmean(signs)) > 0.5:
            return Yardstick(unit, -1 if agreement < 0 else 1)
    return None


def _units(view: View) -> Iterator[str]:
    yield POINTS
    yield from (name[:-2] for name in view.counters if name.endswith(".0"))


def _fortune(result: Result, seat: int, rivals: Sequence[int]) -> float:
    """1 for a win, -1 for a loss, and 0 for a draw."""
    won = seat in result.winners
    if not rivals:
        return 1 if won else -1
    return 0 if all((rival in result.winners) == won for rival in rivals) else 1 if won else -1


def candidates(prompt: Prompt, random: Random, most: int = 64) -> list[Answer]:
    """Every listed answer in any order or, of too many, a sample that favours the choices."""
    listed = list(islice(prompt.answers(), most + 1))
    if len(listed) <= most:
        return random.sample(listed, len(listed))
    choices = [
        (choice,) for choice in random.sample(prompt.choices, min(most, len(prompt.choices)))
    ]
    others = (prompt.check(prompt.sample(random)) for _ in range(3 * most))
    return list(dict.fromkeys([*choices, *others]))[:most]
