import pytest

from gamehall.games.spades import Spades, rules
from gamehall.games.spades.robot import steady
from gamehall.kit import BACK, DECK, Refusal, events
from gamehall.testing import Position, hands
from tests.games.duels import wins

CLUBS, DIAMONDS, HEARTS, SPADES = (" ".join(DECK[at : at + 13]) for at in range(0, 52, 13))
#: Seat 0 takes every trick.
ALL_TRUMPS = hands(SPADES, "", "", "")


def dealt(*stated, bids="3 3 3 3"):
    return Position(Spades, stacked=[hands(*stated)]).play(*bids.split())


def after_a_deal(table):
    return table.play_on(until=lambda table: table.view.scores)


@pytest.mark.parametrize(
    ("bids", "tricks", "total", "score"),
    [
        pytest.param(("3", "2"), (1, 4), 0, 50, id="made between them"),
        pytest.param(("3", "2"), (4, 3), 0, 52, id="two bags"),
        pytest.param(("3", "2"), (3, 1), 0, -50, id="set"),
        pytest.param(("3", "2"), (5, 4), 108, -46, id="8 bags and 4 more"),
        pytest.param(("3", "2"), (5, 4), -42, -46, id="8 bags below zero and 4 more"),
        pytest.param(("1", "1"), (6, 7), 109, -169, id="9 bags and 11 more"),
        pytest.param(("Nil", "4"), (0, 4), 0, 140, id="nil made"),
        pytest.param(("Nil", "4"), (1, 3), 0, -139, id="nil fails and the partner is one short"),
        pytest.param(("Nil", "4"), (2, 5), 0, -57, id="a failed nil's tricks are bags"),
        pytest.param(("Nil", "Nil"), (0, 0), 0, 200, id="both nil"),
        pytest.param(("Nil", "Nil"), (0, 2), 0, 2, id="both nil and one fails"),
        pytest.param(("Blind nil", "4"), (0, 4), 0, 240, id="blind nil made"),
        pytest.param(("Blind nil", "4"), (1, 4), 0, -159, id="blind nil fails"),
    ],
)
def test_a_partnership_scores(bids, tricks, total, score):
    assert rules.deal_score(bids, tricks, total, {"bags": True}) == score


def test_bags_over_ten_carry_over():
    assert rules.bags_held(108 + rules.deal_score(("3", "2"), (5, 4), 108, {"bags": True})) == 2


def test_with_bags_off_they_cost_nothing():
    assert rules.deal_score(("3", "2"), (5, 4), 108, {"bags": False}) == 54


@pytest.mark.parametrize(
    ("ours", "theirs", "winners"),
    [
        (499, -199, ()),
        (500, 499, (0, 2)),
        (510, 532, (1, 3)),
        (520, 520, ()),
        (-200, -150, (1, 3)),
        (-210, -210, ()),
    ],
)
def test_the_game_ends_at_500_or_minus_200_unless_it_is_tied(ours, theirs, winners):
    assert rules.winners((ours, theirs) * 2, {"target": 500}) == winners


def test_a_game_of_fixed_deals_ends_after_the_last_even_if_it_is_tied():
    settings = {"target": 500, "deals": 3}
    assert rules.winners((600, -300) * 2, settings, 2) == ()
    assert rules.winners((40, 70) * 2, settings, 3) == (1, 3)
    assert rules.winners((70, 70) * 2, settings, 3) == (0, 1, 2, 3)


@pytest.mark.parametrize(("target", "over"), [(230, True), (231, False)])
def test_partners_share_a_score_and_win_together_at_the_target(target, over):
    table = Position(Spades, {"target": target}, stacked=[ALL_TRUMPS]).play("13", "1", "Nil", "1")
    assert after_a_deal(table).view.totals == (230, -20, 230, -20)
    assert table.view.teams == ((0, 2), (1, 3))
    assert (table.result and table.result.winners) == ((0, 2) if over else None)


def test_the_first_bid_and_lead_move_left_each_deal():
    table = after_a_deal(Position(Spades).play("3", "3", "3", "3"))
    assert table.prompt.seat == 1
    assert table.play("3", "3", "3", "3").prompt.seat == 1


def test_a_bid_is_nil_or_up_to_thirteen():
    with pytest.raises(Refusal, match=r"choose one of: Nil, 1, 2, .* 13$"):
        Position(Spades).play("14")


def test_spades_may_not_be_led_until_a_trump_has_taken_a_trick():
    table = dealt("AC AS", HEARTS[6:] + " 2S 3S", "2C", "3C")
    with pytest.raises(Refusal, match="spades may not be led"):
        table.play("AS")
    table.play("AC", "2S", "2C", "3C")
    assert (table.prompt.seat, table.view.notes[1]) == (1, "Bid 3, took 1")
    assert "3S" in table.prompt.pieces


def test_a_hand_of_spades_leads_one():
    assert len(dealt(SPADES, "", "", "").prompt.pieces) == 13


def test_a_player_who_can_follow_may_not_trump():
    with pytest.raises(Refusal, match="follow suit"):
        dealt("AC", "2C AS", "", "").play("AC", "AS")


def test_no_hand_exists_until_everyone_has_chosen_about_blind_nil():
    table = Position(Spades, {"blind_nil": True}, stacked=[ALL_TRUMPS])
    table.play("See my cards", "See my cards", "Blind nil")
    assert not any(table.view.places.values())
    assert not any(isinstance(event, events.Move) for event in table.events)
    table.play("See my cards")
    assert BACK not in table.view.seen_by(2).places["hand.2"]
    assert after_a_deal(table.play("13", "1", "1")).view.totals == (330, -20, 330, -20)


def test_a_bid_can_be_read_back_from_its_note():
    for bid in (*rules.BIDS, rules.BLIND_NIL):
        assert rules.bid_in(rules.progress(bid, 0)) == rules.bid_in(rules.progress(bid, 2)) == bid


@pytest.mark.parametrize(
    ("hand", "bid"),
    [
        ("2C 3C 5C 8C 2D 4D 7D 3H 4H 6H 9H 2S 5S", "Nil"),
        ("2C 3C 5C 8C 2D 4D 7D 3H 4H 6H 9H 2S AS", "1"),
        ("AC KC 5C AD 4D 7D 3H 4H 6H 9H 2S KS AS", "5"),
    ],
)
def test_the_robot_bids_what_its_hand_is_worth(hand, bid):
    assert steady(dealt(hand, "", "", "", bids="").turn()) == bid


@pytest.mark.parametrize(
    ("bids", "played", "card"),
    [
        pytest.param("3 3 3 3", "5C 6C TC", "JC", id="wins cheaply"),
        pytest.param("3 3 3 3", "5C QC TC", "2C", id="leaves a partner's trick alone"),
        pytest.param("3 3 3 Nil", "5C QC TC", "JC", id="sheds a high card under its own nil"),
        pytest.param("3 Nil 3 3", "5C QC TC", "AC", id="overtakes a partner's nil"),
        pytest.param("3 3 Nil 3", "5C 6C TC", "2C", id="lets a rival's nil take the trick"),
    ],
)
def test_the_robot_in_last_place(bids, played, card):
    table = dealt("5C 3C 4C 7C 8C 9C KC", "6C QC", "TC", "2C JC AC", bids=bids)
    assert steady(table.play(*played.split()).turn()) == card


def test_the_robot_beats_random_play():
    assert wins(Spades, ["steady", "random"] * 2, 20) == 20
