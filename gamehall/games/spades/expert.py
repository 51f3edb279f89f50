"""A Spades player who imagines the other hands, and plays each bid or card out to the deal's end.

The hands agree with who has shown out, and are likelier the better they fit the bids. An outcome is
worth the chance of winning the game from the totals that it leaves.
"""

from collections.abc import Sequence

import numpy as np

from gamehall.games.playouts import NIL, SUIT_BITS, TRUMPS, Array, bit, imagine, play_out
from gamehall.games.spades import robot, rules
from gamehall.games.spades.rules import BAG_LIMIT, BAG_PENALTY, BIDS, LOSING_TOTAL, NIL_STAKES
from gamehall.kit import DECK, SUITS, Card, Turn, events, rank, suit, valuing

#: The deals that it plays out for one decision, among all the answers.
PLAYOUTS = 2400
#: How far a bid strays from `tricks_in` of its hand.
BID_SPREAD = 0.8
#: What a side scores in a usual deal, and how much one deal changes its lead.
PACE, SWING = 55, 60

BIT = {card: bit(rank(card) - 2, [*SUITS].index(suit(card))) for card in DECK}
SUIT = dict(zip(SUITS, SUIT_BITS, strict=True))
HONOURS = {"A": 0.95, "K": 0.65, "Q": 0.3, "J": 0.1, "AS": 1.1, "KS": 0.9, "QS": 0.65, "JS": 0.4}
WORTH = {BIT[card]: HONOURS.get(card) or HONOURS[card[0]] for card in DECK if card[0] in HONOURS}


def worths(turn: Turn) -> dict[tuple[str, ...], float]:
    answers = turn.prompt.pieces or turn.prompt.choices
    found = {} if rules.LOOK in answers else chances(Table(turn), answers)
    return {(answer,): 100 * chance for answer, chance in found.items()}


@valuing(worths, unit="% chance of winning")
def expert(turn: Turn) -> str:
    answers = turn.prompt.pieces or turn.prompt.choices
    if len(answers) == 1 or rules.LOOK in answers:
        return robot.steady(turn)
    table = Table(turn)
    worth = chances(table, table.bids_to_try() if turn.prompt.choices else table.cards_to_try())
    return max(worth, key=worth.__getitem__) if worth else robot.steady(turn)


def chances(table: "Table", answers: Sequence[str]) -> dict[str, float]:
    """Of winning the game, after each of these answers."""
    turn = table.turn
    hands = table.imagine(20 + int(PLAYOUTS * turn.effort) // max(len(answers), 4))
    if not (count := hands.shape[1]):
        return {}
    hands, bids = np.tile(hands, len(answers)), np.tile(table.all_bids(hands), len(answers))
    played: list[Array | int] = [BIT[card] for card in table.trick]
    if turn.prompt.choices:
        bids[turn.seat] = np.repeat([BIDS.index(answer) for answer in answers], count)
    else:
        played.append(np.repeat([BIT[answer] for answer in answers], count))
    bags, broken = turn.settings["bags"], table.broken
    tricks = play_out(hands, bids, table.took, table.leader, played, broken=broken, shun_bags=bags)
    means = table.winning(bids, tricks).reshape(len(answers), count).mean(axis=1)
    return dict(zip(answers, means.tolist(), strict=True))


def tricks_in(hands: Array) -> Array:
    """About what these hands of thirteen would bid."""
    lengths = [(hands & each) // (each & -each) % 15 for each in SUIT_BITS]
    ruffs = sum(np.maximum(2.3 - length, 0) for length in lengths[:3]) * 0.45
    honours = sum((hands & card != 0) * worth for card, worth in WORTH.items())
    trumps = np.maximum(lengths[3] - 3, 0) * 0.7 + np.minimum(ruffs, lengths[3] * 0.4)
    return np.asarray(0.9 * honours + trumps - 0.15)


class Table:
    """What one seat knows of the deal."""

    def __init__(self, turn: Turn) -> None:
        self.turn, places, notes = turn, turn.view.places, turn.view.notes
        self.held = [places[f"hand.{seat}"].pieces for seat in range(4)]
        self.took = [len(places[f"taken.{seat}"]) // 4 for seat in range(4)]
        self.bids = {seat: rules.bid_in(notes[seat]) for seat in range(4) if seat in notes}
        around = [(turn.seat + step) % 4 for step in (1, 2, 3)]
        self.trick = [card for seat in around for card in places[f"centre.{seat}"]]
        self.leader = (
            len(turn.view.scores) if turn.prompt.choices else turn.seat - len(self.trick)
        ) % 4
        tricks = [
            (e.trick.leader, e.trick.cards) for e in turn.events if isinstance(e, events.Take)
        ]
        self.played, self.voids = [0] * 4, set[tuple[int, int]]()
        for leader, cards in *tricks, (self.leader, tuple(self.trick)):
            for seat, card in enumerate(cards, leader):
                self.played[seat % 4] |= BIT[card]
                if suit(card) != suit(cards[0]):
                    self.voids.add((seat % 4, SUIT[suit(cards[0])]))
        self.broken = bool(sum(self.played) & TRUMPS)

    def bids_to_try(self) -> Sequence[str]:
        guess = round(float(tricks_in(np.array(sum(BIT[c] for c in self.held[self.turn.seat])))))
        return [*BIDS[: guess < 4], *BIDS[max(guess - 2, 1) : guess + 3]]

    def cards_to_try(self) -> Sequence[Card]:
        """Of cards that have nothing but its own and dead ones between them, only the lowest."""
        dead = sum(self.played) - sum(BIT[card] for card in self.trick)
        live = [card for card in DECK if not BIT[card] & dead]
        legal = self.turn.prompt.pieces
        return [
            card
            for below, card in zip([None, *live], live, strict=False)
            if card in legal and not (below in legal and suit(below) == suit(card))
        ]

    def imagine(self, count: int) -> Array:
        seat, random = self.turn.seat, np.random.default_rng(self.turn.seed)
        mine = sum(BIT[card] for card in self.held[seat])
        unseen = [card for card in BIT.values() if not card & (mine | sum(self.played))]
        sizes = [len(hand) * (at != seat) for at, hand in enumerate(self.held)]
        hands = imagine(unseen, sizes, self.voids, 4 * count, random)
        hands[seat] = mine
        misfit = np.zeros(hands.shape[1])
        for other, bid in self.bids.items():
            if other != seat and bid != rules.BLIND_NIL:
                misfit += (tricks_in(hands[other] | self.played[other]) - BIDS.index(bid)) ** 2
        if misfit.size:
            odds = np.exp((misfit.min() - misfit) / (2 * BID_SPREAD**2))
            hands = hands[:, random.choice(odds.size, count, p=odds / odds.sum())]
        for other, card in enumerate(self.trick, self.leader):
            hands[other % 4] |= BIT[card]
        return hands

    def all_bids(self, hands: Array) -> Array:
        """Those still to bid are taken to bid what they hold."""
        bids = np.maximum(tricks_in(hands).round(), 1).astype(np.int64)
        for seat, bid in self.bids.items():
            bids[seat] = NIL if bid in NIL_STAKES else int(bid)
        return bids

    def winning(self, bids: Array, tricks: Array) -> Array:
        """The chance of winning the game after each of these deals."""
        seat, settings = self.turn.seat, self.turn.settings
        ours, theirs = (self.total(side % 2, bids, tricks) for side in (seat, seat + 1))
        if deals := settings.get("deals"):
            deals_left = np.full(ours.shape, deals - len(self.turn.view.scores) - 1)
            over = deals_left == 0
        else:
            deals_left = np.maximum(settings["target"] - np.maximum(ours, theirs), 0) / PACE
            over = (deals_left == 0) | (np.minimum(ours, theirs) <= LOSING_TOTAL)
        bag = BAG_PENALTY / BAG_LIMIT * settings["bags"] * np.minimum(deals_left / 4 + 0.2, 1)
        lead = ours - theirs - bag * (ours % BAG_LIMIT - theirs % BAG_LIMIT)
        chance = 1 / (1 + np.exp(-lead / (SWING * np.sqrt(deals_left + 0.5))))
        # A little for the margin, so that it plays on well when the game is decided.
        return np.where(over & (ours != theirs), ours > theirs, chance) + (ours - theirs) * 1e-5

    def total(self, side: int, bids: Array, tricks: Array) -> Array:
        """`rules.deal_score` for many deals at once, added to the side's total."""
        bids, tricks, total = bids[side::2], tricks[side::2], self.turn.view.totals[side]
        stakes = [
            [NIL_STAKES.get(self.bids.get(s, ""), NIL_STAKES[rules.NIL])] for s in (side, side + 2)
        ]
        nil, owed = bids == NIL, bids.sum(axis=0)
        over = (tricks * ~nil).sum(axis=0) - owed
        bags = np.maximum(over, 0) + (tricks * nil).sum(axis=0)
        score = np.where(over < 0, -10, 10) * owed + (np.where(tricks, -1, 1) * nil * stakes).sum(
            axis=0
        )
        penalty = (
            BAG_PENALTY * ((total % BAG_LIMIT + bags) // BAG_LIMIT) * self.turn.settings["bags"]
        )
        return np.asarray(total + score + bags - penalty)
