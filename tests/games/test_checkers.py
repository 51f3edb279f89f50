import pytest

from gamehall.games.checkers import Checkers, rules
from gamehall.games.checkers.robot import expert
from gamehall.games.checkers.rules import BLACK, WHITE, Man
from gamehall.testing import Position
from tests.games.duels import wins


def men(black, white):
    """Squares as in "11 15 K3", where K is a king."""
    return {
        int(name.lstrip("K")): Man(side, name[0] == "K")
        for side, names in ((BLACK, black), (WHITE, white))
        for name in names.split()
    }


@pytest.fixture
def position(monkeypatch):
    def black_to_move(black, white, **settings):
        monkeypatch.setattr(rules, "START", men(black, white))
        return Position(Checkers, settings)

    return black_to_move


def on_the_board(table):
    return rules.men_on(table.view.places["board"])


def test_the_number_of_games_of_each_length_is_the_published_one():
    def games(board, side, length):
        following = (rules.after(board, move) for move in rules.moves(board, side))
        return sum(games(each, 1 - side, length - 1) for each in following) if length else 1

    assert [games(rules.START, BLACK, n) for n in range(1, 6)] == [7, 49, 302, 1469, 7361]


@pytest.mark.parametrize(
    ("black", "white", "moves"),
    [
        pytest.param("11", "32", "11-15 11-16", id="a man goes forwards"),
        pytest.param("K11", "32", "11-7 11-8 11-15 11-16", id="a king goes both ways"),
        pytest.param("1 15", "18", "15x22", id="a capture is forced"),
        pytest.param("15", "10", "15-18 15-19", id="a man does not capture backwards"),
        pytest.param("15", "18 22", "15-19", id="a jump needs an empty square"),
        pytest.param("15", "18 26", "15x22x31", id="a capture is finished"),
        pytest.param("15", "18 19 26", "15x22x31 15x24", id="the shorter capture may be chosen"),
        pytest.param("22", "26 27", "22x31", id="crowning ends the move"),
        pytest.param("K22", "26 27", "22x31x24", id="a king jumps on from the far row"),
        pytest.param(
            "K2", "6 7 14 15", "2x9x18x11x2 2x11x18x9x2", id="a king may come full circle"
        ),
    ],
)
def test_the_legal_moves(position, black, white, moves):
    assert set(position(black, white).prompt.choices) == set(moves.split())


def test_captures_can_be_made_optional_but_must_still_be_finished(position):
    assert set(position("15", "18 26", forced=False).prompt.choices) == {"15x22x31", "15-19"}


def test_a_capture_takes_each_piece_that_it_jumps_and_crowns_the_man(position):
    table = position("15", "12 18 26").play("15x22x31")
    assert on_the_board(table) == men("K31", "12")
    assert table.view.counters["taken.0"].value == 2


def test_a_king_that_comes_full_circle_is_still_there(position):
    assert on_the_board(position("K2", "6 7 14 15 32").play("2x9x18x11x2")) == men("K2", "32")


def test_a_side_with_no_pieces_loses(position):
    assert position("15", "18").play("15x22").result.winners == (0,)


def test_a_side_that_is_blocked_loses(position):
    assert position("18 22", "29").play("22-25").result is None
    assert position("18 25", "29").play("18-22").result.winners == (0,)


def test_the_third_time_that_a_position_comes_up_is_a_draw(position):
    there_and_back = ["1-5", "32-28", "5-1", "28-32"]
    table = position("K1", "K32").play(*(there_and_back * 2)[:-1])
    assert not table.result
    assert table.play("28-32").result.winners == ()


WANDERING = ["1-5", "32-28", "5-9", "28-24", "9-13", "24-20", "13-17", "20-16", "17-21", "16-19"]


def test_a_run_of_moves_by_kings_alone_is_a_draw(position):
    table = position("K1 4", "K32", quiet=5).play(*WANDERING[:-1])
    assert not table.result
    assert table.play(WANDERING[-1]).result.winners == ()


def test_moving_a_man_starts_the_count_again(position):
    assert not position("K1 4", "K32", quiet=5).play(*WANDERING[:-2], "4-8", "16-19").result


def test_whoever_goes_first_is_black_and_sees_the_board_from_that_side():
    table = Position(Checkers, first=1)
    assert (table.prompt.seat, table.view.places["board"].turned) == (1, (1,))
    assert "11-15" in table.prompt.choices


def test_the_robot_gives_one_man_to_take_two(position):
    assert expert(position("11 13 15", "18 22 26").turn()) == "13-17"


@pytest.mark.parametrize("pair", ["steady easy", "easy random"])
def test_each_level_beats_the_one_below(pair):
    assert wins(Checkers, pair.split(), 2) == 2
