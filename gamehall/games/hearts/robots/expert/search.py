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
from gamehall.games.hearts.rules import MOON
from gamehall.kit import Card, Turn

#: The most positions that are looked at for one candidate, at full effort.
CARD_WORK, PASS_WORK = 1500, 3500
#: Cards played on by instinct before the judge is asked; this near the end, all of them are.
DEPTH, ENDGAME = 8, 20
#: Points that a trial must show, for each factor of e by which instinct disagrees.
TRUST = 0.1
#: Instinct's odds below which a card is not worth a trial.
UNTHINKABLE = 0.001
#: The most passes that are tried, and how likely each must be, beside instinct's favourite.
PASSES_TRIED, RIVALLING = 6, 0.1
#: The share of the worlds in which all candidates are tried, and the most that are tried in all.
FIRST_HEAT, FINALISTS = 0.25, 3
#: A candidate drops out if it trails the leader by this many standard errors.
CLEAR = 1
#: With fewer worlds than this, trials would mislead, and instinct decides alone.
FEWEST_WORLDS = 16

#: From candidates, and the number of a world for each, to what each is worth there.
Trial = Callable[[Array, Array], Array]


@dataclass(frozen=True)
class Mind:
    instinct: Instinct
    reader: Network

    def choose_pass(self, turn: Turn, memory: Memory) -> list[Card]:
        stakes, rng = Stakes(turn), np.random.default_rng(turn.seed)
        rules, seat = worlds.rules_of(memory), turn.seat
        count = max(FEWEST_WORLDS, int(PASS_WORK * turn.effort / (1 + DEPTH)))
        dealt, shift = worlds.before_the_pass(memory, count, rng), np.full(count, memory.step)
        passed = self.instinct.passes(rules, dealt, shift, rng)
        passes, times = np.unique(passed[:, seat], axis=0, return_counts=True)

        def trial(candidates: Array, some: Array) -> Array:
            trying = passed[some]
            trying[:, seat] = passes[candidates]
            deals = after_passing(rules, dealt[some], trying, shift[some])
            return self.worth(deals, DEPTH, stakes)

        liked = np.argsort(-times, kind="stable")[:PASSES_TRIED]
        best, liked = liked[0], liked[times[liked] >= RIVALLING * times.max()]
        if len(liked) > 1 and count > FEWEST_WORLDS:
            best = race(liked, times / count, trial, count)
        return [NAMES[card] for card in np.flatnonzero(as_flags(passes[best]))]

    def choose_card(self, turn: Turn, memory: Memory) -> Card:
        evidence, stakes = worlds.evidence_of(memory), Stakes(turn)
        deal, rng = evidence.deals, np.random.default_rng(turn.seed)
        [odds] = self.instinct.play_odds(deal)
        choices = np.flatnonzero(as_flags(deal.choices) if stakes.high else odds > UNTHINKABLE)
        depth = deal.left if deal.left <= ENDGAME else DEPTH
        count = int(CARD_WORK * turn.effort / (1 + min(depth, deal.left - deal.rules.seats)))
        best = int(odds.argmax())
        if len(choices) > 1 and count >= FEWEST_WORLDS and _repays_trials(deal):
            possible = worlds.in_play(evidence, self.reader, count, rng)

            def trial(candidates: Array, some: Array) -> Array:
                deals = possible[some]
                return self.worth(deals.play(deals.card(candidates)), depth, stakes)

            best = race(choices, odds, trial, count)
        # Always to play the lowest of equal cards would tell the others something.
        card = deal.any_equal(deal.card(np.array([best])), rng)
        return NAMES[int(card[0])]

    def worth(self, deals: Deals, depth: int, stakes: Stakes) -> Array:
        deals = self.instinct.play_on(deals, depth)
        return stakes.worth(deals, self.instinct.forecast(deals))


def _repays_trials(deal: Deals) -> bool:
    """They hardly better instinct in a harmless first trick, or once every point is taken."""
    rules = deal.rules
    if deal.played < rules.seats:
        return rules.first_trick_points
    return bool(deal.points.sum() < MOON or deal.jacks.sum() < rules.jack)


def race(candidates: Array, odds: Array, trial: Trial, worlds: int) -> int:
    """The best candidate. All are tried in a few worlds, and in the rest only if it is close."""

    def tried(some: Array) -> Array:
        worth = trial(candidates.repeat(len(some)), np.tile(some, len(candidates)))
        prior = TRUST * np.log(odds[candidates] + UNTHINKABLE)
        merits: Array = worth.reshape(len(candidates), -1) + prior[:, None]
        return merits

    first = max(FEWEST_WORLDS, int(FIRST_HEAT * worlds))
    merits = tried(np.arange(first))
    order = np.argsort(-merits.mean(axis=1), kind="stable")
    behind = merits[order[0]] - merits[order]
    close = behind.mean(axis=1) < CLEAR * behind.std(axis=1) / first**0.5
    finalists = np.r_[order[0], order[close]][:FINALISTS]
    candidates, merits = candidates[finalists], merits[finalists]
    if len(candidates) > 1 and worlds > first:
        merits = np.hstack([merits, tried(np.arange(first, worlds))])
    return int(candidates[merits.mean(axis=1).argmax()])


@cache
def trained() -> Mind:
    folder = Path(__file__).parent
    return Mind(Instinct.load(folder / "instinct.npz"), load(folder / "reader.npz", "reader"))
