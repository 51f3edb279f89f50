"""Each kind of prompt: what it takes, what the script is given, and what a simple client can do."""

from random import Random

import pytest

from gamehall.kit import Refusal, cards, die, way
from gamehall.testing import Position
from tests.kit.support import asked, game

DICE = [die(5), die(2), die(5)]


def row(self, pieces=DICE, seen="all"):
    place = self.place(f"row{len(self.view.places)}", seen=seen)
    self.lay(place, pieces)
    return place


def board(self):
    return self.grid("board", 3, 2)


def some(self):
    return self.pick_some(0, row(self), DICE, least=0, most=2, instead=[way("Score", value=50)])


def one(self):
    return self.pick_some(0, row(self), DICE, most=1)


def order(self):
    return self.pick_order(0, row(self, cards("2C 3C 4C")), cards("2C 3C 4C"), count=2)


def number(self):
    named = {"Pot": 90, "Too much": 5000}
    return self.ask_number(0, range(40, 2001, 10), named=named, instead=["Fold"])


def text(self):
    return self.ask_text(0, "A clue", "Pass", most=8, test=lambda line: "no cats" * ("cat" in line))


def cell(self):
    return self.pick_cell(0, board(self), [(2, 1), "a1"], instead="Pass")


def column(self):
    return self.pick_column(0, board(self), [0, 2])


def route(self):
    return self.pick_route(0, board(self), {"hop": ["a1", (2, 0)], "step": ["a1", "a2"]})


def seat(self):
    return self.pick_seat(0, [1, 2])


def face_down(self):
    hidden, other = row(self, seen="none"), row(self)
    ways = [way(f"Card {at + 1}", hidden.at(at), value=at) for at in range(3)]
    return self.choose(0, [*ways, way("Swap", other.piece(die(2)), hidden, button="Swap")])


QUESTIONS = [some, one, order, number, text, cell, column, route, seat, face_down]


@pytest.mark.parametrize(
    ("question", "answer", "value"),
    [
        (some, [], ()),
        (some, [die(5)], (die(5),)),
        (some, [die(5), die(2)], (die(2), die(5))),
        (some, "Score", 50),
        (one, die(2), (die(2),)),
        (order, ["4C", "2C"], ("4C", "2C")),
        (number, "90", 90),
        (number, " 1,230\n", 1230),
        (number, "Fold", "Fold"),
        (text, "\ufeff a \t dog\r\n", "a dog"),
        (text, "e\u0301", "é"),
        (text, "<b>&", "<b>&"),
        (cell, "c2", (2, 1)),
        (cell, "Pass", "Pass"),
        (column, "3", 2),
        (route, "hop", "hop"),
        (seat, "{seat:2}", 2),
        (face_down, "Card 1", 0),
        (face_down, "Swap", "Swap"),
        (lambda self: self.choose(0, way("Draw", row(self), value=None)), "Draw", None),
    ],
)
def test_the_script_is_given_the_answer_in_its_own_terms(question, answer, value):
    table, given = asked(question)
    table.play(answer)
    assert given == [value]


@pytest.mark.parametrize(
    ("question", "answer", "reason"),
    [
        (some, DICE, "pick from 0 to 2, not 3"),
        (some, [die(2), die(2)], r"\[2\] is picked more often"),
        (one, [], "pick 1, not 0"),
        (order, ["2C", "2C"], "more often"),
        (number, "45", "from 40 to 2000 in steps of 10, or choose one of: Fold$"),
        (number, "2010", "from 40 to 2000"),
        (number, "9" * 5000, "from 40 to 2000"),
        (number, [], "from 40 to 2000"),
        (text, "a cat", "no cats"),
        (text, "  ", "from 1 to 8 characters, not 0"),
        (text, "far too long", "not 12"),
        (text, "{QS}", "braces"),
        (text, "a\x1b[2J", "cannot be seen"),
        (cell, "b1", "choose one of: c2, a1, Pass"),
        (seat, "0", "choose one of: Player 2, Player 3"),
    ],
)
def test_a_wrong_answer_is_refused_with_the_reason_and_can_be_put_right(question, answer, reason):
    table, given = asked(question)
    with pytest.raises(Refusal, match=reason):
        table.play(answer)
    assert given == []
    assert table.play(table.prompt.default).result


@pytest.mark.parametrize("question", QUESTIONS)
def test_every_listed_answer_is_legal_and_a_sample_is_one_of_them(question):
    prompt = asked(question)[0].prompt
    answers = list(prompt.answers())
    assert len(answers) == len(set(answers))
    assert all(asked(question)[0].play(answer).result for answer in answers)
    assert {prompt.check(prompt.sample(Random(seed))) for seed in range(200)} == set(answers)


@pytest.mark.parametrize("question", QUESTIONS)
def test_any_answer_in_the_first_protocols_form_is_legal(question):
    prompt = asked(question)[0].prompt
    pieces = [prompt.pieces[: prompt.count], prompt.pieces[-prompt.count :]] * bool(prompt.pieces)
    for answer in *pieces, *prompt.choices:
        assert asked(question)[0].play(answer).result


def test_a_number_prompt_lists_a_few_amounts_after_its_other_choices():
    assert asked(number)[0].prompt.choices == ("Fold", "40", "90", "2000")
    plain = asked(lambda self: self.ask_number(0, range(1, 1001)))[0].prompt
    assert 4 <= len(plain.choices) <= 8


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda self: self.ask_number(0, range(50, 50)), r"write range\(least, most \+ 1\)"),
        (lambda self: self.pick_cell(0, board(self), [(3, 0)]), r"no cell \(3, 0\).*called c2"),
        (lambda self: self.pick_cell(0, board(self), ["z9"]), "no cell 'z9'"),
        (lambda self: self.pick_cell(0, board(self), []), "no cell to pick"),
        (lambda self: self.pick_cell(0, row(self), ["a1"]), "open a board with self.grid"),
        (lambda self: self.pick_column(0, board(self), [3]), "no column 3"),
        (lambda self: self.pick_some(0, row(self), DICE, least=4), "from 4 to 3"),
        (lambda self: self.pick_some(0, row(self, seen="none"), DICE), "offer positions"),
        (lambda self: self.pick_some(0, row(self), DICE, instead=die(2)), "rename the choice"),
        (lambda self: self.pick_order(0, row(self), []), "0 of 0"),
        (lambda self: self.ask_text(0, "", "cat", test=lambda line: "no"), "default must pass"),
        (lambda self: self.ask_text(0, "", "cat", most=10_000), "up to 500"),
        (lambda self: way("a", (1, 2)), "press a place"),
        (lambda self: self.place("hand", "hand").at(0), 'make it a "row"'),
        (lambda self: row(self).at(3), "has no position 3"),
    ],
)
def test_an_authors_mistake_raises_at_its_own_line_and_says_what_to_do(mistake, message):
    with pytest.raises((ValueError, TypeError), match=message) as raised:
        asked(mistake)
    assert "<lambda>" in [entry.name for entry in raised.traceback]


@game
def SettingUp(self):
    def set_up(seat):
        first = yield self.choose(seat, "ab")
        yield self.pause()
        return first, (yield self.ask_number(seat, range(10))) if first == "a" else None

    self.say(repr((yield from self.side_by_side(map(set_up, (2, 0))))))


def test_scripts_side_by_side_go_at_each_seats_own_pace():
    table = Position(SettingUp).answer(0, "a")
    assert {seat: bool(prompt.number) for seat, prompt in table.prompts.items()} == {0: 1, 2: 0}
    table.answer(0, "7")
    assert list(table.prompts) == [2]
    assert table.answer(2, "b").events[0].text == "[('b', None), ('a', 7)]"


@pytest.mark.parametrize(
    "question",
    [
        lambda self, why: self.pick_cell(0, self.grid("b", 2, 2), ["a1"], why=why),
        lambda self, why: self.pick_column(0, self.grid("b", 2, 2), [0], why=why),
        lambda self, why: self.pick_route(0, self.grid("b", 2, 2), {"on": ["a1", "a2"]}, why=why),
        lambda self, why: self.pick_seat(0, [1], why=why),
        lambda self, why: self.choose(0, ["Go"], why=why),
    ],
)
def test_any_question_may_say_why_the_rest_is_refused(question):
    table, _ = asked(lambda self: question(self, "that is in a mill"))
    with pytest.raises(Refusal, match="that is in a mill; choose one of: "):
        table.play("b2")
