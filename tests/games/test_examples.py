import ast

import pytest

from gamehall import kit
from gamehall.kit import Refusal, cards
from gamehall.plugins import find_games
from gamehall.testing import Position, hands
from tests.games.duels import wins
from tests.support import ROOT

EXAMPLES = ROOT / "examples"
GAMES = find_games([EXAMPLES]).named
TicTacToe, CrazyEights = GAMES["tictactoe"], GAMES["crazy_eights"]


@pytest.mark.parametrize("name", sorted(path.name for path in EXAMPLES.glob("*.py")))
def test_an_example_uses_only_the_public_interface(name):
    nodes = ast.walk(ast.parse((EXAMPLES / name).read_text()))
    ours = [n for n in nodes if isinstance(n, ast.ImportFrom) and n.module.startswith("gamehall")]
    assert {node.module for node in ours} == {"gamehall.kit"}
    assert {alias.name for node in ours for alias in node.names} <= set(kit.__all__)


def test_tic_tac_toe_takes_under_forty_lines():
    assert len((EXAMPLES / "tictactoe.py").read_text().splitlines()) < 40


@pytest.mark.parametrize(
    ("moves", "winners"),
    [("a1 a2 b1 b2 c1", (0,)), ("a1 c1 b1 b2 c3 a3", (1,)), ("b2 a1 c3 c1 b1 b3 a2 c2 a3", ())],
)
def test_three_in_a_line_wins_and_a_full_board_is_a_draw(moves, winners):
    table = Position(TicTacToe).play(*(f"@{cell}" for cell in moves.split()))
    assert table.result.winners == winners


def test_a_marked_cell_cannot_be_marked_again():
    with pytest.raises(Refusal):
        Position(TicTacToe).play("@a1", "@a1")


@pytest.mark.parametrize(("moves", "cell"), [("a1 b2 b1", "@c1"), ("a1 a2 b1 b2 c3", "@c2")])
def test_the_tic_tac_toe_robot_wins_or_else_blocks(moves, cell):
    table = Position(TicTacToe).play(*(f"@{cell}" for cell in moves.split()))
    assert TicTacToe.robots["steady"](table.turn()) == cell


def eights(first, second, stock):
    deck = hands(first, second, size=7) + cards(stock)
    return Position(CrazyEights, {"seats": 2}, stacked=[deck])


def test_a_card_must_match_the_suit_or_the_rank_or_be_an_eight():
    table = eights("2C 5D 8H 3D 4H 6S KS", "2D 7D 9D TD JD QD KD", "5C")
    assert table.prompt.pieces == ("2C", "5D", "8H")


def test_an_eight_calls_the_suit():
    table = eights("2C 5D 8H 3D 4H 6S KS", "2S 7H 9D TD JD QD KD", "5C").play("8H", "♠ Spades")
    assert (table.prompt.pieces, table.view.caption) == (("2S",), "The suit is spades")


@pytest.mark.parametrize(("drawn", "next_seat"), [("AC", 0), ("AH", 1)])
def test_a_player_who_cannot_play_draws_and_may_play_a_match(drawn, next_seat):
    table = eights("2D 3D 4D 6D 7D 9D TD", "2S 3S 4S 6S 7S 9S TS", f"5C {drawn}").play("Draw")
    assert drawn in table["hand.0"]
    assert table.prompt.seat == next_seat


def test_the_winner_scores_what_the_others_hold():
    table = eights("2C 3C 4C 6C 7C 9C TC", "JC QC KC AC 8C 8D 8H", "5C")
    for mine, theirs in zip(cards("2C 3C 4C 6C"), cards("JC QC KC AC"), strict=True):
        table.play(mine, theirs)
    table.play("7C", "8C", "♣ Clubs", "9C", "8D", "♣ Clubs", "TC")
    assert (table.result.winners, table.result.totals) == ((0,), (50, 0))


def test_the_crazy_eights_robot_beats_random_play_more_often_than_not():
    assert wins(CrazyEights, ["steady", "random"], 150) > 75
