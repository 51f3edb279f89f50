"""What the networks are shown: rows of noughts and ones.

Seats are counted from the one whose turn it is, and padded to five. In play, cards are ranked
among those still live, so that a king whose ace has gone looks like an ace.
"""

import numpy as np

from gamehall.games.hearts.robots.expert.bits import (
    ALONE,
    COUNT,
    DIAMONDS,
    FLAGS,
    JACK,
    QUEEN,
    SPADES,
    Array,
    squeezer,
)
from gamehall.games.hearts.robots.expert.simulator import Deals, Rules

MOST_SEATS = 5


def _steps(*thresholds: int) -> Array:
    """A table that shows a number as the thresholds that it reaches."""
    return (np.arange(27)[:, None] >= thresholds).astype(np.uint8)


_CLOCKWISE = {seats: np.indices((seats, seats)).sum(axis=0) % seats for seats in (3, 4, 5)}
_ONE_OF = np.eye(MOST_SEATS, dtype=np.uint8)
_HOLDING = np.hstack([FLAGS, _steps(1, 2, 3, 4, 5, 6)[COUNT]])
_TOP = np.ascontiguousarray(FLAGS[:, -4:])
_LENGTH = _steps(1, 2, 3, 4, 5, 6, 7, 8, 10)[COUNT]
_POINTS = _steps(1, 4, 13, 18)
_POT = _steps(1, 2, 3, 4, 13, 14, 15)
_TRICKS = _steps(2, 3, 4, 5, 6, 8, 10, 12, 13)


def to_pass(rules: Rules, kept: Array, chosen: Array, shift: Array) -> Array:
    """What a seat knows when it has `chosen` some of its pass."""
    return side_by_side(
        _HOLDING.take(kept, axis=0),
        FLAGS.take(chosen, axis=0),
        _ONE_OF.take(COUNT.take(chosen).sum(axis=1), axis=0),
        _ONE_OF.take(shift, axis=0),
        _options(rules, len(kept)),
    )


def to_play(deals: Deals) -> Array:
    """What the seat whose turn it is knows. Where the other cards lie has no effect on this."""
    live, hand = deals.live, deals.hand
    unseen = live ^ hand ^ deals.head
    passed = deals.own(deals.passed) & unseen
    mine, scoring = deals.ranked(hand), deals.rules.scoring
    return side_by_side(
        _HOLDING.take(mine, axis=0),
        _TOP.take(mine << 13 - COUNT.take(live), axis=0),
        _LENGTH.take(unseen, axis=0),
        FLAGS.take(deals.choices, axis=0),
        FLAGS.take(deals.choices & -deals.ranked(deals.head), axis=0),
        FLAGS.take(deals.ranked(passed), axis=0),
        *(
            cards[:, suit] & scoring[suit] > 0
            for cards in (hand, unseen, passed)
            for suit in (DIAMONDS, SPADES)
        ),
        *in_the_open(deals),
    )


def to_judge(deals: Deals) -> Array:
    """The whole position, every hand included."""
    live = deals.live[:, None]
    hands = by_seat(deals, deals.hands)
    squeezed = squeezer(live)(hands)
    gave = deals.passed[:, :, SPADES] & deals.live[:, SPADES, None]
    return side_by_side(
        _HOLDING.take(squeezed, axis=0),
        _TOP.take(squeezed << 13 - COUNT.take(live), axis=0),
        hands[..., 1:3] & deals.rules.scoring[1:3] > 0,
        by_seat(deals, gave & ALONE[QUEEN, SPADES] > 0),
        by_seat(deals, deals.hands[deals.rows, :, deals.led] == 0) & (deals.place > 0),
        *in_the_open(deals),
    )


def in_the_open(deals: Deals) -> list[Array]:
    """What everybody knows."""
    rules, marks, rows = deals.rules, deals.marks, deals.rows
    following = np.uint8(deals.place > 0)
    points = by_seat(deals, deals.points)
    voids = by_seat(deals, deals.voids)
    waiting = rules.seats - 1 - deals.place
    head = following << COUNT.take(deals.live[rows, deals.led] & (1 << deals.best % 13) - 1)
    constants = np.concatenate([_ONE_OF[waiting], _TRICKS[-(-deals.left // rules.seats)]])
    return [
        FLAGS.take(marks[:, SPADES], axis=0)[:, :11],
        FLAGS.take(marks[:, DIAMONDS], axis=0)[:, : JACK % 13 + 1],
        FLAGS.take(head, axis=0),
        _ONE_OF.take((deals.led + 1) * following, axis=0),
        _ONE_OF.take((deals.winner - deals.turn) % rules.seats, axis=0),
        _ONE_OF.take(deals.shift, axis=0),
        _POT.take(deals.pot, axis=0),
        _POINTS.take(points, axis=0),
        points == np.einsum("ds->d", points)[:, None],
        voids,
        voids[rows, :, deals.led] * following,
        deals.broken > 0,
        deals.jack_in_pot > 0,
        constants[None].repeat(len(deals), axis=0),
        _options(rules, len(deals)),
    ]


def by_seat(deals: Deals, array: Array) -> Array:
    seats = deals.rules.seats
    order = _CLOCKWISE[seats].take(deals.turn, axis=0) + seats * deals.rows[:, None]
    turned = np.zeros((len(deals), MOST_SEATS, *array.shape[2:]), array.dtype)
    turned[:, :seats] = array.reshape(-1, *array.shape[2:]).take(order, axis=0)
    return turned


def _options(rules: Rules, rows: int) -> Array:
    flags = [rules.seats == 3, rules.seats == 5, rules.jack]
    flags += [rules.first_trick_points, rules.queen_breaks_hearts]
    return np.array([flags]).repeat(rows, axis=0)


def side_by_side(*parts: Array) -> Array:
    """Flags of any shape, joined into one row for each deal, of a width that multiplies fast."""
    flat = [part.reshape(len(part), -1).view(np.uint8) for part in parts]
    padding = np.zeros((len(flat[0]), -sum(part.shape[1] for part in flat) % 16), np.uint8)
    return np.concatenate([*flat, padding], axis=1)
