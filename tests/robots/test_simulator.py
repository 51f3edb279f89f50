import itertools

import numpy as np
import pytest

from gamehall.games.hearts import Hearts, rules
from gamehall.games.hearts.robots.expert.bits import NAMES, NUMBERS, as_flags, as_set
from gamehall.games.hearts.robots.expert.simulator import Rules, after_passing
from gamehall.kit.robots import at_random
from gamehall.testing import Position, hands

FLAGS = list(itertools.product([False, True], repeat=3))


def sets(groups):
    return np.array([as_set(NUMBERS[card] for card in group) for group in groups])


def names(cards):
    return {NAMES[card] for card in np.flatnonzero(as_flags(cards))}


def play_both(tables, options):
    """Play the tables at random, and the simulator beside them, all in one batch."""
    dealt = np.array([sets(t[f"hand.{s}"] for s in range(options.seats)) for t in tables])
    passed, shift = np.zeros_like(dealt), int(tables[0].prompt.count > 1)
    for row, table in enumerate(tables):
        for seat in range(options.seats * shift):
            table.play(cards := at_random(table.turn()))
            passed[row, seat] = sets([cards])
    deals = after_passing(options, dealt, passed, np.full(len(tables), shift))
    while deals.left:
        assert deals.turn.tolist() == [table.prompt.seat for table in tables]
        assert list(map(names, deals.legal)) == [set(table.prompt.pieces) for table in tables]
        assert not deals.hands[deals.voids].any()
        cards = [at_random(table.turn())[0] for table in tables]
        for table, card in zip(tables, cards, strict=True):
            table.play(card)
        deals = deals.play(np.array([NUMBERS[card] for card in cards]))
    assert deals.scores().tolist() == [list(table.result.totals) for table in tables]
    return deals


@pytest.mark.parametrize("seats", [3, 4, 5])
@pytest.mark.parametrize("flags", FLAGS)
def test_the_simulator_plays_as_the_real_rules_do(seats, flags):
    options = Rules(seats, *flags)
    first = 10 * FLAGS.index(flags)
    tables = [Position(Hearts, {**vars(options), "deals": 1}, seed=first + n) for n in range(10)]
    play_both(tables, options)


@pytest.mark.parametrize("flags", FLAGS)
def test_the_simulator_agrees_on_freak_hands_and_moons(flags):
    hearts, clubs = (" ".join(c for c in rules.DECKS[4] if c[1] == suit) for suit in "HC")
    freaks = [hearts, hearts[3:] + " QS", hearts[3:] + " JD", hearts[3:] + " AC", clubs]
    options = Rules(4, *flags)
    settings = {**vars(options), "deals": 1, "passing": "none"}
    tables = [Position(Hearts, settings, stacked=[hands("", f, "", "")]) for f in freaks]
    assert play_both(tables, options).points[-1].tolist() == [0, 26, 0, 0]


def test_equal_cards_are_one_choice_but_the_queen_has_no_equal():
    held = ["2C 3C 4C 6C TS JS QS KS AS", "5C 2S", "7C 3S", "8C 4S"]
    dealt = sets(hand.split() for hand in held)[None]
    deals = after_passing(Rules(), dealt, 0 * dealt, np.zeros(1, int))
    for card in ["2C", "5C", "7C", "8C", "4S"]:
        deals = deals.play(np.array([NUMBERS[card]]))
    choices = np.flatnonzero(as_flags(deals.choices))
    many, rng = deals[np.zeros(40, int)], np.random.default_rng(0)
    equals = [{NAMES[c] for c in many.any_equal(many.card(np.full(40, n)), rng)} for n in choices]
    assert equals == [{"TS", "JS"}, {"QS"}, {"KS", "AS"}]
