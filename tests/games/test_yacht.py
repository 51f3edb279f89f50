import pytest

from gamehall.games.yacht import Yacht, rules
from gamehall.games.yacht.plan import plan
from gamehall.games.yacht.robot import planner
from gamehall.kit import Refusal, die, pips
from gamehall.testing import Position
from tests.games.duels import wins


def numbers(text):
    return [int(digit) for digit in text.replace(" ", "")]


def rolling(text, **settings):
    return Position(Yacht, {"seats": 1} | settings, stacked=numbers(text))


def dice(text):
    return [*map(die, numbers(text))]


@pytest.mark.parametrize(
    ("rolled", "box", "points"),
    [
        ("13336", "Threes", 9),
        ("13336", "Twos", 0),
        ("22255", "Full house", 16),
        ("55555", "Full house", 0),
        ("22555", "Four of a kind", 0),
        ("25555", "Four of a kind", 20),
        ("55555", "Four of a kind", 20),
        ("53124", "Little straight", 30),
        ("23456", "Little straight", 0),
        ("12344", "Little straight", 0),
        ("23456", "Big straight", 30),
        ("12345", "Big straight", 0),
        ("13466", "Choice", 20),
        ("11111", "Yacht", 50),
        ("11112", "Yacht", 0),
    ],
)
def test_a_box_scores(rolled, box, points):
    assert rolling(rolled).play(box).view.totals == (points,)


@pytest.mark.parametrize(
    ("rolled", "little", "big"), [("34566", 15, 0), ("12345", 15, 30), ("12356", 0, 0)]
)
def test_straights_can_be_any_four_or_five_in_a_row(rolled, little, big):
    scores = rules.scores(numbers(rolled), {"straights": "any"})
    assert (scores["Little straight"], scores["Big straight"]) == (little, big)


def test_the_dice_that_are_not_kept_are_rolled():
    assert sorted(map(pips, rolling("33316 245").play(dice("33"))["dice"])) == numbers("23345")


def test_a_die_that_was_kept_may_be_rolled_next_time():
    assert rolling("33316 245 66666").play(dice("33"), [])["dice"] == dice("66666")


def test_a_die_that_is_not_there_cannot_be_kept():
    with pytest.raises(Refusal):
        rolling("33216").play(dice("333"))


@pytest.mark.parametrize("rolls", [2, 3, 5])
def test_after_the_last_roll_a_box_must_be_filled(rolls):
    table = rolling("", rolls=rolls).play(*[[]] * (rolls - 1))
    assert (table.prompt.pieces, table.prompt.choices) == ((), rules.BOXES)


def test_the_card_shows_what_each_empty_box_would_give():
    ways = rolling("11111 22255").play("Yacht").prompt.ways
    shown = {way.choice: way.preview for way in ways}
    assert (shown["Twos"], shown["Full house"], shown["Ones"]) == ("6", "16", "0")
    assert "Yacht" not in shown


@pytest.mark.parametrize(
    ("ones", "bonus", "total"), [("11122", True, 98), ("11222", True, 62), ("11122", False, 63)]
)
def test_63_in_the_numbers_can_earn_a_bonus_once(ones, bonus, total):
    table = rolling(f"{ones} 22211 33311 44411 55511 66611 12346", bonus=bonus)
    assert table.play(*rules.NUMBERS, "Yacht").view.totals == (total,)


def test_twelve_rounds_end_the_game_and_a_tie_is_shared():
    table = rolling("12346" * 24, seats=2).play(*(box for box in rules.BOXES for _ in range(2)))
    assert (table.result.winners, table.result.totals) == ((0, 1), (32, 32))


@pytest.mark.parametrize(
    ("rolled", "answer"),
    [("66666", ["Yacht"]), ("23456", ["Big straight"]), ("66661", dice("6666"))],
)
def test_the_robot_opens(rolled, answer):
    assert planner(rolling(rolled).turn()) == answer


def test_the_plan_for_choice_alone_is_worth_what_it_is_by_hand():
    """A die is kept at 5 or more, then at 4 or more, for a mean of 14/3."""
    choice = 1 << rules.BOXES.index("Choice")
    assert plan(3, "exact", False).outlook[choice] == pytest.approx(5 * 14 / 3)


@pytest.mark.parametrize("pair", ["planner easy", "easy random"])
def test_each_level_beats_the_one_below(pair):
    assert wins(Yacht, pair.split(), 20) > 12
