"""What holds for each of the built-in games that uses the whole kit."""

import pytest

from gamehall.kit.book import rule_book
from gamehall.plugins import find_games
from gamehall.testing import check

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
