import pytest

from gamehall.games.four import Four
from gamehall.games.four.robot import easy, expert, steady
from gamehall.games.four.rules import DISCS
from gamehall.kit import Refusal
from gamehall.testing import Position
from tests.games.duels import wins


def after(played, first=0, **settings):
    return Position(Four, settings, first=first).play(*played)


def marked(table):
    board = table.view.places["board"]
    return " ".join(sorted(board.name_of(at) for at in board.lit))


def test_a_disc_falls_to_the_lowest_empty_hole():
    board = after("44").view.places["board"]
    assert [board[3, y] for y in (5, 4, 3)] == [*DISCS, ""]


def test_a_full_column_is_refused():
    with pytest.raises(Refusal):
        after("444444").play("4")


@pytest.mark.parametrize(
    ("columns", "line"),
    [
        pytest.param("1122334", "a6 b6 c6 d6", id="across"),
        pytest.param("1212121", "a3 a4 a5 a6", id="upwards"),
        pytest.param("12233434474", "a6 b5 c4 d3", id="rising"),
        pytest.param("76655454414", "d3 e4 f5 g6", id="falling"),
        pytest.param("112244553", "a6 b6 c6 d6 e6", id="five"),
    ],
)
def test_four_in_a_line_win_and_only_that_line_is_marked(columns, line):
    table = after(columns)
    assert (table.result.winners, marked(table)) == ((0,), line)


def test_a_line_does_not_wrap_round_the_frame():
    assert not after("6677112").result


def test_a_full_frame_is_a_draw():
    assert after("12123434212143435555", columns=5, rows=4).result.winners == ()


def test_whoever_goes_first_is_red():
    table = after("1212121", first=1)
    assert table.result.winners == table.view.badges[f"{{{DISCS[0]}}}"] == (1,)


@pytest.mark.parametrize(
    ("columns", "answers"),
    [
        pytest.param("121212", "1", id="wins before it blocks"),
        pytest.param("12121", "1", id="blocks"),
        pytest.param("334", "25", id="stops an open three"),
    ],
)
def test_the_robot(columns, answers):
    assert all(robot(after(columns).turn()) in answers for robot in (steady, expert))


def test_the_easy_robot_still_wins_and_blocks():
    assert easy(after("121212").turn()) == easy(after("12121").turn()) == "1"


@pytest.mark.parametrize("pair", ["steady easy", "easy random"])
def test_each_level_beats_the_one_below(pair):
    assert wins(Four, pair.split(), 2) == 2
