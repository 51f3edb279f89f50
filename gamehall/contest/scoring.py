"""What a game was worth to those who played it. More is better, whatever the game."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, Self, TypeVar

from gamehall.kit import Result

T = TypeVar("T", bound=Hashable)


@dataclass(frozen=True)
class Scale:
    """How a game's totals are read. A game does not say, but its results show it."""

    #: -1 where points are bad to have.
    sign: int
    #: Where nobody ever scores, a win counts as a point.
    keeps_score: bool

    @classmethod
    def of(cls, results: Sequence[Result]) -> Self:
        lead = sum(r.totals[seat] - fmean(r.totals) for r in results for seat in r.winners)
        return cls(-1 if lead < -1e-9 else 1, any(any(result.totals) for result in results))

    def points(self, result: Result, deals: int = 1) -> list[float]:
        """By seat, and for one of that many deals."""
        if not self.keeps_score:
            return [float(seat in result.winners) for seat in range(len(result.totals))]
        return [self.sign * total / max(1, deals) for total in result.totals]


def margins(holders: Sequence[T], points: Sequence[float]) -> dict[T, float]:
    """By how much each holder's points beat the mean of everyone else's.

    The holders may be a table's seats, or all who held the same cards at different tables. One who
    is listed twice has the mean of both, and one with nobody to be compared with is left out.
    """
    own = defaultdict[T, list[float]](list)
    for holder, each in zip(holders, points, strict=True):
        own[holder].append(each)
    total = sum(points)
    return {
        holder: fmean(its) - (total - sum(its)) / (len(points) - len(its))
        for holder, its in own.items()
        if len(its) < len(points)
    }


def percentages(merits: Sequence[Any]) -> list[float]:
    """What percentage of the others each one beats, with a tie as half. Alone, one has 50."""
    order, others = sorted(merits), len(merits) - 1
    return [
        50 * (bisect_left(order, each) + bisect_right(order, each) - 1) / others if others else 50
        for each in merits
    ]
