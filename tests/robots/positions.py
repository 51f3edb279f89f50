"""Positions of Hearts, stated in cards."""

from gamehall.games.hearts import Hearts
from gamehall.games.hearts.rules import DECKS
from gamehall.kit import cards
from gamehall.testing import Position, hands


def position(*held, played="", seed=0, **settings):
    """A deal without a pass, where the seats hold at least these cards, after some are played."""
    settings = {"passing": "none", "seats": len(held), **settings}
    stacked = [hands(*held, deck=DECKS[len(held)])]
    return Position(Hearts, settings, stacked=stacked, seed=seed).play(*cards(played))


def with_totals(turn, *totals):
    """The same turn, late in a game."""
    turn.view.totals, turn.view.scores = totals, [totals]
    return turn
