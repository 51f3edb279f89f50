"""What duplicate play needs of every card game."""

from random import Random

import pytest

from gamehall.games.euchre import Euchre
from gamehall.games.gin import Gin
from gamehall.games.hearts import Hearts
from gamehall.games.holdem import Holdem
from gamehall.games.spades import Spades
from gamehall.kit import events
from gamehall.kit.match import Match

DEALS = 4


def calmly(prompt, random):
    """At Hold'em, nobody goes all in and ends the game early."""
    return [random.choice(prompt.choices[:2])] if prompt.number else prompt.sample(random)


def played(game, settings, random):
    """By deal, all that came out of the box before anyone had seen a card; and the answers."""
    match, deals, answers = Match(game, {"deals": DEALS, **settings}, b"seed"), [], []
    while match.result is None:
        if match.paused:
            step = match.resume()
        else:
            seat, prompt = next(iter(match.table.prompts.items()))
            step = match.answer(seat, calmly(prompt, random))
        answers.append(step.answer)
        for event in step.events:
            if isinstance(event, events.Deal):
                deals.append({})
            elif isinstance(event, events.Move) and event.source is None:
                deals[-1].setdefault(event.target, event.pieces)
    return deals, answers


@pytest.mark.parametrize(
    ("game", "settings"),
    [
        (Hearts, {"target": 1}),
        (Hearts, {"seats": 5}),
        (Spades, {"target": 1, "blind_nil": True}),
        (Euchre, {"target": 1, "stick": False}),
        (Gin, {"target": 1}),
        (Holdem, {"chips": 100_000}),
    ],
)
def test_a_seed_gives_the_same_fixed_deals_whatever_is_played(game, settings):
    (first, answers), (second, others) = (played(game, settings, Random(n)) for n in (1, 2))
    assert answers != others
    assert len(first) == len(second) == DEALS
    for one, other in zip(first, second, strict=True):
        both = one.keys() & other.keys()
        assert {"hand.0", "hand.1"} <= both
        assert {place: one[place] for place in both} == {place: other[place] for place in both}
