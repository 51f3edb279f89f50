"""Where the hidden cards may lie, and where they probably do.

Voids and one's own pass rule places out. A network, the reader, weighs the rest by how the others
have played and what was passed to us. Other seats are counted from the one on our left.
"""

from dataclasses import dataclass

import numpy as np

from gamehall.games.hearts.robots.expert import features
from gamehall.games.hearts.robots.expert.bits import ALONE, Array, as_flags
from gamehall.games.hearts.robots.expert.features import MOST_SEATS
from gamehall.games.hearts.robots.expert.instinct import softmax
from gamehall.games.hearts.robots.expert.network import Network
from gamehall.games.hearts.robots.expert.simulator import Deals

OTHERS = MOST_SEATS - 1
#: The share of belief that is spread evenly, since not everybody plays as the reader expects.
DOUBT = 0.05

_CARDS = np.arange(52)
_GROUPS = np.arange(1 << OTHERS)[:, None] >> np.arange(OTHERS) & 1
#: Multiplied by a number for each other seat, it gives their running totals, from nought.
_RUNNING = np.tri(OTHERS + 1, OTHERS, -1)


@dataclass(frozen=True)
class Evidence:
    """What the seat whose turn it is has seen. Of the other hands, only their union is read."""

    deals: Deals
    #: By deal, in order: the cards played, and who played them.
    cards: Array
    players: Array

    def possible(self) -> Array:
        """By deal, card and other seat: could that seat hold that card?"""
        deals = self.deals
        unseen = as_flags(deals.hands.sum(axis=1) ^ deals.hand)[:, :, None]
        void = features.by_seat(deals, deals.voids)[:, 1:].repeat(13, axis=2).swapaxes(1, 2)
        passed = as_flags(deals.own(deals.passed))[:, :, None]
        others = np.arange(1, MOST_SEATS)
        receiver = others == deals.shift[:, None, None]
        possible: Array = unseen & ~void & (others < deals.rules.seats) & (~passed | receiver)
        return possible

    def features(self) -> Array:
        """A row for each suit of each deal: that suit card by card, and the rest in outline."""
        deals, cards, count = self.deals, self.cards, len(self.deals)
        seats, at = deals.rules.seats, np.arange(deals.played)
        place, rows = at % seats, deals.rows[:, None]
        follows = cards // 13 == cards[:, at - place] // 13
        head = np.maximum.accumulate(cards * follows + 52 * (at // seats), axis=1) % 52
        heads = head == cards
        seat = (self.players - deals.turn[:, None]) % seats

        story: Array = np.zeros((count, 52, MOST_SEATS + 7), np.bool_)
        story[rows, cards, seat] = True
        how = [place == 0, place == seats - 1, ~follows, heads, at < seats, at < 16, at < 32]
        story[rows, cards, MOST_SEATS:] = np.stack(np.broadcast_arrays(*how), axis=2)
        story = story.swapaxes(1, 2).reshape(count, -1, 4, 13)
        # Whoever ducks low probably holds nothing between that card and the one ducked under.
        skipped = np.zeros((count, MOST_SEATS, 4), np.int64)
        gap = ((1 << head % 13) - (2 << cards % 13)) * (follows & ~heads)
        np.bitwise_or.at(skipped, (rows, seat, cards // 13), gap)
        giver = (deals.turn - deals.shift) % seats
        own = [deals.hand, deals.own(deals.passed), deals.passed[deals.rows, giver]]
        sets = as_flags(np.hstack([np.stack(own, axis=1), skipped[:, 1:]]))
        detail = np.hstack([story, sets.reshape(count, -1, 4, 13)]).swapaxes(1, 2)

        theirs = story[:, 1:MOST_SEATS]
        led, thrown = (theirs & story[:, MOST_SEATS + n, None] for n in (0, 2))
        outline = features.side_by_side(
            theirs.sum(axis=3)[..., None] > np.arange(3),
            *(np.logical_or.reduceat(kind, [0, 8], axis=3) for kind in (led, thrown)),
            *features.in_the_open(deals),
        )
        suits = np.tile(np.eye(4, dtype=np.uint8), (count, 1))
        return features.side_by_side(
            detail.reshape(4 * count, -1), suits, outline.repeat(4, axis=0)
        )


def read(reader: Network, evidence: Evidence) -> tuple[Array, Array]:
    """The unseen cards of a single deal, and for each the odds of each other seat holding it."""
    [possible] = evidence.possible()
    cards = _CARDS[possible.any(axis=1)]
    logits = reader(evidence.features()).reshape(52, OTHERS)[cards]
    odds = (1 - DOUBT) * softmax(logits, possible[cards])
    return cards, odds + DOUBT * softmax(0 * logits, possible[cards])


def scatter(cards: Array, odds: Array, sizes: Array, count: int, rng: np.random.Generator) -> Array:
    """`count` ways of dealing the cards by these odds into hands of these sizes.

    No way is ever a dead end. Every group of seats has some room to spare, beyond the cards that
    only it can hold, and a card goes nowhere that would take room from a group that has none.
    """
    for _ in range(8):
        odds = odds * (sizes + 1e-6) / (odds.sum(axis=0) + 1e-6)
        odds /= odds.sum(axis=1, keepdims=True)
    order = np.argsort(-odds.max(axis=1), kind="stable")
    cards, odds = cards[order], odds[order]
    outside = (odds > 0) @ (1 - _GROUPS).T > 0
    spare = (_GROUPS @ sizes - (~outside).sum(axis=0)).astype(np.float32)
    costs = (outside[:, None, :] * _GROUPS.T).astype(np.float32)
    claims = odds / (odds[::-1].cumsum(axis=0)[::-1] + 1e-12)

    # Each way is a column, since NumPy is slow along short rows.
    room, spare = (each[:, None].repeat(count, axis=1) for each in (1.0 * sizes, spare))
    held = np.empty((len(cards), OTHERS, count), np.float32)
    luck = rng.random((len(cards), count))
    for holder, claim, cost, share in zip(held, claims, costs, luck, strict=True):
        totals = (_RUNNING * claim) @ (room * (cost @ (spare == 0) == 0))
        reached = totals > share * totals[-1]
        holder[:] = reached[1:] > reached[:-1]
        room -= holder
        spare -= cost.T @ holder
    hands: Array = (held.T @ ALONE[cards].astype(np.float32)).astype(np.int64)
    return hands
