"""The rules of one deal of Hearts, applied to many deals in step.

Every array has a row for each deal. All rows have seen the same number of cards played, though
not from the same seats. A `Deals` is never changed: `play` returns the next one.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from gamehall.games.hearts.robots.expert.bits import (
    ALONE,
    CLUBS,
    COUNT,
    HEARTS,
    JACK,
    NUMBERS,
    PENALTY,
    QUEEN,
    RANKS,
    Array,
    as_set,
    squeezer,
)

_LEFT_OUT = {3: ["2D"], 4: [], 5: ["2C", "2D"]}
_SUITS = np.eye(4, dtype=np.int64) * 0x1FFF
_HARMLESS = ~(_SUITS[HEARTS] | ALONE[QUEEN])


@dataclass(frozen=True)
class Rules:
    """The options that bear on the play of a single deal."""

    seats: int = 4
    jack: bool = False
    first_trick_points: bool = False
    queen_breaks_hearts: bool = False

    @cached_property
    def pack(self) -> list[int]:
        return [card for name, card in NUMBERS.items() if name not in _LEFT_OUT[self.seats]]

    @cached_property
    def scoring(self) -> Array:
        """The cards that are worth more or less than their neighbours."""
        return as_set([QUEEN, JACK] if self.jack else [QUEEN])


@dataclass(frozen=True)
class Deals:
    """Deals in play."""

    rules: Rules
    played: int
    # By deal, seat and suit.
    hands: Array
    passed: Array
    voids: Array
    # By deal and seat: penalties taken, and whether the jack was.
    points: Array
    jacks: Array
    # By deal. A pass went `shift` seats to the left. The last five describe the open trick.
    shift: Array
    turn: Array
    broken: Array
    led: Array
    best: Array
    winner: Array
    pot: Array
    jack_in_pot: Array

    @classmethod
    def begin(cls, rules: Rules, hands: Array, passed: Array, shift: Array) -> Self:
        """Deals about to be led to. `hands` already hold what was passed to them."""
        zero = np.zeros(len(hands), np.int64)
        nothing = np.zeros(hands.shape[:2], np.int64)
        leader = (hands[:, :, CLUBS] & 1 << rules.pack[0]).argmax(axis=1)
        voids = np.zeros(hands.shape, np.bool_)
        trick = (zero, zero, leader, zero, zero)
        return cls(rules, 0, hands, passed, voids, nothing, nothing, shift, leader, zero, *trick)

    def __len__(self) -> int:
        return len(self.turn)

    def __getitem__(self, rows: Array) -> Self:
        arrays = list(self.__dataclass_fields__)[2:]
        return replace(self, **{name: getattr(self, name).take(rows, axis=0) for name in arrays})

    @property
    def left(self) -> int:
        """How many cards are still to be played."""
        return len(self.rules.pack) - self.played

    @property
    def place(self) -> int:
        """How many cards lie in the open trick."""
        return self.played % self.rules.seats

    @cached_property
    def rows(self) -> Array:
        return np.arange(len(self))

    @cached_property
    def hand(self) -> Array:
        """The cards of the seat whose turn it is."""
        return self.own(self.hands)

    def own(self, sets: Array) -> Array:
        """From a set of cards for each seat, that of the seat whose turn it is."""
        return sets.reshape(-1, 4).take(self.rules.seats * self.rows + self.turn, axis=0)

    @cached_property
    def head(self) -> Array:
        """The card that heads the open trick, as a set."""
        return ALONE.take(self.best, axis=0) if self.place else np.zeros_like(self.hand)

    @cached_property
    def live(self) -> Array:
        """The cards whose rank still matters: those held, and the one that heads the trick."""
        held: Array = np.einsum("dsu->du", self.hands)
        return held | self.head

    @cached_property
    def ranked(self) -> Callable[[Array], Array]:
        """Ranks a set of cards among the live ones."""
        return squeezer(self.live)

    @cached_property
    def marks(self) -> Array:
        """The scoring cards, ranked among the live ones."""
        return self.ranked(self.rules.scoring)

    @cached_property
    def legal(self) -> Array:
        """The cards that may be played."""
        if self.played == 0:
            return _or_else(self.hand & ALONE[self.rules.pack[0]], self.hand)
        if self.place == 0:
            return _or_else(self.hand & ~(_SUITS[HEARTS] * (1 - self.broken)[:, None]), self.hand)
        discards = self.hand
        if self.played < self.rules.seats and not self.rules.first_trick_points:
            discards = _or_else(self.hand & _HARMLESS, self.hand)
        return _or_else(self.hand & _SUITS.take(self.led, axis=0), discards)

    @cached_property
    def choices(self) -> Array:
        """The legal cards, ranked among the live ones, with only the lowest of any equals."""
        legal = self.ranked(self.legal)
        plain = legal & ~self.marks
        choices: Array = legal & ~(plain & plain << 1)
        return choices

    def card(self, choice: Array) -> Array:
        """The card that each deal's choice stands for."""
        suit, rank = np.divmod(choice, 13)
        card: Array = 13 * suit + RANKS[self.live[self.rows, suit], rank]
        return card

    def any_equal(self, card: Array, rng: np.random.Generator) -> Array:
        """A card at random from the equals that each of these is the lowest of."""
        suit, rank = np.divmod(card, 13)
        plain = (self.legal & ~self.rules.scoring)[self.rows, suit]
        stops = (self.live[self.rows, suit] & ~plain | 1 << 13) >> rank << rank
        equals = plain >> rank << rank & (stops & -stops) - 1 | 1 << rank
        equal: Array = 13 * suit + RANKS[equals, rng.integers(COUNT[equals])]
        return equal

    def play(self, card: Array) -> Self:
        """The deals after each has had one card played."""
        suit = card // 13
        hands, voids = self.hands.copy(), self.voids.copy()
        hands[self.rows, self.turn] = self.hand ^ ALONE.take(card, axis=0)
        if self.place:
            led = self.led
            voids[self.rows, self.turn, led] |= suit != led
            heads = (suit == led) & (card > self.best)
        else:
            led, heads = suit, np.ones(len(self), np.bool_)
            forced = np.flatnonzero((suit == HEARTS) & (self.broken == 0))
            voids[forced, self.turn[forced], :HEARTS] = True
        penalty = PENALTY.take(card)
        after = replace(
            self,
            played=self.played + 1,
            hands=hands,
            voids=voids,
            turn=(self.turn + 1) % self.rules.seats,
            broken=self.broken | (penalty > 0 if self.rules.queen_breaks_hearts else penalty == 1),
            led=led,
            best=np.where(heads, card, self.best),
            winner=np.where(heads, self.turn, self.winner),
            pot=self.pot + penalty,
            jack_in_pot=self.jack_in_pot | (card == JACK) & self.rules.jack,
        )
        return after if after.place else after._gathered()

    def _gathered(self) -> Self:
        won = self.winner[:, None] == np.arange(self.rules.seats)
        return replace(
            self,
            points=self.points + won * self.pot[:, None],
            jacks=self.jacks + won * self.jack_in_pot[:, None],
            turn=self.winner,
            pot=np.zeros_like(self.pot),
            jack_in_pot=np.zeros_like(self.pot),
        )

    def finished(self) -> Self:
        """The deals after their last trick, in which nobody has a choice."""
        deals = self
        while deals.left:
            suit = deals.hand.argmax(axis=1)
            deals = deals.play(13 * suit + RANKS[deals.hand[deals.rows, suit], 0])
        return deals

    def scores(self) -> Array:
        """What each seat has scored so far, a moon giving the others 26."""
        moon = (self.points == 26).any(axis=1, keepdims=True)
        scores: Array = np.where(moon, 26 - self.points, self.points) - 10 * self.jacks
        return scores


def after_passing(rules: Rules, dealt: Array, passed: Array, shift: Array) -> Deals:
    """Deals in which each seat has given `passed` to the seat `shift` to its left."""
    giver = (np.arange(rules.seats) - shift[:, None]) % rules.seats
    received = passed[np.arange(len(dealt))[:, None], giver]
    return Deals.begin(rules, dealt ^ passed | received, passed, shift)


def _or_else(cards: Array, otherwise: Array) -> Array:
    return np.where(np.einsum("du->d", cards)[:, None] > 0, cards, otherwise)
