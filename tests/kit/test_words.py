"""Rule books, images, and words that may change under a stored game."""

import pytest

from gamehall.kit import Option, Refusal, way
from gamehall.kit.art import LARGEST, image_of
from gamehall.kit.book import rule_book
from gamehall.kit.interfaces import partners_of, validate
from gamehall.kit.match import Diverged, Match
from tests.kit.support import game

BOOK = """Reach [[target]]. [[jack: Mind the
jack.]] Go on.

[[not jack: # Plain]]

- [[moon=add: Add [[target]].]]
- [[not moon=add: Subtract.]]
- Keep [[these]] and [[those: too]]."""
OPTIONS = (
    Option("target", 100, "", range(1000)),
    Option("jack", False, ""),
    Option("moon", "add", "", ("add", "subtract")),
)


@pytest.mark.parametrize(
    ("given", "start"),
    [
        ({}, "Reach 100. Go on.\n\n# Plain\n\n- Add 100.\n"),
        (
            {"target": 5, "jack": "yes", "moon": "subtract"},
            "Reach 5. Mind the\njack. Go on.\n\n- Subtract.\n",
        ),
    ],
)
def test_a_rule_book_follows_the_settings(given, start):
    book = rule_book(game(None, rule_book=BOOK, options=OPTIONS), given)
    assert book == start + "- Keep [[these]] and [[those: too]]."


def test_an_image_is_read_once_when_its_game_is_loaded(tmp_path):
    (file := tmp_path / "any").write_bytes(b"pixels")
    validate(drawn := game(None, art={"a.png": file, "b.svg": "<svg/>"}))
    file.unlink()
    assert image_of(drawn, "a.png")[:2] == (b"pixels", "image/png")
    assert image_of(drawn, "b.svg")[:2] == (b"<svg/>", "image/svg+xml")
    assert image_of(drawn, "../a.png") is None


@pytest.mark.parametrize(
    ("art", "reason"),
    [
        (lambda folder: {"page.html": b""}, "end it with one of .svg"),
        (lambda folder: {"a/b.png": b""}, "letters, digits"),
        (lambda folder: {"a.png": "a.png"}, "give a Path"),
        (lambda folder: {"a.png": folder / "missing"}, "cannot read"),
        (lambda folder: {"a.png": bytes(LARGEST + 1)}, "larger than 256 KiB"),
    ],
)
def test_a_bad_image_keeps_its_game_from_loading(art, reason, tmp_path):
    with pytest.raises(Refusal, match=reason):
        validate(game(None, art=art(tmp_path)))


def test_fixed_partners_are_known_before_a_game_unless_the_name_means_something_else():
    assert partners_of(game(None, partners=((0, 2), (1,)))) == [[0, 2], [1]]
    assert partners_of(game(None, partners=lambda self: 2)) == []


def edition(word, piece="QS", points=1, chips=5):
    def script(self):
        pile, sheet = self.place("pile", label=word), self.grid("sheet", 1, 1, look="sheet")
        self.put(sheet, "a1", word)
        self.move(piece, None, pile)
        for _ in word:
            self.say(word)
            self.note(word, 0)
            self.badge(word, 1)
            self.mark(pile, piece)
        yield self.choose(0, [way("Go", pile, button=word)], word)
        self.set_count(self.counter("chips", label=word), chips)
        self.score([points, 0, 0], word, reasons=[word] * 3)
        yield self.pause(len(word))

    return game(script)


def replay(under):
    match = Match(edition("teh"), {}, b"")
    steps = [match.resume(), match.answer(0, ["Go"]), match.resume()]
    (again := Match(under, {}, b"")).replay(steps)
    return again


def test_a_stored_game_replays_in_other_words():
    assert replay(edition("mended")).table.view.notes == {0: "mended"}


@pytest.mark.parametrize("change", [{"piece": "KS"}, {"points": 2}, {"chips": 6}])
def test_a_stored_game_does_not_replay_if_something_else_happens(change):
    with pytest.raises(Diverged):
        replay(edition("teh", **change))
