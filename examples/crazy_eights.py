"""A draw pile, a choice of suit and two to five seats. Run it with `--plugins examples`."""

from collections.abc import Iterable
from itertools import cycle

from gamehall.kit import DECK, SUITS, Card, Rules, Script, Turn, instant, rank, suit

DRAW, KEEP = "Draw", "Keep it"
CALLS = {"♣ Clubs": "C", "♦ Diamonds": "D", "♥ Hearts": "H", "♠ Spades": "S"}


def penalty(card: Card) -> int:
    return {8: 50, 14: 1}.get(rank(card), min(rank(card), 10))


@instant
def steady(turn: Turn) -> str:
    """Stay in the longest suit, and keep the eights for last."""
    held = [suit(card) for card in turn.view.places[f"hand.{turn.seat}"] if rank(card) != 8]
    if cards := turn.prompt.pieces:
        return max(cards, key=lambda card: (rank(card) != 8, held.count(suit(card)), penalty(card)))
    return max(turn.prompt.choices, key=lambda call: held.count(CALLS.get(call, "")))


class CrazyEights(Rules):
    """Be the first to empty your hand, by matching the suit or the rank of the last card played.

    An eight may be played on anything, and whoever plays it calls the next suit. If you cannot
    play, draw a card, which you may play at once if it matches. When the draw pile runs out, the
    discards are shuffled into a new one.

    The winner scores for the cards that the others still hold: 50 for an eight, 10 for a court
    card, 1 for an ace, and the rest at face value.
    """

    name = "crazy_eights"
    seat_counts = (4, 2, 3, 5)
    robots = {"steady": steady}
    emblem = ("8C", "8H", "8S")
    version = 2
    waivers = {"secrecy: waits for": "as at a real table, hesitating shows that a card matches"}

    def play(self) -> Script[int]:
        self.deal()
        for seat in cycle(self.clockwise_from(self.first)):
            yield from self.turn(seat)
            if not self.hand[seat]:
                break
        points = sum(penalty(card) for hand in self.hand for card in hand)
        self.score(points if each == seat else 0 for each in self.seats)
        return seat

    def deal(self) -> None:
        self.hand = self.places("hand", "hand", "owner")
        self.stock = self.place("stock", "stack", "none", label=DRAW)
        self.discards = self.place("discards", "stack", label="Discards")
        self.lay(self.stock, self.turned(self.chance.shuffled(DECK)))
        for hand in self.hand:
            size = 7 if len(self.seats) == 2 else 5
            self.move(self.turned(self.stock)[:size], self.stock, hand)
        starter = next(card for card in self.turned(self.stock) if rank(card) != 8)
        self.move(starter, self.stock, self.discards)
        self.call(suit(starter))

    def turned(self, pile: Iterable[Card]) -> list[Card]:
        """A stack's top card is its last. Games stored under version 1 drew from the bottom."""
        return list(pile)[::-1] if self.version >= 2 else list(pile)

    def turn(self, seat: int) -> Script[None]:
        hand, why = self.hand[seat], "match the suit or the rank, or play an eight"
        if cards := [card for card in hand if self.matches(card)]:
            card = yield self.pick(seat, hand, cards, "Play a card", why=why)
        else:
            yield self.pick(seat, hand, [], "Nothing matches", instead=[DRAW])
            card = self.draw(seat)
            if not card or not self.matches(card):
                return
            if (yield self.pick(seat, hand, [card], "Play it?", why=why, instead=[KEEP])) == KEEP:
                return
        self.move(card, hand, self.discards)
        if rank(card) == 8 and hand:
            self.call(CALLS[(yield self.choose(seat, CALLS, "Call a suit"))])
            self.say(f"calls {SUITS[self.suit]}.", seat)
        else:
            self.call(suit(card))

    def matches(self, card: Card) -> bool:
        return suit(card) == self.suit or rank(card) in (8, rank(self.discards[-1]))

    def call(self, letter: str) -> None:
        self.suit = letter
        self.note(f"The suit is {SUITS[letter]}")

    def draw(self, seat: int) -> Card | None:
        if not self.stock:
            self.move(self.discards[:-1], self.discards, self.stock)
            self.lay(self.stock, self.turned(self.chance.shuffled(self.stock)))
        if not self.stock:
            return None
        self.move(card := self.turned(self.stock)[0], self.stock, self.hand[seat])
        return card
