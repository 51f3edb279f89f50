"""The points to be expected from every possible holding of pebbles, by dynamic programming.

A holding is a row of five counts. There are 3,003 that a player may keep, and 8,568 that can
arise within a turn, so one turn more of foresight is a few array operations over all of them.
The market is taken to stay as it is, with later purchases discounted because it will not.
"""

from collections.abc import Sequence
from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import NDArray

from gamehall.games.bazaar import rules
from gamehall.games.bazaar.rules import COLORS, Pebbles, Trade

Counts = NDArray[np.intp]
Values = NDArray[np.float64]

DISCOUNT = 0.9
#: The share of a plan that outlives a purchase, since the card bought cannot be bought again.
AFTER_PURCHASE = 0.85
_MOST_IN_A_TURN = rules.MOST_PEBBLES + 3
_DIGITS = (_MOST_IN_A_TURN + 1) ** np.arange(len(COLORS))


def _counts(pebbles: Sequence[str]) -> Counts:
    return np.array([pebbles.count(color) for color in COLORS])


# Smaller holdings come first, so those that may be kept are the first _KEPT.
_HOLDINGS = np.array(
    [
        _counts(pebbles)
        for size in range(_MOST_IN_A_TURN + 1)
        for pebbles in combinations_with_replacement(COLORS, size)
    ]
)
_SIZES = _HOLDINGS.sum(axis=1)
_KEPT = int((_SIZES <= rules.MOST_PEBBLES).sum())
_CODES = _HOLDINGS @ _DIGITS
_BY_CODE = np.zeros(_CODES.max() + 1, np.int16)
_BY_CODE[_CODES] = np.arange(len(_CODES))


def _number(pebbles: Sequence[str]) -> int:
    return int(_BY_CODE[_counts(pebbles) @ _DIGITS])


def _exchange(give: Pebbles, get: Pebbles, among: int) -> tuple[Counts, Counts]:
    """Which of the first holdings can make this exchange, and the holdings that they become."""
    can = np.ones(among, bool)
    for color in set(give):
        can &= _HOLDINGS[:among, COLORS.index(color)] >= give.count(color)
    able = np.flatnonzero(can)
    return able, _BY_CODE[_CODES[able] + (_counts(get) - _counts(give)) @ _DIGITS].astype(np.intp)


def _punished() -> Counts:
    """What each holding is likeliest to be cut down to."""
    left = _HOLDINGS.copy()
    while len(over := np.flatnonzero(left.sum(axis=1) > rules.MOST_PEBBLES)):
        left[over, left[over].argmax(axis=1)] -= 1
    numbers: Counts = _BY_CODE[left @ _DIGITS].astype(np.intp)
    return numbers


_PUNISHED = _punished()
_ROLLED = np.array([_exchange((), (color,), _KEPT)[1] for color in COLORS])
_POINTS = np.array(rules.POINTS)[np.minimum(_SIZES, 3)]


class Plan:
    """The best play in this turn, with so many more to come."""

    def __init__(self, trades: Sequence[Trade], market: Sequence[Pebbles], turns: int) -> None:
        self.trades, self.market = trades, market
        exchanges = [_exchange(give, get, _KEPT) for give, get in trades]
        self._purchases = []
        for price in market:
            able, left = _exchange(price, (), len(_HOLDINGS))
            self._purchases.append((able, left, _POINTS[left, rules.stars(price)]))
        #: What a holding is worth when this turn is over.
        self._kept: Values = np.zeros(len(_HOLDINGS))
        for _ in range(turns):
            moved = self._before_buying()
            rolls = moved[_ROLLED]
            best = (rolls.sum(axis=0) + rolls.max(axis=0)) / len(rules.DIE)
            for able, after in exchanges:
                best[able] = np.maximum(best[able], moved[after])
            self._kept = DISCOUNT * best[_PUNISHED]

    def _before_buying(self) -> Values:
        worth = self._kept.copy()
        for able, left, points in self._purchases:
            worth[able] = np.maximum(worth[able], points + AFTER_PURCHASE * self._kept[left])
        return worth

    def roll_or_trade(self, held: Sequence[str]) -> str | Trade:
        """The colour to roll for, or the trade to make."""
        moved = self._before_buying()
        rolls = moved[_ROLLED[:, _number(held)]]
        worth: dict[str | Trade, float] = {
            COLORS[rolls.argmax()]: (rolls.sum() + rolls.max()) / len(rules.DIE)
        }
        for give, get in self.trades:
            if rules.covers(held, give):
                worth[give, get] = moved[_number(_without([*held, *get], give))]
        return max(worth, key=worth.__getitem__)

    def purchase(self, held: Sequence[str]) -> Pebbles:
        """The card to buy, or nothing."""
        worth: dict[Pebbles, float] = {(): self._kept[_number(held)]}
        for price in self.market:
            if rules.covers(held, price):
                left = _without(held, price)
                points = rules.points(price, len(left))
                worth[price] = points + AFTER_PURCHASE * self._kept[_number(left)]
        return max(worth, key=worth.__getitem__)


def _without(held: Sequence[str], paid: Pebbles) -> list[str]:
    left = list(held)
    for color in paid:
        left.remove(color)
    return left
