import subprocess
import sys
from pathlib import Path
from statistics import fmean

import numpy as np
import pytest
from msgspec import structs

from gamehall.games.hearts import Hearts
from gamehall.games.hearts.robots import ROBOTS
from gamehall.games.hearts.robots.expert import belief, expert, features, network, worlds
from gamehall.games.hearts.robots.expert.bits import ALONE, COUNT, NUMBERS, as_flags, as_set
from gamehall.games.hearts.robots.expert.search import race, trained
from gamehall.games.hearts.robots.expert.simulator import Deals
from gamehall.games.hearts.robots.memory import Memory
from gamehall.kit.robots import at_random, consult
from gamehall.testing import Position, hands
from tests.robots.positions import position


def scores(robots, seed, effort=1.0, **settings):
    table = Position(Hearts, {"deals": 1, "seats": len(robots), **settings}, seed=seed)
    while not table.result:
        table.play(robots[table.prompt.seat](structs.replace(table.turn(), effort=effort)))
    return table.result.totals


def imagined(table, count=50):
    evidence = worlds.evidence_of(Memory(table.turn()))
    return worlds.in_play(evidence, trained().reader, count, np.random.default_rng(0))


@pytest.mark.parametrize("robot", ROBOTS.values())
def test_a_choice_does_not_change_when_only_hidden_cards_do(robot):
    mine = "8C 9C KC 4D 9D KD 2S 7S KS 2H 7H 9H QH"
    for passing, played in ("none", "2C 7C KC AC  5D 6D TD"), ("hold", ""):
        answers = set()
        for hidden in ("QS AH", "", ""), ("", "QS", "AH"), ("AH", "", "QS AS"):
            others = [f"{a} {b}" for a, b in zip(("AC 5D", "2C 6D", "7C TD"), hidden, strict=True)]
            held = [mine, *others] if passing == "hold" else [*others, mine]
            table = position(*held, played=played, passing=passing)
            assert len(table.prompt.pieces) > table.prompt.count
            answers.add(consult(robot, table.turn()))
        assert len(answers) == 1


@pytest.mark.parametrize("seats", [3, 4, 5])
def test_every_imagined_deal_agrees_with_what_the_seat_has_seen(seats):
    table = Position(Hearts, {"seats": seats, "deals": 1}, seed=seats)
    table.play_on(until=lambda now: now.prompt.count == 1).play(table.prompt.pieces[0])
    while not table.result:
        deals, seat = imagined(table), table.prompt.seat
        real = np.array([as_set(NUMBERS[c] for c in table[f"hand.{s}"]) for s in range(seats)])
        assert (deals.hands[:, seat] == real[seat]).all()
        assert (deals.hands.sum(axis=1) == real.sum(axis=0)).all()
        assert (COUNT[deals.hands].sum(axis=2) == COUNT[real].sum(axis=1)).all()
        assert not deals.hands[deals.voids].any()
        given = deals.passed[0, seat] & real.sum(axis=0)
        assert (deals.hands[:, (seat + 1) % seats] & given == given).all()
        table.play(at_random(table.turn()))


@pytest.mark.parametrize("seats", [3, 4, 5])
@pytest.mark.parametrize("variant", [False, True])
def test_the_deal_is_recalled_as_if_it_were_played_again_card_by_card(seats, variant):
    options = dict.fromkeys(["jack", "first_trick_points", "queen_breaks_hearts"], variant)
    must_lead_a_heart = [hands("", "2H 3H 4H 5H 6H 7H 8H 9H TH JH QH KH AC", "", "")]
    for seed, stacked in (1, []), (2, []), (3, must_lead_a_heart if seats == 4 else []):
        settings = {"seats": seats, "deals": 1, "passing": "none", **options}
        table = Position(Hearts, settings, seed=seed, stacked=stacked)
        table.play(table.prompt.pieces[0])
        while not table.result:
            evidence = worlds.evidence_of(Memory(table.turn()))
            recalled, [cards], [players] = evidence.deals, evidence.cards, evidence.players
            dealt = recalled.hands.copy()
            for card, player in zip(cards, players, strict=True):
                dealt[0, player] |= ALONE[card]
            again = Deals.begin(recalled.rules, dealt, recalled.passed, recalled.shift)
            for card in cards[:, None]:
                again = again.play(card)
            for shown in features.to_play, features.to_judge, Deals.scores:
                assert (shown(recalled) == shown(again)).all()
            table.play(at_random(table.turn()))


@pytest.mark.parametrize("rows", [[0], [1, 1], [0, 1, 2, 1, 3, 0]])
def test_a_network_answers_as_plain_arithmetic_does(rows):
    file, rng = Path(network.__file__).with_name("instinct.npz"), np.random.default_rng(0)
    with np.load(file) as stored:
        layers = [stored[f"player{n}"].astype(float) for n in range(4)]
    seen = (rng.random((4, len(layers[0]) - 1)) < 0.3).astype(np.uint8)[rows]
    plain = seen
    for layer in layers:
        plain = np.maximum(plain, 0) @ layer[:-1] + layer[-1]
    assert network.load(file, "player")(seen) == pytest.approx(plain, abs=1e-3)


def raced(*worths):
    """The winner among equally liked candidates, and in how many worlds each was tried."""
    table, tried = np.array(worths, float), []

    def trial(candidates, some):
        tried.extend(candidates)
        return table[candidates, some]

    winner = race(np.arange(len(table)), np.ones(len(table)), trial, table.shape[1])
    return winner, np.bincount(tried).tolist()


def test_a_race_ends_early_when_the_choice_is_clear():
    assert raced([0, 1] * 50, [5, 4] * 50) == (1, [25, 25])


def test_a_close_race_is_run_to_the_end_by_those_that_are_close():
    slow_starter = [3, -3] * 12 + [-1] + [1] * 75
    assert raced([0] * 100, [-9] * 100, slow_starter) == (2, [100, 25, 100])


def test_cards_are_scattered_without_a_dead_end_however_tight_the_fit():
    # Card 0 favours the first seat, whose only place is needed for one of the next three.
    odds = np.array([[0.98, 0.01, 0.01, 0], [0.5, 0.5, 0, 0], [0.5, 0.5, 0, 0], [0.5, 0.5, 0, 0]])
    held = belief.scatter(np.arange(4), odds, np.array([1, 2, 1, 0]), 200, np.random.default_rng(0))
    assert (held[:, 2, 0] == 1).all()
    assert (COUNT[held].sum(axis=2) == [1, 2, 1, 0]).all()


def test_whoever_leads_a_low_spade_is_thought_unlikely_to_hold_the_queen():
    mine = "8C 9C 4D 9D KD 2S 7S 9S 2H 7H 9H QH 3H"
    table = position("AC 6S", "2C 3S", "7C 4S", mine, played="2C 7C 9C AC  6S 3S 4S")
    queen = as_flags(imagined(table, 500).hands)[:, :, NUMBERS["QS"]].mean(axis=0)
    assert queen[0] < 0.25


@pytest.mark.parametrize("settings", [{"seats": 3}, {"seats": 4}, {"seats": 5, "jack": True}])
def test_the_expert_beats_steady_even_with_no_time_to_search(settings):
    robots = [expert] + [ROBOTS["steady"]] * (settings["seats"] - 1)
    games = [scores(robots, seed, effort=0, **settings) for seed in range(80)]
    assert fmean(fmean(game[1:]) - game[0] for game in games) > 1


@pytest.mark.parametrize("moon", ["add", "subtract", "safe"])
def test_the_expert_plays_a_game_to_its_end(moon):
    options = {"first_trick_points": True, "queen_breaks_hearts": True, "moon": moon}
    totals = scores([expert] * 4, 1, effort=0.1, deals=0, target=27, **options)
    assert max(totals) >= 27


def test_steady_alone_against_random_takes_under_two_points_a_deal():
    robots = [ROBOTS["steady"], at_random, at_random, at_random]
    assert fmean(scores(robots, seed, deals=4)[0] / 4 for seed in range(150)) < 2


def test_loading_the_game_does_not_load_numpy():
    program = "import sys, gamehall.games.hearts; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
