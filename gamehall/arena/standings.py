"""What the games add up to."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import NormalDist, fmean, stdev

from openskill.models import PlackettLuce, PlackettLuceRating

from gamehall.arena.fixtures import Outcome

#: With fewer rounds than this, no interval is given.
FEWEST_ROUNDS = 5


@dataclass(frozen=True)
class Standing:
    entrant: str
    games: int
    #: Points a deal by which it did better than the others at its tables, and the 95% interval.
    margin: float | None
    margin_low: float | None
    margin_high: float | None
    win_rate: float
    rating: float
    rating_sigma: float
    forfeits: int
    mean_ms: float | None
    p99_ms: float | None


def standings(outcomes: Sequence[Outcome]) -> list[Standing]:
    """A row for each entrant, the best first. `outcomes` are in the order of their fixtures."""
    sign, scored = _sign_of_a_good_score(outcomes), keeps_score(outcomes)
    model = PlackettLuce(tau=0)
    ratings = defaultdict[str, PlackettLuceRating](model.rating)
    wins, forfeits = defaultdict[str, list[float]](list), defaultdict[str, int](int)
    times = defaultdict[str, list[float]](list)
    margins = defaultdict[str, dict[int, list[float]]](dict)

    for outcome in outcomes:
        seats = [entrant.name for entrant in outcome.fixture.seats]
        names = list(dict.fromkeys(seats))
        points = dict.fromkeys(names, 0.0)
        if outcome.result is not None:
            winners = {seats[seat] for seat in outcome.result.winners}
            totals = [sign * total / max(1, outcome.deals) for total in outcome.result.totals]
            if not scored:
                totals = [float(seat in outcome.result.winners) for seat in range(len(seats))]
            for name in names:
                points[name] = fmean(t for t, n in zip(totals, seats, strict=True) if n == name)
                if theirs := [t for t, n in zip(totals, seats, strict=True) if n != name]:
                    margin = points[name] - fmean(theirs)
                    margins[name].setdefault(outcome.fixture.round, []).append(margin)
        else:
            assert outcome.forfeit is not None
            forfeits[seats[outcome.forfeit.seat]] += 1
            winners = set(names) - {seats[outcome.forfeit.seat]}
        for name in names:
            wins[name].append(1 / len(winners) if name in winners else 0)
        for seat, seconds in outcome.times:
            times[seats[seat]].append(1000 * seconds)
        if len(names) > 1:
            showing = [(name in winners, points[name]) for name in names]
            ranks = [float(sum(other > own for other in showing)) for own in showing]
            rated = model.rate([[ratings[name]] for name in names], ranks=ranks)
            ratings.update((name, rating) for name, [rating] in zip(names, rated, strict=True))

    rows = [
        Standing(
            name,
            len(shares),
            *interval(fmean(round_) for round_ in margins[name].values()),
            fmean(shares),
            ratings[name].mu,
            ratings[name].sigma,
            forfeits[name],
            fmean(times[name]) if times[name] else None,
            percentile(times[name], 99) if times[name] else None,
        )
        for name, shares in wins.items()
    ]
    return sorted(rows, key=lambda row: (-row.win_rate, -row.rating))


def keeps_score(outcomes: Sequence[Outcome]) -> bool:
    """Where nobody ever scores, a win counts as a point."""
    return any(outcome.result and any(outcome.result.totals) for outcome in outcomes)


def interval(samples: Iterable[float]) -> tuple[float | None, float | None, float | None]:
    """The mean, and the ends of its 95% confidence interval by Student's t."""
    values = list(samples)
    if len(values) < FEWEST_ROUNDS:
        return (fmean(values) if values else None), None, None
    z, df = NormalDist().inv_cdf(0.975), len(values) - 1
    t = z + (z**3 + z) / (4 * df) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * df**2)
    t += (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / (384 * df**3)
    mean, reach = fmean(values), t * stdev(values) / len(values) ** 0.5
    return mean, mean - reach, mean + reach


def percentile(values: Sequence[float], percent: int) -> float:
    return sorted(values)[len(values) * percent // 100]


def _sign_of_a_good_score(outcomes: Sequence[Outcome]) -> int:
    """A game does not say whether points are good to have, but its winners show it."""
    results = [outcome.result for outcome in outcomes if outcome.result is not None]
    lead = sum(r.totals[seat] - fmean(r.totals) for r in results for seat in r.winners)
    return -1 if lead < 0 else 1
