"""What the games add up to."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from statistics import NormalDist, fmean, stdev
from typing import Generic, TypeVar

T = TypeVar("T", bound=Hashable)

#: With fewer rounds than this, no interval is given.
FEWEST_ROUNDS = 5


@dataclass(frozen=True, slots=True)
class Mark(Generic[T]):
    """What one game was worth to one entrant."""

    entrant: T
    round: int
    points: float
    #: Its share of the win, from 0 to 1.
    won: float = 0
    forfeit: bool = False


@dataclass(frozen=True)
class Row(Generic[T]):
    entrant: T
    #: From 1. Those whom nothing parts have the same.
    place: int
    games: int
    #: Over its rounds, each of which is the mean of its games there. The interval is the mean's.
    total: float
    mean: float
    low: float | None
    high: float | None
    wins: float
    forfeits: int


def penalised(marks: Sequence[Mark[T]]) -> list[Mark[T]]:
    """Each forfeit is worth no win, and the fewest points among these marks, so none can pay."""
    worst = min((mark.points for mark in marks), default=0)
    return [replace(mark, points=worst, won=0) if mark.forfeit else mark for mark in marks]


def standings(marks: Iterable[Mark[T]], *, by_total: bool = False) -> list[Row[T]]:
    """The best first: by mean or by total, then by fewer forfeits, then by the share of wins."""
    own = defaultdict[T, list[Mark[T]]](list)
    for mark in marks:
        own[mark.entrant].append(mark)

    def merit(row: Row[T]) -> tuple[float, ...]:
        points = row.total if by_total else row.mean
        return round(points, 9), -row.forfeits, round(row.wins / row.games, 9)

    rows = sorted(map(_row, own.values()), key=merit, reverse=True)
    places: dict[tuple[float, ...], int] = {}
    return [replace(row, place=places.setdefault(merit(row), n)) for n, row in enumerate(rows, 1)]


def interval(samples: Iterable[float]) -> tuple[float, float | None, float | None]:
    """The mean, and the ends of its 95% confidence interval by Student's t."""
    values = list(samples)
    if len(values) < FEWEST_ROUNDS:
        return fmean(values), None, None
    z, df = NormalDist().inv_cdf(0.975), len(values) - 1
    t = z + (z**3 + z) / (4 * df) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * df**2)
    t += (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / (384 * df**3)
    mean, reach = fmean(values), t * stdev(values) / len(values) ** 0.5
    return mean, mean - reach, mean + reach


def _row(marks: Sequence[Mark[T]]) -> Row[T]:
    by_round = defaultdict[int, list[float]](list)
    for mark in marks:
        by_round[mark.round].append(mark.points)
    rounds = [fmean(points) for points in by_round.values()]
    wins, forfeits = sum(mark.won for mark in marks), sum(mark.forfeit for mark in marks)
    return Row(marks[0].entrant, 0, len(marks), sum(rounds), *interval(rounds), wins, forfeits)
