"""The expert's choices: instinct proposes, and trials in many possible worlds decide.

Work is counted in positions shown to a network, never in time, so a turn always gets the same
answer.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from gamehall.games.hearts.robots.expert import worlds
from gamehall.games.hearts.robots.expert.bits import NAMES, Array, as_flags
from gamehall.games.hearts.robots.expert.instinct import Instinct
from gamehall.games.hearts.robots.expert.network import Network, load
from gamehall.games.hearts.robots.expert.simulator import Deals, after_passing
from gamehall.games.hearts.robots.expert.stakes import Stakes
from gamehall.games.hearts.robots.memory import Memory
from gamehall.kit import Card, Turn

#: Positions looked at, at full effort.
CARD_WORK, PASS_WORK = 3000, 14_000
#: Cards played on by instinct before the judge is asked; this near the end, all of them are.
DEPTH, ENDGAME = 8, 20
#: Points that a trial must show, for each factor of e by which instinct disagrees.
TRUST = 0.1
#: Instinct's odds below which a card is not worth a trial.
UNTHINKABLE = 0.001
PASSES_TRIED = 10
#: With fewer worlds than this, trials would mislead, and instinct decides alone.
FEWEST_WORLDS = 16


@dataclass(frozen=True)
class Mind:
    instinct: Instinct
    reader: Network

    def choose_pass(self, turn: Turn, memory: Memory) -> list[Card]:
        stakes, rng = Stakes(turn), np.random.default_rng(turn.seed)
        rules, seat = worlds.rules_of(memory), turn.seat
        trials = PASS_WORK * turn.effort / (1 + DEPTH)
        count = max(FEWEST_WORLDS, int(trials / 4))
        dealt, shift = worlds.before_the_pass(memory, count, rng), np.full(count, memory.step)
        passed = self.instinct.passes(rules, dealt, shift, rng)
        passes, times = np.unique(passed[:, seat], axis=0, return_counts=True)

        def trial(candidates: Array, some: Array) -> Array:
            trying = passed[some]
            trying[:, seat] = passes[candidates]
            deals = after_passing(rules, dealt[some], trying, shift[some])
            return self.worth(deals, DEPTH, stakes)

        liked = np.argsort(-times, kind="stable")[:PASSES_TRIED]
        best = liked[0]
        if len(liked) > 1 and count > FEWEST_WORLDS:
            best = race(liked, times / count, trial, trials, count)
        return [NAMES[card] for card in np.flatnonzero(as_flags(passes[best]))]

    def choose_card(self, turn: Turn, memory: Memory) -> Card:
        evidence, stakes = worlds.evidence_of(memory), Stakes(turn)
        deal, rng = evidence.deals, np.random.default_rng(turn.seed)
        [odds] = self.instinct.play_odds(deal)
        choices = np.flatnonzero(as_flags(deal.choices) if stakes.high else odds > UNTHINKABLE)
        depth = deal.left if deal.left <= ENDGAME else DEPTH
        trials = CARD_WORK * turn.effort / (1 + min(depth, deal.left - deal.rules.seats))
        count = int(trials / 2)
        best = int(odds.argmax())
        if len(choices) > 1 and count >= FEWEST_WORLDS:
            possible = worlds.in_play(evidence, self.reader, count, rng)

            def trial(candidates: Array, some: Array) -> Array:
                deals = possible[some]
                return self.worth(deals.play(deals.card(candidates)), depth, stakes)

            best = race(choices, odds, trial, trials, count)
        # Always to play the lowest of equal cards would tell the others something.
        card = deal.any_equal(deal.card(np.array([best])), rng)
        return NAMES[int(card[0])]

    def worth(self, deals: Deals, depth: int, stakes: Stakes) -> Array:
        deals = self.instinct.play_on(deals, depth)
        return stakes.worth(deals, self.instinct.forecast(deals))


def race(
    candidates: Array,
    odds: Array,
    trial: Callable[[Array, Array], Array],
    trials: float,
    worlds: int,
) -> int:
    """The best candidate. All are tried in the same worlds, then the better ones in more."""
    prior, totals, used = TRUST * np.log(odds + UNTHINKABLE), np.zeros(len(odds)), 0
    heats = [len(candidates)]
    if len(candidates) > 3:
        heats.append(2 + len(candidates) // 6)
    for size in heats:
        candidates = candidates[:size]
        count = min(worlds - used, max(1, int(trials / len(heats) / size)))
        worth = trial(candidates.repeat(count), np.tile(np.arange(used, used + count), size))
        totals[candidates] += worth.reshape(size, count).sum(axis=1)
        used += count
        candidates = candidates[np.argsort(-(totals / used + prior)[candidates], kind="stable")]
    return int(candidates[0])


@cache
def trained() -> Mind:
    folder = Path(__file__).parent
    return Mind(Instinct.load(folder / "instinct.npz"), load(folder / "reader.npz", "reader"))
