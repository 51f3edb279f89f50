import pytest

from gamehall.games.hearts import Hearts
from gamehall.kit import View, cards, disc
from gamehall.testing import Position, hands
from tests.kit.support import game


def sets_up(self):
    board, hand = self.grid("board", 2, 2), self.place("hand", "hand", "owner", owner=0)
    chips = self.counter("chips", 100)
    self.new_deal()
    self.put(board, "a1", "red")
    self.move(cards("2C 3C"), None, hand)
    cell = yield self.pick_cell(0, board, [c for c in board.cells() if not board[c]])
    self.put(board, cell, "blue")
    self.pay(1, chips, None)
    yield self.pick(0, hand, hand)


def test_a_game_goes_on_from_its_stated_start():
    start = {
        "board": {"b1": "green", (0, 1): ["red", "white"]},
        "hand.0": cards("QS 4H"),
        "chips": 7,
    }
    table = Position(game(sets_up), start=start)
    before = table["board"]
    assert table.prompt.choices == ("a1", "b2")
    table.play("b2")
    assert table["board"] == ["@a1", "green", "white", "blue"]
    assert (before["b2"], table["board"]["b2"], table["board"][0, 1]) == ("", "blue", "white")
    assert table.prompt.pieces == ("4H", "QS")
    assert table.view.counters["chips"].value == 6
    folded = View(totals=table.view.totals)
    for event in table.events:
        event.apply(folded)
    assert folded == table.view


def test_several_pieces_may_be_one_string_and_a_robot_may_be_named():
    table = Position(Hearts, stacked=[hands("2C 3C 4C", "", "", "")]).play("2C  3C 4C")
    table.play_on("steady", lambda table: table.prompt.count == 1)
    assert {"2C", "3C", "4C"} <= {*table["hand.1"]}


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: Position(Hearts)["hand"], "no place 'hand'; there are: hand.0, hand.1"),
        (lambda: Position(game(sets_up))["chips"], "chips is a counter"),
        (lambda: Position(Hearts, stacked=cards("5H 5C")), r"write stacked=\[cards"),
        (lambda: Position(Hearts, stacked=[3]), r"write stacked=\[cards"),
        (lambda: Position(Hearts).play_on("clever"), "no robot 'clever'; there are: .*steady"),
        (lambda: Position(game(sets_up)).play((1, 1)), "an answer is text"),
        (lambda: Position(game(sets_up), start={"hand": []}), "no place 'hand' to start"),
        (lambda: Position(game(sets_up), start={"board": [disc("red")]}), "{cell: piece}"),
        (lambda: Position(game(sets_up), start={"board": {"c9": "red"}}), "no cell 'c9'"),
    ],
)
def test_a_mistake_in_a_test_says_what_to_write(mistake, message):
    with pytest.raises((KeyError, TypeError, ValueError), match=message):
        mistake()
