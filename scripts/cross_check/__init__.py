"""Play the built-in games at random, in step with other people's engines, and compare them.

    python -m scripts.cross_check [GAME...] [--count 2000]

At every turn both must ask the same seat and allow the same moves, and at the end give the same
scores. What came up is counted, and so is each rule in which we differ on purpose.
"""

from collections import Counter
from random import Random

from scripts.cross_check import boards, cards, poker
from scripts.cross_check.agreement import Disagreement

CHECKS = {
    "spades": cards.spades,
    "euchre": cards.euchre,
    "gin": cards.gin,
    "holdem": poker.holdem,
    "checkers": boards.checkers,
    "four": boards.four,
}


def cross_check(game: str, count: int) -> Counter[str]:
    """What came up in this many deals, or games on a board."""
    seen, seed = Counter[str](), 0
    while seen["compared"] < count:
        try:
            CHECKS[game](Random(seed), seen)
        except Disagreement as error:
            raise Disagreement(f"{game}, seed {seed}: {error}") from None
        seed += 1
    return seen
