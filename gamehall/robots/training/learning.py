"""Proximal policy optimisation: makes the options that turned out well a little more likely."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from gamehall.kit.learned.features import Floats, Ints, Rows
from gamehall.kit.learned.network import Weights, consider, gradients
from gamehall.robots.training.tables import Decided, Trail

#: How much of a later surprise is put down to a decision, for each decision in between.
CREDIT = 0.8
#: How far one lesson may change an option's odds.
CLIP = 0.2
BATCH, PASSES = 512, 2
RATE, CURIOSITY = 2e-3, 0.03


@dataclass
class Learner:
    weights: Weights
    #: Adam's running means of each gradient and of its square.
    means: Weights = field(default_factory=dict)
    squares: Weights = field(default_factory=dict)
    steps: int = 0

    def learn(
        self,
        decided: Sequence[Decided],
        trails: Iterable[Trail],
        scale: float,
        left: float,
        rng: np.random.Generator,
    ) -> None:
        """`scale` is the size of a usual gain, and `left` the share of the time that is left."""
        rows = Rows(*map(np.concatenate, zip(*(each.rows for each in decided), strict=True)))
        chosen, odds, worth, outlook = (
            np.concatenate([getattr(each, name) for each in decided])
            for name in ("chosen", "odds", "worth", "outlook")
        )
        returns = _returns(trails, worth.tolist(), outlook.tolist(), scale)
        merit = returns - outlook
        merit /= merit.std() + 1e-6
        for _ in range(PASSES):
            for some in np.array_split(rng.permutation(len(odds)), 1 + len(odds) // BATCH):
                lesson = rows.only(some), chosen[some], odds[some], merit[some], returns[some]
                self._step(self._gradients(*lesson, CURIOSITY * (0.2 + left)), RATE * (0.05 + left))

    def _gradients(
        self, rows: Rows, chosen: Ints, was: Floats, merit: Floats, returns: Floats, curious: float
    ) -> Weights:
        opinion = consider(self.weights, rows)
        odds, taken = opinion.odds, rows.starts + chosen
        ratio = odds[taken] / was
        push = ratio * merit * np.where(merit > 0, ratio < 1 + CLIP, ratio > 1 - CLIP)
        surprise = -np.log(odds + 1e-9)
        entropy = np.repeat(np.add.reduceat(odds * surprise, rows.starts), rows.counts)
        out = np.zeros((len(odds), 2), np.float32)
        out[:, 0] = odds * (np.repeat(push, rows.counts) - curious * (surprise - entropy))
        out[taken, 0] -= push
        out[taken, 1] = 2 * (opinion.worths[taken] - returns)
        out /= len(taken)
        return gradients(self.weights, rows, opinion, out)

    def _step(self, found: Weights, rate: float) -> None:
        self.steps += 1
        rate *= (1 - 0.99**self.steps) ** 0.5 / (1 - 0.9**self.steps)
        for name, gradient in found.items():
            mean = self.means[name] = 0.9 * self.means.get(name, 0) + 0.1 * gradient
            square = self.squares[name] = 0.99 * self.squares.get(name, 0) + 0.01 * gradient**2
            square += 1e-14  # Or those of unused weights would dwindle to slow, subnormal numbers.
            mean += 1e-20
            self.weights[name] = self.weights[name] - rate * mean / np.sqrt(square)


def _returns(
    trails: Iterable[Trail], worth: list[float], outlook: list[float], scale: float
) -> Floats:
    """What each decision led to: the gain until the next, and what was then in prospect."""
    returns = [0.0] * len(worth)
    for trail in trails:
        prospect = 0.0
        for at in reversed(range(len(trail.decisions))):
            number = trail.decisions[at]
            returns[number] = (trail.standings[at + 1] - trail.standings[at]) / scale + prospect
            prospect = outlook[number] + CREDIT * (returns[number] - worth[number])
    return np.array(returns, np.float32)
