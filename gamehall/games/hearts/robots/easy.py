"""A beginner, who looks at the trick in front of it and remembers nothing."""

from collections.abc import Sequence

from gamehall.games.hearts.robots.memory import Memory
from gamehall.games.hearts.rules import JACK, QUEEN
from gamehall.kit import Card, Turn, instant, rank, suit, winning


@instant
def easy(turn: Turn) -> Card | Sequence[Card]:
    """Passes high cards, leads anything, and ducks when it can."""
    legal, trick = list(turn.prompt.pieces), Memory(turn).trick
    turn.random().shuffle(legal)
    if turn.settings["jack"] and JACK in legal and len(legal) > turn.prompt.count:
        legal.remove(JACK)
    if turn.prompt.count > 1:
        return sorted(legal, key=rank)[-turn.prompt.count :]
    if trick and suit(legal[0]) != suit(trick[0]):
        return max(legal, key=lambda card: (card == QUEEN, rank(card)))
    if trick and (ducks := [card for card in legal if winning([*trick, card]) != card]):
        return max(ducks, key=rank)
    return next((card for card in legal if card != QUEEN), QUEEN)
