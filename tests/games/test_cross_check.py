"""A little of `python -m scripts.cross_check`."""

import pytest

from gamehall.games.checkers import rules as checkers
from gamehall.games.euchre import Euchre
from gamehall.games.gin import rules as gin
from gamehall.games.holdem.chips import Stakes
from gamehall.kit import suit
from scripts.cross_check import cross_check
from scripts.cross_check.agreement import Disagreement


@pytest.mark.parametrize(
    ("game", "count", "reached"),
    [
        ("spades", 24, {"nils made", "tenth bags"}),
        ("euchre", 60, {"lone makers", "lone defenders", "dealers stuck", "deals that scored 4"}),
        ("gin", 48, {"knocks that won", "gins", "undercuts", "lay-offs"}),
        ("holdem", 100, {"side pots", "short all-ins", "raises barred after a short all-in"}),
        ("checkers", 24, {"multiple jumps", "crownings", "wins"}),
        ("four", 48, {"wins", "draws"}),
    ],
)
def test_another_engine_allows_the_same_moves_and_gives_the_same_scores(game, count, reached):
    assert reached <= set(+cross_check(game, count))


@pytest.mark.parametrize(
    ("game", "owner", "name", "wrong"),
    [
        ("euchre", Euchre, "trick_suit", lambda self, card: suit(card)),
        ("gin", gin, "lay_offs", lambda cards, melds: set()),
        ("holdem", Stakes, "cover", lambda self, seat: 10**6),
        ("checkers", checkers, "CROWNING", ((), ())),
    ],
)
def test_a_wrong_rule_is_caught(monkeypatch, game, owner, name, wrong):
    monkeypatch.setattr(owner, name, wrong)
    with pytest.raises(Disagreement, match=f"{game}, seed"):
        cross_check(game, 100)
