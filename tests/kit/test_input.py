"""What people type: options, cards and answers."""

import pytest

from gamehall.kit import Option, Prompt, Refusal, cards, cells
from gamehall.kit.options import settle
from gamehall.kit.pieces import in_order
from gamehall.kit.words import plain

OPTIONS = [
    Option("target", 100, "", range(1, 1001)),
    Option("blind_nil", False, ""),
    Option("moon", "add", "", {"add": "Add", "safe": "Safe"}),
    Option("seats", 4, "", [3, 4, 5]),
]


def test_options_left_out_take_their_defaults():
    assert settle(OPTIONS, {}) == {"target": 100, "blind_nil": False, "moon": "add", "seats": 4}


def test_options_are_read_whatever_their_case_and_spacing():
    typed = {" Target": " 050\r\n", "BLIND-NIL": "Yes", "moon": "SAFE ", "seats": 3}
    assert settle(OPTIONS, typed) == {"target": 50, "blind_nil": True, "moon": "safe", "seats": 3}


@pytest.mark.parametrize(
    ("given", "valid"),
    [
        ({"targte": 5}, "target, blind_nil, moon, seats"),
        ({"target": 0}, "from 1 to 1000"),
        ({"target": "ten"}, "from 1 to 1000"),
        ({"target": 1.5}, "from 1 to 1000"),
        ({"target": True}, "from 1 to 1000"),
        ({"target": "9" * 5000}, "from 1 to 1000"),
        ({"target": "²"}, "from 1 to 1000"),
        ({"blind_nil": "maybe"}, "yes or no"),
        ({"moon": None}, "one of add, safe"),
        ({"seats": 6}, "one of 3, 4, 5"),
    ],
)
def test_a_bad_option_is_refused_with_the_valid_ones(given, valid):
    with pytest.raises(Refusal, match=valid):
        settle(OPTIONS, given)


def test_a_default_must_be_among_the_values():
    with pytest.raises(ValueError, match="default of option size"):
        Option("size", 9, "", range(5))


@pytest.mark.parametrize("fields", [(1,), (3,), ("a",), (0.5, [0.5, 1.5]), (5, [5, "none"])])
def test_an_option_whose_values_could_not_be_typed_or_sent_is_refused(fields):
    with pytest.raises(ValueError, match="all integers or all strings"):
        Option("size", fields[0], "", *fields[1:])


def test_cards_are_read_as_people_write_them():
    assert cards(" qs, 10h\t2C4d\n") == ["QS", "TH", "2C", "4D"]
    with pytest.raises(Refusal, match="'1S' is not a card"):
        cards("1S")


def test_pieces_have_one_order_and_a_plain_form():
    assert in_order(["tile", "blue", "2S", "red", "AC"]) == ["AC", "2S", "red", "blue", "tile"]
    assert plain("{red}{blue} for {QS}") == "red blue for QS"
    assert cells(2, 2) == ["@a1", "@b1", "@a2", "@b2"]


PICK_TWO = Prompt(0, "", "hand", ("2C", "5D", "red", "red"), "not hearts", 2, ("Fold",))


@pytest.mark.parametrize(
    ("answer", "taken"),
    [(["5D", "2C"], ("2C", "5D")), (["red", "red"], ("red", "red")), (["Fold"], ("Fold",))],
)
def test_a_legal_answer_is_taken_in_a_fixed_order(answer, taken):
    assert PICK_TWO.check(answer) == taken


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ([], "pick 2, not 0"),
        (["2C"], "pick 2, not 1"),
        (["2C", "2C"], "2C is picked more often"),
        (["2C", "4H"], "not hearts"),
        (["2C", "AS"], "AS is not among"),
        (["2C", "Fold"], "Fold is not among"),
    ],
)
def test_an_illegal_answer_is_refused_with_its_reason(answer, reason):
    with pytest.raises(Refusal, match=reason):
        PICK_TWO.check(answer, held=["2C", "5D", "4H"])


def test_a_wrong_choice_is_refused_with_the_right_ones():
    with pytest.raises(Refusal, match="choose one of: Roll red, Stop"):
        Prompt(0, "", choices=("Roll {red}", "Stop")).check(["Go"])
