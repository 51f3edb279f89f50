"""The script machinery, and who is told what."""

import random

import pytest
from zope.interface.verify import verifyObject

from gamehall.kit import IGame, ITable, Prompt, Refusal, Rules, Turn, View, cards, events, winning
from gamehall.kit.match import Diverged, Match
from gamehall.kit.robots import at_random, consult
from gamehall.testing import Position, hands
from tests.kit.support import game, told


@game
def Auction(self):
    bids = yield [self.choose(seat, "123") for seat in (2, 0)]
    self.say(" ".join(bids))
    yield self.pause()
    self.say(str(self.chance.below(1000)))
    yield self.choose(1, ["go"])
    return 0


@game
def Secrets(self):
    hand, stock = self.places("hand", "hand", "owner"), self.place("stock", "stack", "none")
    self.lay(stock, cards("AS 2C 3C"))
    self.move(stock[:2], stock, hand[0])
    self.move("AS", hand[0], hand[1])
    self.mark(hand[1], ["AS"])
    yield self.pick(1, hand[1], hand[1])
    self.move("AS", hand[1], self.place("pile"))


def test_a_named_subclass_is_a_game_and_its_instances_are_tables():
    class TwoWords(Rules):
        """First line.

        More.
        """

        name = "two_words"
        play = Auction.play

    class Variant(TwoWords):
        name = "variant"

    class Unnamed(TwoWords):
        pass

    assert verifyObject(IGame, TwoWords)
    assert verifyObject(ITable, Match(TwoWords, {}, b"").table)
    assert (TwoWords.title, TwoWords.rule_book) == ("Two Words", "First line.\n\nMore.")
    assert (Variant.title, Variant.rule_book) == ("Variant", TwoWords.rule_book)
    assert not IGame.providedBy(Unnamed)


@pytest.mark.parametrize("order", [(0, 2), (2, 0)])
def test_answers_asked_together_reach_the_script_in_the_order_asked(order):
    table = Position(Auction)
    table.answer(order[0], str(order[0] + 1))
    assert (table.events, list(table.prompts)) == ([], [order[1]])
    table.answer(order[1], str(order[1] + 1))
    assert table.events[0] == events.Say("3 1")


def test_a_seat_cannot_answer_twice_or_out_of_turn():
    table = Position(Auction).answer(0, "1")
    for seat in 0, 1, 7:
        with pytest.raises(Refusal, match="not your turn"):
            table.answer(seat, "1")


def test_only_a_paused_table_resumes():
    match = Match(Auction, {}, b"")
    assert match.paused
    match.resume()
    with pytest.raises(Refusal, match="not paused"):
        match.resume()


@pytest.mark.parametrize(("returned", "winners"), [(0, (0,)), ({2, 1}, (1, 2)), (None, ())])
def test_a_script_returns_a_winner_several_or_none(returned, winners):
    def script(self):
        yield self.pause()
        return returned

    assert Position(game(script)).result.winners == winners


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda self: "a string", "yield a prompt"),
        (lambda self: [self.choose(0, "a"), self.choose(0, "b")], "one thing at a time"),
        (lambda self: [self.place("a"), self.place("a")], "already a place called a"),
        (lambda self: self.pick(0, self.place("a", seen="none"), []), "cannot see a"),
        (lambda self: self.move("QS", self.place("a"), None), "from a is not there"),
        (lambda self: self.gather([self.place("a", seen="none")], None), "a is not public"),
        (lambda self: (self.choose(seat, "a") for seat in self.seats), "`yield from` before"),
        (lambda self: self.score([1]), "one number for each seat"),
        (lambda self: self.score(1, 5), "or {seat: points}"),
        (lambda self: self.score({3: 5}), "there is no seat 3"),
        (lambda self: self.score({1: 5}, reasons="A pair"), "or {seat: reason}"),
        (lambda self: cards("XX"), "the script raised a refusal"),
    ],
)
def test_an_authors_mistake_is_an_error_that_names_it(mistake, message):
    def script(self):
        yield mistake(self)

    with pytest.raises((TypeError, ValueError, RuntimeError), match=message):
        Position(game(script))


def test_a_play_method_that_never_yields_is_told_to():
    with pytest.raises(TypeError, match="play must yield"):
        Position(game(lambda self: 0))


def test_a_string_is_one_piece_or_choice():
    def script(self):
        self.lay(pile := self.place("pile"), "QS")
        self.mark(pile, "QS")
        yield self.pick(0, pile, pile, instead="Pass")

    table = Position(game(script))
    assert (table["pile"], table.view.places["pile"].marked) == (["QS"], ("QS",))
    assert table.prompt.choices == ("Pass",)


def test_a_place_serves_wherever_a_sequence_does():
    def script(self):
        self.lay(pile := self.place("pile"), cards("QS 2C QS"))
        assert (pile.index("2C"), pile.count("QS"), len(random.sample(pile, 2))) == (1, 2, 2)
        yield self.choose(0, [self.chance.choice(pile)])

    assert Position(game(script), stacked=["2C"]).prompt.choices == ("2C",)


def test_places_decide_what_each_seat_is_told():
    table = Position(Secrets)

    def pieces(seat):
        return [" ".join(event.pieces) for event in told(table, seat) if hasattr(event, "pieces")]

    assert pieces(0) == ["? ? ?", "AS 2C", "AS"]
    assert pieces(1) == ["? ? ?", "? ?", "AS", "AS"]
    assert pieces(2) == pieces(None) == ["? ? ?", "? ?", "?"]
    assert not events.are_public(table.events, table.view.places)
    assert events.are_public(table.play("AS").events[-3:], table.view.places)


def test_a_view_shows_a_seat_its_own_pieces_and_the_backs_of_the_rest():
    view = Position(Secrets).view
    mine, theirs = view.seen_by(1).places, view.seen_by(None).places
    assert (mine["hand.1"].pieces, mine["hand.1"].marked) == (["AS"], ("AS",))
    assert (theirs["hand.1"].pieces, theirs["hand.1"].marked) == (["?"], ())
    assert mine["hand.0"].pieces == mine["stock"].pieces == ["?"]


def test_a_robot_cannot_change_the_table_through_its_turn():
    table = Position(Secrets)
    turn = table.turn()
    turn.view.places["hand.1"].pieces.clear()
    turn.view.notes[0] = "mine"
    assert (table["hand.1"], table.view.notes) == (["AS"], {})


def test_a_robots_illegal_answer_is_refused():
    with pytest.raises(Refusal):
        consult(lambda turn: "2C", Position(Secrets).turn())


def test_the_random_robot_reaches_every_answer_and_no_other():
    def answers(prompt):
        return {consult(at_random, Turn(prompt, View(), [], {}, seed)) for seed in range(50)}

    prompt = Prompt(0, "", "hand", ("a", "b", "c"), count=2, choices=("x",))
    assert answers(prompt) == {("a", "b"), ("a", "c"), ("b", "c"), ("x",)}
    assert answers(Prompt(0, "", "hand", ("a",), count=2, choices=("x",))) == {("x",)}


def test_a_replay_says_where_it_parts_from_the_record():
    match = Match(Auction, {}, b"one")
    steps = [match.resume(), match.answer(0, ["1"]), match.answer(2, ["1"]), match.resume()]
    with pytest.raises(Diverged, match="step 4 now has another outcome"):
        Match(Auction, {}, b"two").replay(steps, verbatim=True)
    with pytest.raises(Diverged, match="step 3 is now refused"):
        Match(Auction, {}, b"one").replay([*steps[:2], steps[1]])


def test_a_table_is_given_the_version_that_its_game_began_under():
    class Mended(Auction):
        name, version = "mended", 2

    assert Match(Mended, {}, b"").table.version == 2
    assert Match(Mended, {}, b"", version=1).table.version == 1


@pytest.mark.parametrize(
    ("trick", "trump", "winner"),
    [("5D AS KD 2D", None, "KD"), ("5D 2S AD 3S", "S", "3S"), ("5D AH 2D AC", "S", "5D")],
)
def test_the_highest_trump_or_card_of_the_suit_led_wins_a_trick(trick, trump, winner):
    assert winning(cards(trick), trump) == winner


def test_stated_hands_are_filled_up_from_the_rest_of_the_deck():
    deck = hands("QS 4H", "", "2C", size=3)
    assert (deck[:2], deck[6], len(set(deck))) == (["QS", "4H"], "2C", 9)
    with pytest.raises(ValueError, match="at most 1"):
        hands("QS 4H", size=1)
