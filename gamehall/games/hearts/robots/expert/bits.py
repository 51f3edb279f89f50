"""Cards as bits, for arithmetic on many hands at once.

A card is the number 13 * suit + rank. A set of cards is four numbers, one a suit, in which bit r
stands for rank r.
"""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

CLUBS, DIAMONDS, SPADES, HEARTS = range(4)
NAMES = [rank + suit for suit in "CDSH" for rank in "23456789TJQKA"]
NUMBERS = {name: number for number, name in enumerate(NAMES)}
QUEEN, JACK = NUMBERS["QS"], NUMBERS["JD"]

#: By card: the set of that card alone, and its penalty.
ALONE = np.kron(np.eye(4, dtype=np.int64), 1 << np.arange(13)[:, None])
PENALTY = np.array([13 * (card == QUEEN) + (card // 13 == HEARTS) for card in range(52)])

#: By one suit of a set: a flag for each rank, the number of cards, and their ranks, lowest first.
FLAGS = (np.arange(1 << 13)[:, None] >> np.arange(13) & 1).astype(np.uint8)
COUNT = FLAGS.sum(axis=1, dtype=np.int64)
RANKS = np.argsort(1 - FLAGS, axis=1, kind="stable")

_SEVEN = FLAGS[:128].astype(np.int64)
_SQUEEZED = ((_SEVEN << _SEVEN.cumsum(axis=1) >> 1) @ _SEVEN.T).ravel()


def squeezer(among: Array) -> Callable[[Array], Array]:
    """Ranks sets of cards afresh as if `among` were the whole pack: its lowest becomes bit 0."""
    low, high, lows = (among & 127) << 7, among & ~127, COUNT.take(among & 127)

    def squeeze(cards: Array) -> Array:
        top = _SQUEEZED.take(high | cards >> 7)
        squeezed: Array = _SQUEEZED.take(low | cards & 127) | top << lows
        return squeezed

    return squeeze


def as_set(cards: Iterable[int]) -> Array:
    """The set of some cards."""
    total: Array = ALONE[list(cards)].sum(axis=0)
    return total


def as_flags(sets: Array) -> Array:
    """Sets of cards as rows of 52 booleans."""
    return FLAGS.take(sets, axis=0).reshape(*sets.shape[:-1], 52).view(np.bool_)
