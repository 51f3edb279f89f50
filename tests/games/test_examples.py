import ast
import sys

import pytest

from gamehall import kit
from gamehall.kit import Refusal, cards, face, name_of, own_card
from gamehall.kit.match import Match
from gamehall.plugins import find_games
from gamehall.testing import Position, check, hands
from tests.games.duels import wins
from tests.support import EXAMPLES

FILES = {path.stem: path for folder in EXAMPLES for path in folder.glob("*.py")}
GAMES = find_games(EXAMPLES).named
TicTacToe, CrazyEights = GAMES["tictactoe"], GAMES["crazy_eights"]


@pytest.mark.parametrize("name", sorted(FILES))
def test_an_example_uses_only_the_public_interface(name):
    nodes = ast.walk(ast.parse(FILES[name].read_text()))
    ours = [n for n in nodes if isinstance(n, ast.ImportFrom) and n.module.startswith("gamehall")]
    assert {node.module for node in ours} == {"gamehall.kit"}
    assert {alias.name for node in ours for alias in node.names} <= set(kit.__all__)


@pytest.mark.parametrize("path", sorted(EXAMPLES[0].glob("*.py")), ids=lambda path: path.stem)
def test_the_first_folder_needs_no_other_package(path):
    nodes = list(ast.walk(ast.parse(path.read_text())))
    modules = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    modules += [each.name for node in nodes if isinstance(node, ast.Import) for each in node.names]
    assert {name.partition(".")[0] for name in modules} - sys.stdlib_module_names == {"gamehall"}


def test_tic_tac_toe_takes_under_forty_lines():
    assert len(FILES["tictactoe"].read_text().splitlines()) < 40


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


def test_crazy_eights_deals_from_the_top_and_a_stored_game_from_the_bottom():
    def first_deal(version):
        laid, dealt = Match(CrazyEights, {}, b"", version=version).resume().events[6:8]
        return laid.pieces, dealt.pieces

    (stock, hand), (old_stock, old_hand) = first_deal(2), first_deal(1)
    assert hand == stock[:-6:-1] == old_hand == old_stock[:5]


def test_tic_tac_toe_lights_only_the_line_and_lets_the_other_seat_begin():
    table = Position(TicTacToe, first=1).play(*["@a1", "@a2", "@c3", "@b2", "@b1", "@a3", "@c1"])
    assert (table.result.winners, table.view.places["board"].lit) == ((1,), (0, 1, 2))


@pytest.mark.parametrize("name", sorted(FILES))
def test_an_example_passes_a_strict_check(name):
    check(GAMES[name], games=8, strict=True)


def at_sea(settings=None, fleet=("a1-d1", "a2-c2", "a3-c3", "a4-b4")):
    table = Position(GAMES["sea_battle"], settings)
    for seat in 1, 0:
        for berth in fleet:
            table.answer(seat, berth)
    return table


def test_ships_may_not_cross():
    with pytest.raises(Refusal):
        at_sea(fleet=["a1-d1", "b1-b3"])


def test_a_ship_sinks_when_all_of_it_is_hit_and_a_streak_goes_on_until_a_miss():
    table = at_sea({"streak": True}).play("a4", "b4", "a1", "h8")
    chart = table.view.places["chart.0"]
    assert [face(chart[cell]).color for cell in ("a4", "a1", "h8")] == ["black", "red", "white"]
    assert (table.prompt.seat, table.view.counters["afloat.1"].value) == (1, 3)
    assert table.view.seen_by(1).places["sea.0"].pieces == []


def village():
    """Seats 0 and 1 are the wolves, and seat 2 is the seer."""
    seer, wolf = GAMES["werewolf"].emblem[:0:-1]
    return Position(GAMES["werewolf"], stacked=[[wolf, wolf, seer]])


def test_the_seer_alone_learns_what_it_saw_and_the_victim_leaves():
    table = village().play(name_of(3), name_of(3), name_of(1))
    visions = [table.view.seen_by(seat).places["visions"].pieces for seat in (2, 0)]
    assert visions == [["{seat:1} is a wolf"], []]
    assert (table.view.out, 3 in table.prompts) == ((3,), False)


def test_a_tied_vote_banishes_nobody_and_the_wolves_win_at_half():
    table = village().play(name_of(3), name_of(3), name_of(1))
    table.play(name_of(2), "Nobody", name_of(0), "Nobody", "Nobody", "Nobody")
    assert table.view.out == (3,)
    table.play(name_of(2), name_of(2), name_of(0)).play(name_of(4), name_of(4), *["Nobody"] * 3)
    assert table.result.winners == (0, 1)


def fireworks(*dealt):
    """Cards are dealt from the end of the shuffle, one at a time round the table."""
    top = [own_card(card[-1], color=card[:-1]) for card in dealt]
    rest = Position(GAMES["fireworks"], {"seats": 2}).events
    deck = list(next(event.pieces for event in rest if isinstance(event, kit.events.Lay)))
    for card in top:
        deck.remove(card)
    return Position(GAMES["fireworks"], {"seats": 2}, stacked=[deck + top[::-1]])


def test_a_hint_stays_with_its_cards_and_costs_a_token():
    table = fireworks("red5", "blue1", "red4", "red1").play("Tell {seat:1} red", "Launch 1")
    hand = table.view.seen_by(1).places["hand.1"]
    assert (hand.tags[0], hand[0], len(table["blue"])) == ("red", "?", 1)
    assert table.view.counters["hints"].value == 7


def test_three_fuses_are_a_loss_for_everyone():
    table = fireworks("red5", "blue5", "red4").play(*["Launch 1"] * 3)
    assert (table.result.shared, table.result.winners) == ("lost", ())


def test_a_clue_may_not_hold_a_word_from_the_table_and_guesses_score_by_position():
    table = Position(GAMES["threads"], {"seats": 3})
    one, two, three = table["thread.0"]
    with pytest.raises(Refusal, match=f"may not hold “{face(two).big}”"):
        table.play(f"big {face(two).big.upper()}S")
    table.play("zzz", [one, three, two], [one, two, three])
    assert table.view.scores == [(3, 1, 3)]


def test_reversi_turns_what_is_outflanked_and_scores_the_discs():
    table = Position(GAMES["reversi"], first=1).play("d3")
    assert (table.prompt.seat, face(table.view.places["board"]["d4"]).color) == (0, "black")
    table.play(*["c3", "b3", "d2", "e1", "d6", "d7", "e3", "f4"])
    assert (table.result.winners, table.result.totals) == ((1,), (0, 13))


@pytest.mark.parametrize(("name", "robot"), [("sea_battle", "hunter"), ("reversi", "cornering")])
def test_an_examples_robot_beats_random_play(name, robot):
    assert wins(GAMES[name], [robot, "random"], 20) >= 14
