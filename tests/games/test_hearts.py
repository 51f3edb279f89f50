import pytest

from gamehall.games.hearts import Hearts, rules
from gamehall.kit import DECK, Refusal, cards, events, suit
from gamehall.kit.interfaces import options_of
from gamehall.kit.options import settle
from gamehall.testing import Position, hands

CLUBS, DIAMONDS, HEARTS, SPADES = (" ".join(DECK[at : at + 13]) for at in range(0, 52, 13))
#: Seat 0 takes every trick.
MOON = hands(CLUBS, "", "", "")


def settings(**given):
    return settle(options_of(Hearts), given)


def dealt(*stated, **given):
    return Position(Hearts, {"passing": "none", **given}, stacked=[hands(*stated)])


def playable(hand, trick="", first=False, broken=False, **given):
    return " ".join(rules.playable(cards(hand), cards(trick), first, broken, settings(**given))[0])


def scores(*taken, totals=(0, 0, 0, 0), **given):
    return rules.deal_scores([cards(each) for each in taken], totals, 1, settings(**given))


def after_deals(table, count):
    return table.play_on(until=lambda table: len(table.view.scores) == count)


def test_points_may_not_fall_on_the_first_trick():
    assert playable("QS 5H 3D", "2C", first=True) == "3D"


def test_points_may_fall_on_the_first_trick_by_option():
    assert playable("QS 5H 3D", "2C", first=True, first_trick_points=True) == "QS 5H 3D"


@pytest.mark.parametrize("hand", [HEARTS, HEARTS[3:] + " QS"])
def test_a_hand_of_nothing_but_points_plays_any_on_the_first_trick(hand):
    assert playable(hand, "2C", first=True) == hand


def test_the_jack_is_no_penalty_card_on_the_first_trick():
    assert playable(HEARTS[3:] + " JD", "2C", first=True, jack=True) == "JD"


def test_a_player_follows_suit_or_else_plays_anything():
    assert playable("3D KD 4H QS", "5D") == "3D KD"
    assert playable("4C 4H QS", "5D") == "4C 4H QS"


def test_the_queen_must_be_led_rather_than_an_unbroken_heart():
    assert playable("QS 4H 9H") == "QS"
    assert playable("QS 4H 9H", broken=True) == "QS 4H 9H"


def test_a_hand_of_hearts_leads_one_and_breaks_them():
    table = dealt("AC " + HEARTS[3:], "2C 2H 2S", "3C", "4C").play("2C", "3C", "4C", "AC")
    assert table.prompt.pieces == tuple(cards(HEARTS[3:]))
    table.play("3H").play_on(until=lambda table: len(table["taken.0"]) == 8)
    assert table.view.caption == "Hearts are broken"


@pytest.mark.parametrize(("option", "may_lead"), [(False, False), (True, True)])
def test_the_queen_breaks_hearts_only_by_option(option, may_lead):
    table = dealt("2C AS 5H 5D", "AC 2S", "3C QS", "4C 3S", queen_breaks_hearts=option)
    table.play("2C", "AC", "3C", "4C", "2S", "QS", "3S", "AS")
    assert ("5H" in table.prompt.pieces) == may_lead


def test_hearts_are_unbroken_again_in_the_next_deal():
    second = hands("2C", "AC 5H 5D", "3C", "4C")
    table = after_deals(Position(Hearts, {"passing": "none"}, stacked=[MOON, second]), 1)
    table.play("2C", "AC", "3C", "4C")
    with pytest.raises(Refusal, match="hearts may not be led until they are broken"):
        table.play("5H")


def test_whoever_holds_the_two_of_clubs_leads_it_in_a_deal_without_a_pass():
    table = dealt("", "", "2C AC", "")
    assert (table.prompt.seat, table.prompt.pieces) == (2, ("2C",))
    with pytest.raises(Refusal, match="the lowest club, 2C, leads"):
        table.play("AC")


def passing_table():
    return Position(Hearts, stacked=[hands(CLUBS, DIAMONDS, HEARTS, SPADES)])


def test_whoever_is_passed_the_two_of_clubs_leads():
    table = passing_table().play(*map(cards, ["2C 3C 4C", "2D 3D 4D", "2H 3H 4H", "2S 3S 4S"]))
    assert (table.prompt.seat, table.prompt.pieces) == (1, ("2C",))


def test_nobody_sees_a_passed_card_until_all_have_passed_and_then_they_come_sorted():
    table = passing_table()
    before = [table.view.seen_by(seat) for seat in range(4)], list(table.events)
    table.play(*map(cards, ["AC 2C 9C", "2D 3D 4D", "2H 3H 4H"]))
    assert ([table.view.seen_by(seat) for seat in range(4)], table.events) == before
    table.play(cards("2S 3S 4S"))
    assert events.Move("hand.0", "hand.1", ("2C", "9C", "AC")) in table.events
    assert table.view.places["hand.1"].marked == ("2C", "9C", "AC")


@pytest.mark.parametrize("passed", ["2C 2C 5C", "2C 3C", "2C 3C 4C 5C", "2C 3C 5D"])
def test_a_bad_pass_is_refused_and_leaves_the_hand_as_it_was(passed):
    table = passing_table()
    with pytest.raises(Refusal):
        table.answer(0, cards(passed))
    assert (table["hand.0"], list(table.prompts)) == (cards(CLUBS), [0, 1, 2, 3])


@pytest.mark.parametrize(
    ("seats", "passing", "steps"),
    [
        (4, "hold", [1, 3, 2, 0, 1]),
        (4, "always", [1, 3, 2, 1, 3]),
        (4, "none", [0, 0, 0, 0, 0]),
        (3, "hold", [1, 2, 0, 1, 2]),
        (5, "hold", [1, 4, 0, 1, 4]),
        (5, "always", [1, 4, 1, 4, 1]),
    ],
)
def test_passes_go_round_as_the_option_says(seats, passing, steps):
    table = Position(Hearts, {"seats": seats, "passing": passing, "deals": 5}).play_on()
    assert [event.step for event in table.events if isinstance(event, events.Pass)] == steps
    moves = [event for event in table.events if isinstance(event, events.Move)]
    passed = [move.target for move in moves if move.source == "hand.0" and len(move.pieces) == 3]
    assert passed == [f"hand.{step}" for step in steps if step]


@pytest.mark.parametrize(
    ("seats", "size", "left_out", "lead"), [(3, 17, "2D", "2C"), (5, 10, "2C 2D", "3C")]
)
def test_three_or_five_play_with_a_shorter_deck(seats, size, left_out, lead):
    table = Position(Hearts, {"seats": seats, "passing": "none"})
    held = [table[f"hand.{seat}"] for seat in range(seats)]
    assert {len(hand) for hand in held} == {size}
    assert set(DECK).difference(*held) == set(cards(left_out))
    assert table.prompt.pieces == (lead,)


def test_the_highest_card_of_the_suit_led_takes_the_trick_and_leads():
    table = dealt("2C", "KC", "3C", SPADES).play("2C", "KC", "3C", "AS")
    assert (table["taken.1"], table.prompt.seat) == (cards("2C KC 3C AS"), 1)


@pytest.mark.parametrize(("jack", "scored"), [(False, [0, 9, 16, 1]), (True, [-10, 9, 16, 1])])
def test_a_moon_is_every_heart_and_the_queen(jack, scored):
    taken = "JD", "2H 3H 4H 5H 6H 7H 8H 9H TH", "JH QH KH QS", "AH"
    assert scores(*taken, jack=jack) == scored


def test_a_moon_needs_no_jack_and_the_jack_still_counts():
    assert scores(HEARTS + " QS", "JD", "", "", jack=True) == [0, 16, 26, 26]
    assert scores(HEARTS + " QS JD", "", "", "", jack=True) == [-10, 26, 26, 26]


@pytest.mark.parametrize(
    ("moon", "before", "after"),
    [
        ("add", (95, 60, 70, 87), [95, 86, 96, 113]),
        ("subtract", (95, 60, 70, 87), [69, 60, 70, 87]),
        ("safe", (95, 60, 70, 87), [69, 60, 70, 87]),
        ("safe", (50, 60, 70, 87), [50, 86, 96, 113]),
        ("safe", (95, 60, 70, 70), [95, 86, 96, 96]),
    ],
)
def test_a_moon_scores_as_the_option_says(moon, before, after):
    scored = scores(HEARTS + " QS", "", "", "", totals=before, moon=moon)
    assert [old + new for old, new in zip(before, scored, strict=True)] == after


@pytest.mark.parametrize(
    ("given", "row"),
    [
        ({}, (0, 26, 26, 26)),
        ({"moon": "subtract"}, (-26, 0, 0, 0)),
        ({"jack": True}, (-10, 26, 26, 26)),
    ],
)
def test_a_moon_at_the_table_is_announced_and_scored(given, row):
    table = after_deals(Position(Hearts, {"passing": "none", **given}, stacked=[MOON]), 1)
    assert table.view.scores == [row]
    assert events.Say("shoots the moon!", 0) in table.events


@pytest.mark.parametrize(
    ("totals", "winners"),
    [
        ((104, 40, 40, 76), []),
        ((-26, 104, 26, 52), [0]),
        ((99, 40, 41, 80), []),
        ((100, 40, 41, 79), [1]),
    ],
)
def test_the_game_ends_at_the_target_unless_the_lowest_are_tied(totals, winners):
    assert rules.winners(totals, 9, settings()) == winners


@pytest.mark.parametrize(("target", "over"), [(1, True), (26, True), (27, False)])
def test_the_target_is_reached_at_the_end_of_a_deal(target, over):
    table = Position(Hearts, {"passing": "none", "target": target}, stacked=[MOON])
    after_deals(table, 1)
    assert bool(table.result) == over
    assert sum(isinstance(event, events.Take) for event in table.events) == 13


def test_a_fixed_number_of_deals_ignores_the_target_and_shares_a_tie():
    assert rules.winners((104, 0, 13, 13), 5, settings(deals=6)) == []
    assert rules.winners((26, 0, 0, 26), 2, settings(deals=2)) == [1, 2]
    assert len(Position(Hearts, {"deals": 2}).play_on().view.scores) == 2


def test_a_seats_note_counts_the_points_that_it_has_taken():
    table = dealt("2C AD", "AC 2D", "3C 3D", SPADES).play("2C", "AC", "3C", "2S")
    table.play("2D", "3D", "QS", "AD")
    assert table.view.notes == {0: "13 points"}
    assert {suit(card) for card in table["taken.0"]} == {"D", "S"}
