import pytest

from gamehall.games.euchre import Euchre
from gamehall.games.euchre.expert import expert
from gamehall.games.euchre.robot import steady
from gamehall.games.euchre.rules import PACK
from gamehall.kit import Refusal
from gamehall.testing import Position, hands
from tests.games.duels import wins

TOP_HEARTS = "JH JD AH KH QH"


def dealt(*stated, up="9H", **settings):
    """Seat 3 deals."""
    deck = hands(*stated, deck=[card for card in PACK if card != up], size=5)
    return Position(Euchre, settings, stacked=[[*deck, up]])


def ordered_up(*stated, call="Hearts", **settings):
    return dealt(*stated, **settings).play(call, "9H")


def after_a_deal(table):
    return table.play_on(steady, until=lambda table: table.view.scores).view.scores[0]


def test_only_the_suit_turned_up_may_be_made_at_first_and_only_the_others_after():
    table = dealt("", "", "", "")
    assert table.prompt.choices == ("Hearts", "Hearts alone", "Pass")
    choices = table.play(*["Pass"] * 4).prompt.choices
    assert {each.split()[0] for each in choices} == {"Clubs", "Diamonds", "Spades", "Pass"}


def test_the_dealer_takes_the_card_that_is_ordered_up_and_discards_any_one():
    table = dealt("", "", "", "9C TC QC KC AC").play("Hearts")
    assert (table.prompt.seat, len(table.prompt.pieces)) == (3, 6)
    assert "9H" in table.play("9C")["hand.3"]
    assert table.prompt.seat == 0


def test_the_dealer_is_stuck():
    with pytest.raises(Refusal):
        dealt("", "", "", "").play(*["Pass"] * 8)


def test_without_sticking_the_deal_is_thrown_in_and_moves_left():
    table = dealt("", "", "", "", stick=False).play(*["Pass"] * 8)
    assert (table.view.scores, table.prompt.seat) == ([(0, 0, 0, 0)], 1)


def test_the_left_bower_follows_trumps():
    table = ordered_up("AH", "JD 9C TC 9S TS", "", "").play("AH")
    assert table.prompt.pieces == ("JD",)


def test_the_left_bower_does_not_follow_its_printed_suit():
    table = ordered_up("AD", "JD 9D TC 9S TS", "", "").play("AD")
    assert table.prompt.pieces == ("9D",)


@pytest.mark.parametrize(
    ("trick", "taker"),
    [
        pytest.param("AH JD JH KH", 2, id="the right bower"),
        pytest.param("AH JD QH KH", 1, id="the left bower"),
        pytest.param("QC JC AC KC", 2, id="the ace, since a plain jack is low"),
    ],
)
def test_a_trick_goes_to(trick, taker):
    assert ordered_up(*trick.split()).play(*trick.split()).view.last_trick.taker == taker


def test_a_lone_makers_partner_sits_out():
    table = ordered_up("AC", "KC", "", "QC", call="Hearts alone").play("AC", "KC", "QC")
    assert (table["hand.2"], table.view.last_trick.seats) == ([], (0, 1, 3))


def test_the_lead_passes_over_a_seat_that_sits_out():
    assert dealt("", "", "", "").play("Pass", "Pass", "Hearts alone", "9H").prompt.seat == 1


def test_a_dealer_who_sits_out_does_not_take_the_card():
    table = dealt("", "", "", "").play("Pass", "Hearts alone")
    assert (table["hand.3"], table.prompt.seat) == ([], 0)


@pytest.mark.parametrize(
    ("answers", "score"),
    [
        pytest.param("Hearts,9H", (2, 0, 2, 0), id="a march"),
        pytest.param("Hearts alone,9H", (4, 0, 4, 0), id="a march alone"),
        pytest.param("Pass,Hearts,9H", (2, 0, 2, 0), id="a euchre"),
        pytest.param("Pass,Hearts alone", (2, 0, 2, 0), id="a euchre of a lone maker"),
    ],
)
def test_all_five_tricks_score(answers, score):
    assert after_a_deal(dealt(TOP_HEARTS, "", "", "").play(*answers.split(","))) == score


def test_four_tricks_score_one_even_alone():
    table = ordered_up("JD AH KH QH TH", "JH", "", "", call="Hearts alone")
    assert after_a_deal(table) == (1, 0, 1, 0)
    assert table.view.score_notes[0].reasons[0] == "Made it, with 4 tricks"


def test_a_lone_defender_who_euchres_a_lone_maker_scores_four():
    table = dealt(TOP_HEARTS, "", "", "", defend_alone=True)
    assert after_a_deal(table.play("Pass", "Hearts alone", "Defend alone")) == (4, 0, 4, 0)


@pytest.mark.parametrize(
    ("settings", "winners"),
    [
        ({"target": 2}, (0, 2)),
        ({"target": 3}, None),
        ({"deals": 1}, (0, 2)),
        ({"deals": 2, "target": 1}, None),
    ],
)
def test_the_game_ends_at_the_target_or_after_its_deals(settings, winners):
    after_a_deal(table := ordered_up(TOP_HEARTS, "", "", "", **settings))
    assert (table.result and table.result.winners) == winners


@pytest.mark.parametrize(
    ("hand", "call"),
    [(TOP_HEARTS, "Hearts alone"), ("AH KH TH 9C AS", "Hearts"), ("TH 9C TC QD KS", "Pass")],
)
@pytest.mark.parametrize("robot", [steady, expert])
def test_the_robot_calls_what_its_hand_is_worth(robot, hand, call):
    assert robot(dealt(hand, "", "", "").turn()) == call


@pytest.mark.parametrize(
    ("trick", "card"),
    [
        pytest.param("9C AC TC", "9D", id="leaves a partner's ace alone"),
        pytest.param("AC 9C TC", "TH", id="trumps low"),
    ],
)
def test_the_robot_in_last_place(trick, card):
    table = ordered_up(*trick.split(), "JH TH 9D AS KS")
    assert steady(table.play(*trick.split()).turn()) == card


@pytest.mark.parametrize("robot", ["expert", "steady", "easy"])
def test_the_robot_beats_random_play(robot):
    assert wins(Euchre, [robot, "random"] * 2, 6) == 6
