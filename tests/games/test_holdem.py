from itertools import pairwise

import msgspec
import pytest

from gamehall.games.holdem import Holdem, hands
from gamehall.games.holdem.robot import easy, steady
from gamehall.kit import Refusal, cards, events
from gamehall.kit.view import ScoreNote
from gamehall.testing import Position

BOARD = "2C 7D 9H JS 3D"


@pytest.fixture
def dealt(monkeypatch):
    def deal(holes="AC AD, KC KD, QC QD", chips=(), board=BOARD, **settings):
        """Seat 0 deals, and the blinds are 10 and 20."""
        lay_out = Holdem.lay_out

        def with_chips(self):
            lay_out(self)
            for counter, value in zip(self.chips, chips, strict=False):
                self.set_count(counter, value)

        monkeypatch.setattr(Holdem, "lay_out", with_chips)
        settings = {"seats": holes.count(",") + 1, "deals": 1} | settings
        return Position(Holdem, settings, stacked=[cards(holes + board)])

    return deal


def checked_down(table):
    deals = len(table.view.scores)
    return table.play_on(lambda turn: turn.prompt.default, lambda _: table.view.scores[deals:])


def raises(table):
    return table.prompt.number and (table.prompt.number.least, table.prompt.number.most)


LADDER = {
    "AS QD 9C 5H 3S 2D 7C": "ace high",
    "6C 6D AS QD 9C 3S 2D": "a pair of sixes",
    "6C 6D AS QD TC 3S 2D": "a pair of sixes",
    "JC JD 4C 4D 3C 3D 2S": "two pair, jacks and fours",
    "JC JD 4C 4D 3C 3D 5S": "two pair, jacks and fours",
    "2C 2D 2H AS KD 9C 8C": "three twos",
    "AC 2D 3H 4S 5D KC KD": "a straight to the five",
    "AC 2D 3H 4S 5D 6C KD": "a straight to the six",
    "TC JD QH KS AD 2C 3D": "a straight to the ace",
    "2H 3H 4H 5H 9H 6C 7D": "a flush, nine high",
    "3C 3D 3H 2C 2D 2H AS": "a full house, threes over twos",
    "3C 3D 3H 2C 2D AH AS": "a full house, threes over aces",
    "9C 9D 9H 9S 2C 2D 3H": "four nines",
    "9C 9D 9H 9S 2C 2D 4H": "four nines",
    "AH 2H 3H 4H 5H 6C KH": "a straight flush to the five",
}


def test_hands_rank_by_their_best_five_cards():
    ladder = [hands.strength(cards(text)) for text in LADDER]
    assert all(lower < higher for lower, higher in pairwise(ladder))
    assert [*map(hands.name, ladder)] == [*LADDER.values()]


def test_a_sixth_card_breaks_no_tie_and_a_straight_does_not_wrap_round():
    assert hands.strength(cards("AC AD KS QD 9C 3S 2D")) == hands.strength(
        cards("AH AS KD QC 9D 8S 7D")
    )
    assert hands.strength(cards("QC KD AH 2S 3D"))[0] == hands.HIGH_CARD


def asked(table, *answers):
    return [(table.prompt.seat, table.play(answer))[0] for answer in answers]


def test_the_big_blind_acts_last_at_first_and_the_dealer_after_that(dealt):
    table = dealt()
    assert asked(table, "Call 20", "Call 10", "Check", "Check", "Check", "Check") == [
        0,
        1,
        2,
        1,
        2,
        0,
    ]
    assert table["board"] == cards(BOARD)[:4]


def test_with_two_players_the_dealer_has_the_small_blind(dealt):
    assert asked(dealt("AC AD, KC KD"), "Call 10", "Check", "Check", "Check") == [0, 1, 1, 0]


def test_a_raise_is_at_least_the_largest_before_it(dealt):
    table = dealt()
    assert raises(table) == (40, 1000)
    assert raises(table.play("70")) == (120, 1000)
    with pytest.raises(Refusal):
        table.play("119")


def test_a_short_all_in_does_not_reopen_the_betting(dealt):
    table = dealt(chips=(1000, 130, 1000)).play("100", "130")
    assert raises(table) == (210, 1000), "the big blind has yet to act"
    assert table.play("Call 110").prompt.choices == ("Call 30", "Fold")


def test_short_all_ins_that_add_up_to_a_full_raise_reopen_it(dealt):
    table = dealt("AC AD, KC KD, QC QD, TC TD", chips=(140, 180, 1000, 1000))
    assert raises(table.play("100", "140", "180", "Call 160")) == (260, 1000)


def test_a_check_cannot_be_followed_by_a_raise_of_less_than_a_bet(dealt):
    table = dealt(chips=(1000, 1000, 25)).play(
        "Call 20", "Call 10", "Check", "Check", "5", "Call 5"
    )
    assert table.prompt.choices == ("Call 5", "Fold")


def test_a_short_big_blind_must_be_called_in_full(dealt):
    assert dealt(chips=(1000, 1000, 5)).prompt.choices[0] == "Call 20"


def test_each_all_in_wins_only_what_it_could_cover(dealt):
    table = dealt("AC AD, KC KD, QC QD, TC TD", chips=(100, 300, 1000, 600))
    table.play("600", "Call 100", "Call 290", "Call 580")
    assert table.view.totals == (300, 300, 0, -600)


def test_a_bet_that_nobody_calls_comes_back(dealt):
    table = dealt().play("500", "Fold", "Fold")
    assert (table.view.totals, table["board"]) == ((30, -10, -20), [])


def test_a_shared_pot_gives_its_odd_chip_to_the_dealers_left(dealt):
    table = dealt("AC KD, QC QD, AD KC", blind=10).play("Call 10", "Fold")
    assert checked_down(table).view.totals == (2, -5, 3)


def told_to(seat, table):
    return msgspec.json.encode(events.seen_by(seat, table.events, table.view.places)).decode()


def test_a_showdown_shows_the_hands_that_are_left_and_never_a_folded_one(dealt):
    table = checked_down(dealt().play("Call 20", "Fold"))
    assert [card in told_to(None, table) for card in ("AC", "KC", "QC")] == [True, False, True]
    assert table.view.score_notes[0].reasons == ("A pair of aces", "Folded", "A pair of queens")


def test_a_hand_that_wins_unopposed_is_not_shown_or_named(dealt):
    told = told_to(1, dealt().play("500", "Fold", "Fold"))
    assert "AC" not in told
    assert "pair" not in told


def test_the_deal_moves_left_and_the_blinds_double(dealt):
    table = dealt(deals=0, rise=2).play("Fold", "Fold")
    assert (table.prompt.seat, table.prompt.choices[0]) == (1, "Call 20")
    assert (table.play("Fold", "Fold").prompt.seat, table.prompt.choices[0]) == (2, "Call 40")


def test_a_player_with_no_chips_is_dealt_no_more(dealt):
    table = dealt(chips=(1000, 100, 1000), deals=0).play("100", "Call 90", "Fold")
    assert (table["hand.1"], table.view.out, table.view.badges["Dealer"]) == ([], (1,), (2,))


def test_of_two_who_go_out_together_the_one_who_had_more_ranks_higher(dealt):
    table = dealt(chips=(1000, 100, 200), deals=0).play("1000", "Call 90", "Call 180")
    assert (table.result.winners, table.result.ranks) == ((0,), (1, 3, 2))


@pytest.mark.parametrize("seats", range(2, 10))
def test_the_winner_ends_with_every_chip(seats):
    table = Position(Holdem, {"seats": seats}, seed=seats).play_on()
    assert sorted(table.result.totals) == [-1000] * (seats - 1) + [1000 * (seats - 1)]


@pytest.mark.parametrize(("hand", "answer"), [("AC AD", "Call 980"), ("7C 2D", "Fold")])
def test_the_robot_facing_an_all_in(dealt, hand, answer):
    assert steady(dealt(f"KC KD, {hand}").play("1000").turn()) == answer


def test_the_robot_raises_with_aces(dealt):
    assert int(steady(dealt().turn())) >= 40


@pytest.mark.parametrize(("ending", "raised"), [("Folded", True), ("A pair of twos", False)])
def test_the_robot_goes_for_the_blinds_of_a_rival_who_keeps_folding(dealt, ending, raised):
    turn = dealt("7C 2D, KC KD").turn()
    turn.view.score_notes = [ScoreNote("", ("", ending))] * 10
    assert steady(turn).isdecimal() == raised


def test_the_easy_robot_calls_with_a_fair_hand(dealt):
    assert easy(dealt("QC 9C, KC KD").turn()) == "Call 10"
