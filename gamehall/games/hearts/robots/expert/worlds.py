"""From what one seat remembers to whole deals that agree with it."""

from dataclasses import replace

import numpy as np

from gamehall.games.hearts.robots.expert import belief
from gamehall.games.hearts.robots.expert.bits import (
    ALONE,
    HEARTS,
    JACK,
    NUMBERS,
    PENALTY,
    QUEEN,
    SPADES,
    Array,
    as_flags,
    as_set,
)
from gamehall.games.hearts.robots.expert.network import Network
from gamehall.games.hearts.robots.expert.simulator import Deals, Rules
from gamehall.games.hearts.robots.memory import Memory

#: Roughly how keen players are to pass each card: high ones, but no spade below the queen.
_KEENNESS = np.exp(np.arange(52) % 13 / 3)
_KEENNESS[13 * SPADES : QUEEN] = 1


def rules_of(memory: Memory) -> Rules:
    names = ("seats", "jack", "first_trick_points", "queen_breaks_hearts")
    return Rules(*(memory.settings[name] for name in names))


def before_the_pass(memory: Memory, count: int, rng: np.random.Generator) -> Array:
    """The hands of `count` deals in which this seat was dealt what it holds."""
    mine = [NUMBERS[card] for card in memory.hand]
    rest = np.tile(np.setdiff1d(rules_of(memory).pack, mine), (count, 1))
    others = ALONE[rng.permuted(rest, axis=1).reshape(count, memory.seats - 1, -1)].sum(axis=2)
    return np.insert(others, memory.seat, as_set(mine), axis=1)


def evidence_of(memory: Memory) -> belief.Evidence:
    """The deal so far, with every unseen card put in the hand on our left."""
    rules, seat, seats = rules_of(memory), memory.seat, memory.seats
    cards = np.array([NUMBERS[card] for card in memory.played])
    hands, passed = np.zeros((2, seats, 4), np.int64)
    hands[seat] = as_set(NUMBERS[card] for card in memory.hand)
    np.add.at(hands, memory.players, ALONE[cards])
    hands[(seat + 1) % seats] += as_set(rules.pack) - hands.sum(axis=0)
    passed[seat - memory.step] = as_set(NUMBERS[card] for card in memory.received)
    passed[seat] = as_set(NUMBERS[card] for card in memory.passed)
    deals = Deals.begin(rules, hands[None], passed[None], np.array([memory.step]))
    deals = _after_whole_tricks(deals, memory)
    for card in cards[deals.played :, None]:
        deals = deals.play(card)
    return belief.Evidence(deals, cards[None], np.array([memory.players]))


def _after_whole_tricks(deal: Deals, memory: Memory) -> Deals:
    """What playing each card of the finished tricks would give, in a tenth of the time."""
    rules, played = deal.rules, len(memory.played) - len(memory.trick)
    cards = [NUMBERS[card] for card in memory.played[:played]]
    voids, broken = deal.voids.copy(), False
    for at, (card, player) in enumerate(zip(cards, memory.players, strict=False)):
        suit, led = card // 13, cards[at - at % rules.seats] // 13
        if suit != led:
            voids[0, player, led] = True
        elif led == HEARTS and not broken:
            voids[0, player, :HEARTS] = True
        broken |= suit == HEARTS or (card == QUEEN and rules.queen_breaks_hearts)
    taken = [[NUMBERS[card] for card in pile] for pile in memory.taken]
    leader = np.array([[*memory.players, memory.seat][played]])
    return replace(
        deal,
        played=played,
        hands=deal.hands & ~as_set(cards),
        voids=voids,
        points=np.array([[PENALTY[pile].sum() for pile in taken]]),
        jacks=np.array([[rules.jack and JACK in pile for pile in taken]], np.int64),
        turn=leader,
        winner=leader,
        broken=np.array([broken], np.int64),
    )


def in_play(
    evidence: belief.Evidence, reader: Network, count: int, rng: np.random.Generator
) -> Deals:
    """`count` deals that look the same to this seat, the likelier ones more often."""
    deals, [cards], [players] = evidence.deals, evidence.cards, evidence.players
    seats, [seat], [shift] = deals.rules.seats, deals.turn, deals.shift
    others = (seat + np.arange(1, seats)) % seats
    sizes = np.zeros(belief.OTHERS, np.int64)
    sizes[: seats - 1] = len(deals.rules.pack) // seats - np.bincount(players, None, seats)[others]
    worlds = deals[np.zeros(count, np.int64)]
    hands, passed = worlds.hands.copy(), worlds.passed.copy()
    hands[:, others] = belief.scatter(*belief.read(reader, evidence), sizes, count, rng)[
        :, : seats - 1
    ]
    for giver in others if shift else ():
        if (receiver := (giver + shift) % seats) != seat:
            held = as_flags(hands[:, receiver] | as_set(cards[players == receiver]))
            cards_held = np.flatnonzero(held).reshape(count, -1)
            # Each card waits a random time, the shorter the keener, and the first three go.
            waits = -np.log(1 - rng.random(held.size)[cards_held]) / _KEENNESS[cards_held % 52]
            soonest = np.take_along_axis(cards_held, waits.argsort(axis=1)[:, :3], axis=1)
            passed[:, giver] = ALONE.take(soonest.T % 52, axis=0).sum(axis=0)
    return replace(worlds, hands=hands, passed=passed)
