"""What a partner can trust the Spades robots to do, and the playouts that the expert rests on."""

import numpy as np
import pytest
from msgspec import structs

from gamehall.games.playouts import SUIT_BITS, TRUMPS, imagine, play_out
from gamehall.games.spades import Spades, rules
from gamehall.games.spades.expert import BIT, Table, expert
from gamehall.games.spades.robot import steady
from gamehall.kit import DECK, cards
from gamehall.testing import Position, hands
from tests.games.duels import wins


def after(stated, bids, played=""):
    table = Position(Spades, stacked=[hands(*stated.split(","))])
    return table.play(*bids.split(), *played.split()).turn()


@pytest.mark.parametrize("robot", [steady, expert])
def test_it_overtakes_a_partner_whose_nil_is_lost(robot):
    stated = "AC 2H 9D, 2C 3H 4D, 3C 4H TD 2D, 4C AH 3D"
    assert robot(after(stated, "Nil 3 4 3", "AC 2C 3C 4C 2H 3H 4H AH 3D 9D 4D")) == "TD"


@pytest.mark.parametrize("robot", [steady, expert])
def test_with_its_own_nil_lost_it_does_not_trump_its_partners_king(robot):
    stated = "2C AH JD QD KD AD, 3C 4H 3D, AC 5C 6C 7C 8C 2H 5H 6H 7H 8H 2S 3S 4S, 4C 3H 4D"
    assert robot(after(stated, "4 3 Nil 3", "2C 3C AC 4C 2H 3H AH 4H KD 3D"))[1] != "S"


@pytest.mark.parametrize(
    ("ours", "theirs", "bid"),
    [
        pytest.param(0, 0, "Nil", id="a nil that pays in the long run"),
        pytest.param(480, 300, "1", id="is not risked when any contract wins the game"),
    ],
)
def test_the_expert_bids_to_win_the_game(ours, theirs, bid):
    turn = after(",,, 2C 3C 5C 8C 2D 4D 7D 3H 4H QH KH 8S JS", "3 3 3")
    turn.view.totals = (theirs, ours) * 2
    assert expert(turn) == bid


def test_the_expert_answers_with_no_effort_to_spare():
    turn = structs.replace(after(",,,", "3 3 3 3"), effort=0)
    assert expert(turn) in turn.prompt.pieces


def test_the_expert_beats_random_play():
    assert wins(Spades, ["expert", "random"] * 2, 2) == 2


@pytest.mark.parametrize("total", [0, 108, -42])
def test_the_expert_scores_deals_as_the_rules_do(total):
    turn, random = after(",,,", ""), np.random.default_rng(1)
    turn.view.totals = (total,) * 4
    bids, tricks = random.integers(0, 5, (4, 200)), random.integers(0, 7, (4, 200))
    plain = [
        total + rules.deal_score([rules.BIDS[bid] for bid in two], took, total, turn.settings)
        for two, took in zip(bids[::2].T, tricks[::2].T, strict=True)
    ]
    assert Table(turn).total(0, bids, tricks).tolist() == plain


def test_imagined_hands_share_out_the_cards_and_keep_to_the_voids():
    unseen, voids = [BIT[card] for card in DECK[::2]], {(0, TRUMPS), (2, SUIT_BITS[0])}
    dealt = imagine(unseen, [9, 9, 8], voids, 100, np.random.default_rng(1))
    assert len(set(dealt[0])) > 50
    assert (dealt.sum(axis=0) == sum(unseen)).all()
    assert {tuple(int(hand).bit_count() for hand in deal) for deal in dealt.T} == {(9, 9, 8)}
    assert not any((dealt[seat] & suit).any() for seat, suit in voids)


@pytest.mark.parametrize(
    ("stated", "bids", "tricks"),
    [
        pytest.param("AC 2D, KC 3D, 2C 4D, 2S AD", (1, 1, 1, 1), [0, 0, 0, 2], id="a ruff"),
        pytest.param("AC KC, 2C 3C, 4C 5C, 6C AS", (1, 1, 1, 1), [1, 0, 0, 1], id="follows suit"),
        pytest.param("5C 6C, 2C 3C, AC 7C, 4C 2D", (0, 1, 1, 1), [0, 0, 2, 0], id="covers a nil"),
        pytest.param("AC 2D, KC 3D, , 2C AD", (1, 1, 1, 1), [1, 0, 0, 1], id="a seat sits out"),
    ],
)
def test_a_playout(stated, bids, tricks):
    held = np.array([[sum(BIT[card] for card in cards(hand))] for hand in stated.split(",")])
    assert play_out(held, np.array(bids)[:, None], [0] * 4, 0, []).ravel().tolist() == tricks
