"""Lessons drawn from deals that the networks play among themselves.

Every choice at every turn is valued by the judge, which sees all hands. The choice that was made
is then corrected by what came of it, so the judge lowers the noise without having the last word.
"""

from collections import defaultdict

import numpy as np

from gamehall.games.hearts.robots.expert import features
from gamehall.games.hearts.robots.expert.bits import ALONE, Array, as_flags
from gamehall.games.hearts.robots.expert.instinct import UNIT, Instinct, draw, margins, softmax
from gamehall.games.hearts.robots.expert.simulator import Deals, Rules, after_passing

#: For each network, batches of the arrays that its loss takes.
Lessons = dict[str, list[tuple[Array, ...]]]

DEALS = 1024
TRACE = 0.9
CURIOSITY = 4
PASSES_COMPARED = 8


def lessons(instinct: Instinct, rng: np.random.Generator) -> Lessons:
    """One round of play: mostly the usual game, and some of a variant."""
    learnt: Lessons = defaultdict(list)
    usual = Rules(4, False, *map(bool, rng.random(2) < 0.2))
    for rules, count in ((usual, DEALS * 3 // 4), (variant(rng), DEALS // 4)):
        dealt, shift = shuffled(rules, count, rng)
        passed = instinct.passes(rules, dealt, shift, rng)
        some = np.flatnonzero(shift)[: count // 4]
        _compare_passes(instinct, rules, dealt[some], passed[some], shift[some], rng, learnt)
        _play(instinct, after_passing(rules, dealt, passed, shift), rng, learnt)
    return learnt


def variant(rng: np.random.Generator) -> Rules:
    """Any game but four seats without the jack."""
    seats = int(rng.integers(3, 6))
    jack, first_trick_points, queen_breaks_hearts = map(bool, rng.random(3) < 0.3)
    return Rules(seats, jack or seats == 4, first_trick_points, queen_breaks_hearts)


def shuffled(rules: Rules, count: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """Fresh hands, and how far to the left each deal passes."""
    packs = rng.permuted(np.tile(rules.pack, (count, 1)), axis=1)
    shifts = [0, 1, 2, 3] if rules.seats == 4 else [0, 1, rules.seats - 1]
    return ALONE[packs.reshape(count, rules.seats, -1)].sum(axis=2), rng.choice(shifts, count)


def _compare_passes(
    instinct: Instinct,
    rules: Rules,
    dealt: Array,
    passed: Array,
    shift: Array,
    rng: np.random.Generator,
    learnt: Lessons,
) -> None:
    """Try several passes from the first seat, all else being equal."""
    dealt, passed, shift = (a.repeat(PASSES_COMPARED, axis=0) for a in (dealt, passed, shift))
    rows, chosen, picks = np.arange(len(dealt)), np.zeros_like(dealt[:, 0]), []
    for _ in range(3):
        kept = dealt[:, 0] ^ chosen
        seen = features.to_pass(rules, kept, chosen, shift)
        odds = softmax(instinct.passer(seen), as_flags(kept))
        card = draw(odds, rng)
        picks.append((seen, as_flags(kept), card, odds[rows, card]))
        chosen |= ALONE[card]
    passed[:, 0] = chosen
    worth = margins(instinct.forecast(after_passing(rules, dealt, passed, shift)))[:, 0]
    gain = -margins(worth.reshape(-1, PASSES_COMPARED)).ravel()
    for seen, allowed, card, chance in picks:
        gains = np.zeros(allowed.shape, np.float32)
        gains[rows, card] = gain / np.maximum(chance, 0.01)
        learnt["passer"].append((seen, allowed, gains))


def _play(instinct: Instinct, deals: Deals, rng: np.random.Generator, learnt: Lessons) -> None:
    seats, rows, turns = deals.rules.seats, deals.rows, []
    while deals.left > seats:
        seen, allowed = features.to_play(deals), as_flags(deals.choices)
        odds = softmax(instinct.player(seen), allowed)
        made = draw(odds, rng)
        # Unlikely choices are valued only now and then, and weigh more when they are.
        tried = rng.random(odds.shape, np.float32) < CURIOSITY * odds
        tried[rows, made] = True
        row, choice = np.nonzero(tried)
        chance = odds[row, choice]
        often = (1 - (1 - chance) * (1 - CURIOSITY * chance).clip(0)).clip(1e-3)
        branches = deals[row]
        branches = branches.play(branches.card(choice))
        forecasts = instinct.forecast(branches)
        weights, starts = (chance / often)[:, None], row.searchsorted(rows)
        expected = np.add.reduceat(forecasts * weights, starts) / np.add.reduceat(weights, starts)
        gains = np.zeros(allowed.shape, np.float32)
        gain = margins(forecasts - expected[row])[branches.rows, deals.turn[row]]
        gains[row, choice] = gain / often
        branch = (52 * row + choice).searchsorted(52 * rows + made)
        turns.append((deals, seen, allowed, gains, made, odds, expected, forecasts[branch]))
        deals = branches[branch]

    outcome = instinct.forecast(deals)
    for deals, seen, allowed, gains, made, odds, expected, forecast in reversed(turns):
        surprise = TRACE * (outcome - forecast)
        outcome = expected + surprise
        gains[rows, made] += margins(surprise)[rows, deals.turn] / odds[rows, made].clip(0.01)
        free = allowed.sum(axis=1) > 1
        learnt["player"].append((seen[free], allowed[free], gains[free]))

        # Neighbouring positions teach the judge much the same, so it is spared some.
        some = np.flatnonzero(rng.random(len(rows)) < (1 if deals.played == 0 else 0.6))
        order = (deals.turn[:, None] + np.arange(seats)) % seats
        to_come = np.zeros((len(rows), features.MOST_SEATS), np.float32)
        to_come[:, :seats] = (outcome - deals.scores())[rows[:, None], order] / UNIT
        learnt["judge"].append((features.to_judge(deals[some]), to_come[some]))
