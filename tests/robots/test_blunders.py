import pytest

from gamehall.games.hearts import Hearts
from gamehall.games.hearts.robots import ROBOTS
from gamehall.games.hearts.robots.expert import expert
from gamehall.kit.robots import consult
from gamehall.testing import Position, hands
from tests.robots.positions import position, with_totals

everyone = pytest.mark.parametrize("robot", ROBOTS.values())
the_better_two = pytest.mark.parametrize("robot", [ROBOTS["expert"], ROBOTS["steady"]])


@everyone
def test_a_robot_ducks_the_queen_when_it_can(robot):
    table = position(
        "AC TD",
        "2C 4C 5C 6C QS 2S 3S 4S 5S 2H 3H 4H 5H",
        "7C 3D",
        "8C 9C QD 4D 6S 7S 8S 9S 6H 7H 8H 9H TH",
        played="2C 7C 9C AC  TD QS 3D",
    )
    assert robot(table.turn()) == "4D"


@everyone
def test_a_robot_drops_the_queen_under_the_ace(robot):
    table = position(
        "AC 2S",
        "2C AS",
        "7C 3S",
        "8C 9C 4D 5D 9D QS 6S 2H 3H 7H 8H 9H TD",
        played="2C 7C 9C AC  2S AS 3S",
    )
    assert robot(table.turn()) == "QS"


@the_better_two
def test_a_robot_takes_a_heart_to_stop_a_moon(robot):
    table = position(
        "2C AD KD QD JD TD AH KH JH AS KS JS AC",
        "3C 4C 5C 6C 2D 3D 2H 3H 4H 5H 2S 3S QS",
        "7C 8C 9C TC 4D 5D 6D 6H 7H 8H 4S 5S 6S",
        "JC QC KC 7D 8D 9D 9H TH QH 7S 8S 9S TS",
        played="2C 3C 7C KC  9D AD 3D 6D  KD 2D 5D 8D  QD QS 4D 7D  JD 5H 8H TS  TD 4H TC 9S"
        "  AH 3H 7H TH  JH 2H 6H",
    )
    assert table.prompt.pieces == ("9H", "QH")
    assert robot(table.turn()) == "QH"


@the_better_two
def test_a_robot_takes_the_jack_when_it_counts(robot):
    held = "AC 5D", "2C 6D", "7C 9D", "8C 9C JD 2D 3D 6S 7S 2S 2H 3H 7H 8H 9H"
    table = position(*held, played="2C 7C 9C AC  5D 6D 9D", jack=True)
    assert robot(table.turn()) == "JD"


@everyone
def test_a_robot_does_not_give_the_jack_away_when_it_counts(robot):
    held = "AC AD", "2C 6D", "7C 9D", "8C 9C JD 2D 3D 8D 7S 2S 2H 3H 7H 8H 9H"
    table = position(*held, played="2C 7C 9C AC  AD 6D 9D", jack=True)
    assert robot(table.turn()) != "JD"


@everyone
def test_a_robot_has_an_answer_with_one_card_left(robot):
    table = Position(Hearts).play_on(until=lambda now: len(now[now.prompt.place]) == 1)
    assert consult(robot, table.turn()) == tuple(table[table.prompt.place])


@the_better_two
def test_a_robot_passes_a_bare_queen(robot):
    held = hands("QS 2C 4C 7C 9C 3D 5D 8D TD 2H 4H 6H 9H", "", "", "")
    assert "QS" in robot(Position(Hearts, stacked=[held]).turn())


def test_the_expert_shoots_the_moon_with_the_hand_for_it():
    table = position("AC KC AD KD AS KS QS AH KH QH JH TH 9H", "", "", "", deals=1)
    while not table.result:
        table.play(ROBOTS["steady" if table.prompt.seat else "expert"](table.turn()))
    assert table.result.totals == (0, 26, 26, 26)


def test_the_expert_drops_the_queen_only_where_that_does_not_lose_it_the_game():
    def discard(*totals):
        table = position(
            "AC AD",
            "2C 6D 2H",
            "7C 9D 3H",
            "8C 9C TC QS 2S 3S 4S 5S 6S 7S 4H 5H 6H",
            played="2C 7C 9C AC  AD 6D 9D",
        )
        return expert(with_totals(table.turn(), *totals))

    assert discard(90, 60, 70, 40) == "QS"
    assert discard(90, 55, 70, 72) != "QS"


@everyone
def test_a_robot_that_came_in_the_middle_of_a_deal_still_answers(robot):
    table = Position(Hearts, seed=3).play_on(until=lambda now: len(now["hand.0"]) == 9)
    for _ in range(8):
        turn = table.turn()
        del turn.events[:-3]
        table.play(consult(robot, turn))
    assert len(table["hand.0"]) == 7
