"""What the networks think of a position, before any search."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from gamehall.games.hearts.robots.expert import features
from gamehall.games.hearts.robots.expert.bits import ALONE, COUNT, Array, as_flags
from gamehall.games.hearts.robots.expert.network import Network, load
from gamehall.games.hearts.robots.expert.simulator import Deals, Rules

#: The judge answers in units of this many points.
UNIT = 8
_NEVER = np.float32(1e9)


@dataclass(frozen=True)
class Instinct:
    """Three networks: one picks a card to pass, one a card to play, one foretells the score."""

    passer: Network
    player: Network
    judge: Network

    @classmethod
    def load(cls, file: Path) -> Self:
        return cls(load(file, "passer"), load(file, "player"), load(file, "judge"))

    def pass_odds(self, rules: Rules, kept: Array, chosen: Array, shift: Array) -> Array:
        """The chance of each card being the next one picked for the pass."""
        return softmax(self.passer(features.to_pass(rules, kept, chosen, shift)), as_flags(kept))

    def passes(self, rules: Rules, dealt: Array, shift: Array, rng: np.random.Generator) -> Array:
        """A pass from every hand of every deal; none where `shift` is nought."""
        hands, shifts = dealt.reshape(-1, 4), shift.repeat(dealt.shape[1])
        chosen = np.zeros_like(hands)
        for _ in range(3):
            chosen |= ALONE[draw(self.pass_odds(rules, hands ^ chosen, chosen, shifts), rng)]
        passed: Array = chosen.reshape(dealt.shape) * (shift > 0)[:, None, None]
        return passed

    def play_odds(self, deals: Deals) -> Array:
        """The chance of each of `deals.choices` being played."""
        return softmax(self.player(features.to_play(deals)), as_flags(deals.choices))

    def play_on(self, deals: Deals, cards: int) -> Deals:
        """The deals after so many more of the likeliest cards, or at their end."""
        for _ in range(min(cards, deals.left - deals.rules.seats)):
            allowed = as_flags(deals.choices)
            choice = allowed.argmax(axis=1)
            free = np.flatnonzero(np.einsum("du->d", COUNT.take(deals.choices)) > 1)
            if len(free):
                logits = self.player(features.to_play(deals).take(free, axis=0))
                choice[free] = (logits - _NEVER * ~allowed.take(free, axis=0)).argmax(axis=1)
            deals = deals.play(deals.card(choice))
        return deals.finished() if deals.left <= deals.rules.seats else deals

    def forecast(self, deals: Deals) -> Array:
        """The score that each seat can expect of the deal, if all play by instinct."""
        seats = deals.rules.seats
        if deals.left <= seats:
            return deals.finished().scores().astype(np.float32)
        to_come = self.judge(features.to_judge(deals))
        order = (np.arange(seats) - deals.turn[:, None]) % seats
        forecast: Array = deals.scores() + UNIT * to_come[deals.rows[:, None], order]
        return forecast


def margins(scores: Array) -> Array:
    """By how many points each seat does better than the table's mean."""
    margins: Array = scores.mean(axis=-1, keepdims=True) - scores
    return margins


def softmax(logits: Array, allowed: Array) -> Array:
    logits = np.where(allowed, logits, -np.inf)
    weights: Array = np.exp(logits - logits.max(axis=1, keepdims=True))
    weights /= weights.sum(axis=1, keepdims=True)
    return weights


def draw(odds: Array, rng: np.random.Generator) -> Array:
    """One column from each row, in proportion to its odds."""
    totals = odds.cumsum(axis=1)
    drawn: Array = (totals > rng.random((len(odds), 1)) * totals[:, -1:]).argmax(axis=1)
    return drawn
