import pytest

from gamehall.games.bazaar import Bazaar
from gamehall.games.hearts import Hearts, rules
from gamehall.kit.match import Diverged
from gamehall.plugins import find_games
from tests.games.playthroughs import load, path, replay

BUILT_IN = [game for game in find_games().named.values() if game.__module__.startswith("gamehall.")]


@pytest.mark.parametrize(
    ("game", "version"), [(game, n + 1) for game in BUILT_IN for n in range(game.version)]
)
def test_every_version_of_the_rules_still_plays_as_it_was_recorded(game, version):
    assert path(game, version).exists(), "record it: python -m tests.games.playthroughs"
    for playthrough in load(game, version):
        try:
            replay(game, version, playthrough)
        except Diverged as error:
            pytest.fail(
                f"{game.name} version {version} has changed: {error}. Raise its version, and keep"
                " the old rule where self.version is lower, since stored games depend on it."
            )


def test_a_changed_score_is_caught(monkeypatch):
    monkeypatch.setattr("gamehall.games.bazaar.rules.POINTS", ((1, 1, 1),) * 4)
    with pytest.raises(Diverged, match="another outcome"):
        replay(Bazaar, 1, load(Bazaar, 1)[0])


def test_a_rule_that_is_only_loosened_is_caught(monkeypatch):
    monkeypatch.setattr(rules, "leading", lambda hand, unbroken: (hand, ""))
    with pytest.raises(Diverged, match="other legal answers"):
        replay(Hearts, 1, load(Hearts, 1)[0])
