"""Boards, counters, pieces of a game's own, results, and who is told of them."""

import operator

import msgspec
import pytest

from gamehall.kit import (
    DECK,
    Face,
    Result,
    Trick,
    TrickRules,
    cards,
    cells,
    die,
    disc,
    events,
    face,
    name_of,
    own_card,
    pips,
    rank,
    suit,
    tile,
)  # fmt: skip
from gamehall.kit.words import plain
from gamehall.testing import Position, hands
from tests.kit.support import after, game, told

RED, BLACK = disc("red"), disc("black")


def test_equal_pieces_and_piles_keep_to_their_own_cells():
    def actions(self):
        board = self.grid("board", 3, 1)
        for cell in board.cells():
            self.put(board, cell, RED)
        self.put(board, "a1", [BLACK, RED])
        self.shift(board, "c1", "a1")
        self.take(board, (0, 0), self.place("taken"))

    table = after(actions)
    board = table.view.places["board"]
    assert [board.pile(cell) for cell in board.cells()] == [[BLACK, RED], [RED], []]
    assert (board["a1"], board[2, 0], table["taken"]) == (RED, "", [RED])


def test_a_board_may_name_its_cells_and_leave_some_out():
    table = after(lambda self: self.grid("board", 2, 2, names=["", "1", "2", ""]))
    board = table.view.places["board"]
    assert (board.cells(), board.cell("2"), board.name_of((1, 0))) == (
        [(1, 0), (0, 1)],
        (0, 1),
        "1",
    )
    assert not any(map(board.has, [(0, 0), (-1, 1), (0, 2)]))


def test_columns_past_z_have_two_letters():
    assert cells(28, 1)[-3:] == ["@z1", "@aa1", "@ab1"]


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda self: self.move(RED, None, self.grid("b", 1, 1)), "board.at.cell."),
        (lambda self: self.take(self.grid("b", 1, 1), "a1"), "no piece in cell a1"),
        (lambda self: self.put(self.grid("b", 1, 1), (1, 0), RED), r"no cell \(1, 0\)"),
        (lambda self: self.put(self.grid("b", 1, 1), "a1", [7]), "is a string"),
        (lambda self: self.grid("b", 99, 99), "from 1 to 1024 cells"),
        (lambda self: self.grid("b", 2, 1, names="aa"), "2 different names"),
        (lambda self: self.grid("b", 2, 1, look="checkered"), "there are: plain, chequered"),
        (lambda self: self.place("p", "pile"), "there are: hand, trick, stack"),
        (lambda self: self.place("p", seen="team"), "there are: all, owner, none, others"),
        (lambda self: self.place("p", seen=[3]), "no seat 3: they are 0 to 2"),
        (lambda self: self.place("p", seen="others"), "needs an owner"),
        (lambda self: self.place("p").top, "is empty"),
        (lambda self: self.show(self.place("p"), "QS"), "is not there"),
        (lambda self: self.group(self.place("p"), [["QS"]]), "is not there"),
        (lambda self: self.pay(6, self.counter("c", 5), None), "to what its source holds"),
        (lambda self: self.counter("c", 2.5), "whole number"),
        (lambda self: self.score([1, 2, 3], reasons="Gin"), "a reason for each seat"),
        (lambda self: self.ranked([1]), "one value for each seat"),
        (lambda self: disc("pink"), "no colour 'pink'; use one of: red"),
        (lambda self: die(20), "from 0 to 9"),
    ],
)
def test_an_authors_mistake_says_what_to_do(mistake, message):
    with pytest.raises((ValueError, TypeError), match=message):
        after(mistake)


def test_a_piece_of_a_games_own_reads_back_whatever_its_words():
    words = "50%: {QS} %3A"
    piece = own_card(words, "a:b", color="red", pips=(3, 5), image="x.svg")
    assert face(piece) == Face("card", "red", words, "a:b", (3, 5), "x.svg")
    assert plain(f"{{{tile(words)}}}") == words
    assert (pips(die(5)), face(disc("red", crown=True)).crown) == (5, True)


@pytest.mark.parametrize("piece", ["QS", "die: hard", "disc:jockey", "card", "card: a note"])
def test_any_other_piece_is_still_a_tile_of_its_name(piece):
    assert face(piece) == Face(big=piece)


def test_a_seats_name_is_filled_in_as_it_stands():
    assert plain(f"{name_of(1)} beat {name_of(2)}", ["Ann", "{red}"]) == "{red} beat Player 3"


def seen(actions, seat):
    table = after(actions)
    return msgspec.json.encode([told(table, seat), table.view.seen_by(seat)])


def pack(wolves, cubs):
    def actions(self):
        den = self.place("den", "row", wolves, counted=False)
        chart = self.grid("chart", 2, 2, wolves)
        self.lay(den, ["wolf"] * cubs)
        self.move(["cub"] * cubs, None, den)
        self.take(den, cubs)
        self.put(chart, (cubs % 2, 0), [RED] * cubs)
        self.mark(den, "wolf")
        self.group(den, [["wolf"] * cubs])
        self.channel("Pack", wolves)
        self.say(f"{cubs} cubs", to=wolves)
        self.set_count(self.counter("meals", cubs, owner=wolves[0], seen="owner"), cubs + 1)

    return actions


@pytest.mark.parametrize("seat", [0, None])
def test_what_is_for_some_seats_leaves_no_trace_for_the_others(seat):
    assert seen(pack([1], 1), seat) == seen(pack([2, 1], 2), seat)
    assert seen(pack([1], 1), 1) != seen(pack([1], 2), 1)


def test_a_hand_held_outwards_is_hidden_from_its_owner_and_from_spectators():
    view = after(lambda self: self.lay(self.place("hand", "row", "others", owner=0), "QS")).view
    held = [view.seen_by(seat).places["hand.0"].pieces for seat in (0, 1, 2, None)]
    assert held == [["?"], ["QS"], ["QS"], ["?"]]


def test_a_card_shown_in_a_hand_tells_nothing_of_where_it_lies():
    def holding(hand):
        def actions(self):
            place = self.place("hand", "hand", "owner", owner=1)
            self.lay(place, cards(hand))
            self.show(place, "9H")

        return actions

    assert b"9H" in seen(holding("2C 3C 9H"), 0) == seen(holding("9H KS AS"), 0)


def test_a_hidden_boards_cell_that_is_seen_to_be_emptied_stays_so_until_it_is_filled():
    def actions(self):
        board = self.grid("board", 4, 1, "none")
        for cell in board.cells():
            self.put(board, cell, RED)
        self.show(board, at=["a1", "b1", "c1"])
        for cell in "a1", "b1", "d1":
            self.take(board, cell)
        self.show(board)
        self.put(board, "b1", BLACK)

    assert after(actions).view.seen_by(0).places["board"].shown == {0: "@a1"}


def test_what_is_shown_tagged_or_lit_stays_with_its_piece():
    def actions(self):
        row = self.place("row", seen="none")
        self.lay(row, ["a", "b", "a", "c"])
        self.show(row, at=[0, 3])
        self.tag(row, {2: "x", 3: "y"})
        self.mark(row, at=[1, 3])
        self.take(row, 2)
        self.move("b", row, None)

    row = after(actions).view.places["row"]
    assert (row.pieces, row.shown, row.tags, row.lit) == (
        ["a", "c"],
        {0: "a", 1: "c"},
        {1: "y"},
        (1,),
    )


@pytest.mark.parametrize(
    ("ending", "result"),
    [
        (lambda self: self.ranked([5, 9, 9]), Result((1, 2), (0, 0, 0), (3, 1, 1))),
        (lambda self: self.shared(won=True), Result((0, 1, 2), (0, 0, 0), shared="won")),
        (lambda self: self.shared(won=False), Result((), (0, 0, 0), shared="lost")),
    ],
)
def test_a_result_may_be_a_ranking_or_shared(ending, result):
    def script(self):
        yield self.pause()
        return ending(self)

    assert Position(game(script)).result == result


def test_a_game_may_use_the_kits_newer_names_for_its_own_ends():
    def script(self):
        self.grid = self.counter = self.show = self.tag = self.put = None
        hand = self.places("hand", "hand")[0]
        self.move(self.first(), None, hand)
        yield self.pick(0, hand, hand)

    table = Position(game(script, first=lambda self: "QS", take=None))
    assert table.play("QS").result


class Whist(TrickRules):
    """The jack of clubs is the top spade, seat 2 sits out, and seat 3 plays for seat 1."""

    name, seat_counts, trump = "whist", (4,), "S"

    def play(self):
        self.lay_out()
        self.left = self.deal(DECK, size=3)
        self.show(self.hand[1], self.hand[1])
        return (yield from self.trick(0)).taker

    def trick_suit(self, card):
        return "S" if card == "JC" else suit(card)

    def trick_rank(self, card):
        return 15 if card == "JC" else rank(card)

    def trick_seats(self, leader):
        return [seat for seat in self.clockwise_from(leader) if seat != 2]

    def played_by(self, seat):
        return 3 if seat == 1 else seat


def test_a_trick_follows_the_games_hooks():
    table = Position(Whist, stacked=[hands("AS", "JC 2C 2H", "", "3D 4D 5D", size=3)]).play("AS")
    assert (table.prompt.seat, table.prompt.place, table.prompt.pieces) == (3, "hand.1", ("JC",))
    table.play("JC", "3D")
    assert events.Take(Trick(0, ("AS", "JC", "3D"), 1, (0, 1, 3))) in table.events
    assert (table.view.places["taken.1"].heaps, len(table.view.places["hand.1"].shown)) == (1, 2)


def test_links_join_each_cell_of_a_line_to_the_next():
    lines = [["a1", "b1", "c1"], [(2, 0), "b1"], ["c2", "a1"]]
    table = after(lambda self: self.grid("board", 3, 2, look="lines", links=lines))
    board = table.view.places["board"]
    assert board.links == ((0, 1), (0, 5), (1, 2))
    assert board.linked("a1") == [(1, 0), (2, 1)]
    assert board.linked("b1") == [(0, 0), (2, 0)]
    assert board.linked((0, 1)) == []


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ({"links": [["a1", "b1"]], "look": "plain"}, 'look="lines"'),
        ({"links": ["a1", "b1"]}, "two cells or more"),
        ({"links": [(0, 0), (1, 0)]}, "two cells or more"),
        ({"links": [["a1", "c1"]]}, "no cell 'c1'"),
        ({"names": [["a", "b"]]}, "one flat list"),
    ],
)
def test_a_board_that_cannot_be_drawn_is_refused(more, message):
    with pytest.raises(ValueError, match=message):
        after(lambda self: self.grid("board", 2, 1, **{"look": "lines", **more}))


def test_a_cell_is_a_target_for_move_and_take():
    def actions(self):
        spare, board, other = (
            self.place("spare"),
            self.grid("board", 2, 1),
            self.grid("other", 1, 1),
        )
        self.lay(spare, ["red", "blue", "green"])
        self.move("blue", spare, board.at("a1"))
        assert self.take(spare, 0, board.at("a1")) == "red"
        self.move(["white", "black"], None, board.at("b1"))
        self.take(board, "b1", other.at("a1"))

    places = after(actions).view.places
    assert list(places["spare"]) == ["green"]
    assert [places["board"].pile(cell) for cell in ("a1", "b1")] == [["blue", "red"], ["white"]]
    assert places["other"]["a1"] == "black"


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda self, row, board: self.take(row, 0, board), "board.at"),
        (lambda self, row, board: self.move("red", row, board.column(0)), "board.at"),
        (lambda self, row, board: self.move("red", None, row.at(0)), "the place itself"),
        (lambda self, row, board: self.move("red", board.at("a1"), row), "take.board, cell"),
        (lambda self, row, board: self.move("red", board, row), "take.board, cell"),
        (lambda self, row, board: operator.setitem(board, "a1", "red"), "self.put"),
        (lambda self, row, board: operator.setitem(row, 0, "red"), "self.replace"),
        (lambda self, row, board: operator.delitem(row, 0), "self.take"),
    ],
)
def test_a_wrong_way_to_move_a_piece_names_the_right_one(mistake, message):
    def actions(self):
        self.lay(row := self.place("row"), "red")
        mistake(self, row, self.grid("board", 2, 2))

    with pytest.raises((TypeError, ValueError), match=message):
        after(actions)


def test_one_seat_scores_with_a_reason_to_a_line():
    view = after(lambda self: self.score({1: 4}, "Hand", reasons={1: ["A pair", "Fifteen"]})).view
    assert view.scores == [(0, 4, 0)]
    assert view.score_notes[0].reasons == ("", "A pair\nFifteen", "")
