"""What the arena's games add up to."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from openskill.models import PlackettLuce, PlackettLuceRating

from gamehall.arena.fixtures import Forfeit, Outcome
from gamehall.contest import standings as contest
from gamehall.contest.scoring import Scale, margins
from gamehall.contest.standings import Mark


@dataclass(frozen=True)
class Standing:
    entrant: str
    games: int = 0
    #: Points a deal by which it did better than the others at its tables, and the 95% interval.
    margin: float | None = None
    margin_low: float | None = None
    margin_high: float | None = None
    win_rate: float = 0
    rating: float = 0
    rating_sigma: float = 0
    forfeits: int = 0
    mean_ms: float | None = None
    p99_ms: float | None = None
    #: From 1, or None if it did not load.
    place: int | None = None
    #: Why it did not load, or of its first forfeit.
    cause: str = ""


class Results:
    """`outcomes` are finished, and in the order of their fixtures."""

    def __init__(self, outcomes: Sequence[Outcome], unloaded: Mapping[str, Forfeit] = {}) -> None:
        self.outcomes, self.unloaded = outcomes, unloaded
        self._scale = Scale.of([each.result for each in outcomes if each.result])
        dealt = self._scale.keeps_score and any(each.deals for each in outcomes)
        #: What a margin is for one of.
        self.unit = "deal" if dealt else "game"
        #: By entrant, each of its games and what that was worth.
        self.games = defaultdict[str, list[tuple[Outcome, Mark[str]]]](list)
        marked = self._marked()
        marks = contest.penalised([mark for _, mark in marked])
        for (outcome, _), mark in zip(marked, marks, strict=True):
            self.games[mark.entrant].append((outcome, mark))
        ratings = self._ratings()
        #: The best first.
        self.rows = [self._row(row, ratings[row.entrant]) for row in contest.standings(marks)]
        self.rows += [
            Standing(name, cause=f"did not load: {why.detail}") for name, why in unloaded.items()
        ]

    def forfeits(self, name: str) -> list[tuple[Outcome, Forfeit]]:
        return [
            (outcome, forfeit)
            for outcome, _ in self.games[name]
            if (forfeit := outcome.forfeit_of(outcome.names.index(name)))
        ]

    def _points(self, outcome: Outcome) -> list[float]:
        assert outcome.result is not None
        return self._scale.points(outcome.result, outcome.deals)

    def _marked(self) -> list[tuple[Outcome, Mark[str]]]:
        """Entrants are compared with their table or, in a game for one, with the whole round."""
        compared = defaultdict[int, list[Outcome]](list)
        for outcome in self.outcomes:
            fixture = outcome.fixture
            compared[fixture.number if len(fixture.seats) > 1 else fixture.round].append(outcome)
        marked = []
        for outcomes in compared.values():
            names = [name for each in outcomes for name in each.names]
            margin = margins(names, [points for each in outcomes for points in self._points(each)])
            for outcome in outcomes:
                shares, forfeited = _shares(outcome), _forfeited(outcome)
                for name in dict.fromkeys(outcome.names):
                    points, forfeit = margin.get(name, 0), name in forfeited
                    if forfeit and not self._scale.keeps_score:
                        points = -1  # A loss, even if nobody has ever lost.
                    mark = Mark(name, outcome.fixture.round, points, shares.get(name, 0), forfeit)
                    marked.append((outcome, mark))
        return marked

    def _ratings(self) -> Mapping[str, PlackettLuceRating]:
        model = PlackettLuce(tau=0)
        ratings = defaultdict[str, PlackettLuceRating](model.rating)
        for outcome in self.outcomes:
            shares, forfeited = _shares(outcome), _forfeited(outcome)
            showing = {
                name: (False,) if name in forfeited else (True, name in shares, round(margin, 9))
                for name, margin in margins(outcome.names, self._points(outcome)).items()
            }
            if showing:
                ranks = [float(sum(b > a for b in showing.values())) for a in showing.values()]
                rated = model.rate([[ratings[name]] for name in showing], ranks=ranks)
                ratings.update((name, new) for name, [new] in zip(showing, rated, strict=True))
        return ratings

    def _row(self, row: contest.Row[str], rating: PlackettLuceRating) -> Standing:
        name = row.entrant
        times = [
            1000 * seconds
            for outcome, _ in self.games[name]
            for seat, seconds in outcome.times
            if outcome.fixture.seats[seat].name == name
        ]
        cause = next((f"{each.fault}: {each.detail}" for _, each in self.forfeits(name)), "")
        return Standing(
            name, row.games, row.mean, row.low, row.high, row.wins / row.games, rating.mu,
            rating.sigma, row.forfeits, fmean(times) if times else None,
            percentile(times, 99) if times else None, row.place, cause,
        )  # fmt: skip


def winning_seats(outcome: Outcome) -> list[int]:
    """A stand-in's win is nobody's, but an entrant whose opponents have all forfeited has won."""
    assert outcome.result is not None
    clean = [seat for seat in range(len(outcome.names)) if not outcome.forfeit_of(seat)]
    if outcome.forfeits and len({outcome.fixture.seats[seat] for seat in clean}) == 1:
        return clean
    return [seat for seat in outcome.result.winners if seat in clean]


def percentile(values: Sequence[float], percent: int) -> float:
    return sorted(values)[len(values) * percent // 100]


def _forfeited(outcome: Outcome) -> set[str]:
    return {outcome.names[forfeit.seat] for forfeit in outcome.forfeits}


def _shares(outcome: Outcome) -> dict[str, float]:
    """Of the win. It is no larger because another of the winners has forfeited."""
    assert outcome.result is not None
    names, forfeited = outcome.names, _forfeited(outcome)
    winners = {names[seat] for seat in outcome.result.winners}
    if forfeited and len(set(names) - forfeited) == 1:
        winners = set(names) - forfeited
    return dict.fromkeys(winners - forfeited, 1 / max(1, len(winners)))
