"""What holds for each of the built-in games that uses the whole kit."""

import pytest

from gamehall.games.checkers import robot as checkers
from gamehall.games.euchre import expert as euchre
from gamehall.games.spades import expert as spades
from gamehall.games.yacht import robot as yacht
from gamehall.kit.book import rule_book
from gamehall.kit.robots import at_random, consult
from gamehall.plugins import find_games
from gamehall.testing import Position, check

GAMES = find_games().named
NAMES = ["euchre", "gin", "holdem", "checkers", "four", "yacht"]


@pytest.mark.parametrize("name", NAMES)
def test_check_finds_nothing_wrong_or_doubtful(name):
    check(GAMES[name], games=5, strict=True)


@pytest.mark.parametrize(
    ("name", "option"),
    [pytest.param(n, o, id=f"{n}.{o.name}") for n in NAMES for o in GAMES[n].options],
)
def test_the_rule_book_follows_every_option(name, option):
    values = {option.default, *list(option.values)[:3]}
    books = {rule_book(GAMES[name], {option.name: value}) for value in values}
    assert len(books) == len(values)
    assert not any("[[" in book or "]]" in book for book in books)


@pytest.mark.parametrize(
    ("name", "robot"),
    [("spades", spades), ("euchre", euchre), ("checkers", checkers), ("yacht", yacht)],
)
def test_a_robot_that_reviews_values_any_answer(name, robot):
    table = Position(GAMES[name])
    for _ in range(12):
        played = consult(at_random, table.turn())
        assert played in robot.worths(table.turn())
        table.play(played)
