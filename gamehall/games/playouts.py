"""Many deals of a trick game for two partnerships, imagined and played out at once.

A card is the bit 4 * rank + suit, with ranks from 0 and trumps as suit 3, so a hand is a number.
Every array has an entry for each imagined deal. All four seats play by the same rules of thumb.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

SUIT_BITS = [0x1111111111111 << suit for suit in range(4)]
TRUMPS = SUIT_BITS[3]
NIL = 0

_EXPONENT = 0x7FF << 52
_STEPS = np.arange(4)[:, None]


def bit(rank: int, suit: int) -> int:
    return 1 << 4 * rank + suit


def imagine(
    cards: Iterable[int],
    sizes: Sequence[int],
    voids: Collection[tuple[int, int]],
    count: int,
    random: np.random.Generator,
) -> Array:
    """Up to `count` ways to deal these cards into hands of these sizes, one way in a column.

    A void is a hand and a suit, as in `SUIT_BITS`, of which it gets none.
    """
    hands, room = np.zeros((len(sizes), count), np.int64), np.repeat([sizes], count, axis=0).T
    may = {
        card: np.array(
            [[all(at != h or not card & s for h, s in voids)] for at in range(len(sizes))]
        )
        for card in cards
    }
    for card in sorted(may, key=lambda card: (may[card][:, 0] & (room[:, 0] > 0)).sum()):
        slots = (room * may[card]).cumsum(axis=0)
        chosen = (slots <= random.random(count) * slots[-1]).sum(axis=0)
        gets = chosen == np.arange(len(sizes))[:, None]
        hands |= gets * card
        room = room - gets
    dealt: Array = hands[:, ~room.any(axis=0)]
    return dealt


def play_out(
    hands: Array,
    bids: Array,
    took: Sequence[int],
    leader: int,
    played: Sequence[Array | int],
    *,
    broken: bool = True,
    shun_bags: bool = False,
    drawers: Collection[int] = (),
) -> Array:
    """The tricks that each seat ends with. `hands`, `bids` and the result have a row for each seat.

    The trick in play begins with `played`, which are still in the hands.
    A seat that sits out has no cards, and plays 0.
    `drawers` are the seats that lead trumps before anything else.
    """
    count = hands.shape[1]
    hands, bids = hands.ravel().copy(), np.broadcast_to(bids, hands.shape).ravel()
    tricks, draws = np.repeat(took, count), np.repeat([s in drawers for s in range(4)], count)
    leaders, barred, deals = (
        np.full(count, leader),
        np.full(count, TRUMPS * (not broken)),
        np.arange(count),
    )
    for left in range(max(int(hand).bit_count() for hand in hands[::count]), 0, -1):
        at = (leaders + _STEPS) % 4 * count + deals
        trick = _Trick(hands.take(at), bids.take(at), tricks.take(at), left, shun_bags)
        for turn in range(4):
            if turn < len(played):
                trick.add(turn, np.broadcast_to(played[turn], count))
            else:
                trick.add(turn, trick.follow(turn) if turn else trick.lead(barred, draws[at[0]]))
        hands[at], leaders, played = trick.hands, (leaders + trick.winner) % 4, ()
        tricks[leaders * count + deals] += 1
        barred = barred * (trick.best & TRUMPS == 0)
    return tricks.reshape(4, count)


def _low(cards: Array) -> Array:
    return cards & -cards


def _high(cards: Array) -> Array:
    """A float's exponent alone is the highest bit of its number."""
    exponents = cards.astype(np.float64).view(np.int64) & _EXPONENT
    return exponents.view(np.float64).astype(np.int64)


def _first(*choices: Array) -> Array:
    """In each deal, the first of these that is not empty."""
    chosen = choices[0]
    for choice in choices[1:]:
        chosen = chosen | choice * (chosen == 0)
    return chosen


def _suit_of(card: Array) -> Array:
    return card % 15 * SUIT_BITS[0]


class _Trick:
    """Rows are in the order of play, so the leader's side is the even ones."""

    def __init__(self, hands: Array, bids: Array, took: Array, left: int, shun_bags: bool) -> None:
        self.hands = hands
        self.counts = bids != NIL
        self.nil = ~self.counts & (took == 0)
        short = (bids - took) * self.counts
        owed = short[:2] + short[2:]
        can_set = (owed[::-1] > 0) & (left - owed[::-1] <= 2)
        self.keen = (owed > 0) | can_set | (not shun_bags)
        out = np.bitwise_or.reduce(hands)
        self.tops = np.bitwise_or.reduce([_high(out & suit) for suit in SUIT_BITS])
        self.best = self.led = self.beats = self.winner = np.zeros_like(out)
        self.nil_is_winning = self.nil[0]

    def add(self, turn: int, card: Array) -> None:
        self.hands[turn] &= ~card
        if not turn:
            self.led = self.beats = _suit_of(card)
        wins = card & self.beats != 0
        self.best, self.winner = np.where(wins, card, self.best), np.where(wins, turn, self.winner)
        self.nil_is_winning = np.where(wins, self.nil[turn], self.nil_is_winning)
        self.beats = _suit_of(self.best) & -2 * self.best | TRUMPS * (self.best & TRUMPS == 0)

    def cheapest(self, legal: Array) -> Array:
        plain = legal & ~TRUMPS
        return _low(_first(plain & ~self.tops, plain, legal))

    def lead(self, barred: Array, draws: Array) -> Array:
        legal = _first(self.hands[0] & ~barred, self.hands[0])
        tops = legal & self.tops
        sure = _high(_first(tops & TRUMPS * draws, tops & ~TRUMPS, tops))
        lies_low = self.nil[0] | self.nil[1] | self.nil[3] | ~self.keen[0]
        cover = _high(_first(legal & ~TRUMPS, legal)) * (self.nil[2] & ~self.nil[0])
        return _first(cover, sure * ~lies_low, _low(legal) * self.nil[0], self.cheapest(legal))

    def follow(self, turn: int) -> Array:
        suited = self.hands[turn] & self.led
        legal, partner, last = _first(suited, self.hands[turn]), turn ^ 2, turn == 3
        winners, losers = legal & self.beats, legal & ~self.beats
        least, most = _low(winners), _high(winners)
        ours = self.winner == partner if turn > 1 else np.zeros_like(self.nil[0])

        holds = last | (self.best & (self.tops | ~self.led) != 0)
        safe = ours & self.counts[partner] & (holds | ~self.counts[turn])
        strongest = most if turn == 2 else winners & self.tops
        win = least if last else _first(least * (suited == 0), strongest)
        duck = _first(_high(losers), _high(legal) * (last & ~self.nil[turn]), _low(legal))
        cover = least * ours if turn > 1 else _first(least * (suited == 0), most)
        under_nil = _high(losers) * (self.nil_is_winning & ~ours)
        return _first(
            duck * self.nil[turn],
            cover * self.nil[partner],
            under_nil,
            duck * ~(self.keen[turn % 2] | self.nil[partner]),
            win * ~safe,
            self.cheapest(legal),
        )
