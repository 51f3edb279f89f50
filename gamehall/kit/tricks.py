"""What trick-taking games have in common."""

from collections.abc import Sequence

from gamehall.kit.events import Take
from gamehall.kit.pieces import DECK, SUITS, Card, rank, suit
from gamehall.kit.rules import Rules, Script
from gamehall.kit.view import Trick

#: The cards that may be played, and why the others may not.
Playable = tuple[Sequence[Card], str]

_MUST_FOLLOW = {letter: f"you must follow suit: play {name}" for letter, name in SUITS.items()}


def following(hand: Sequence[Card], led: Card) -> Playable | None:
    """The cards of the suit led, if the hand has any."""
    wanted = led[1]
    cards = [card for card in hand if card[1] == wanted]
    return (cards, _MUST_FOLLOW[wanted]) if cards else None


def leading(hand: Sequence[Card], unbroken: str | None) -> Playable:
    """Any card but those of an unbroken suit, unless the hand holds nothing else."""
    if unbroken is None:
        return hand, ""
    cards = [card for card in hand if card[1] != unbroken]
    return cards or hand, f"{SUITS[unbroken]} may not be led until they are broken"


def winning(trick: Sequence[Card], trump: str | None = None) -> Card:
    """The highest trump or, with none, the highest card of the suit led."""
    best = trick[0]
    for card in trick:
        if rank(card) > rank(best) if suit(card) == suit(best) else suit(card) == trump:
            best = card
    return best


class TrickRules(Rules):
    """Rules with hands, a centre and a pile of tricks for each seat. Supply `playable`."""

    trump: str | None = None

    def lay_out(self) -> None:
        self.hand = self.places("hand", "hand", "owner")
        self.centre = self.places("centre", "trick")
        self.taken = self.places("taken", "stack", "none")

    def deal(self, deck: Sequence[Card] = DECK) -> None:
        """Shuffle the deck and cut it into equal hands, with the top of it for seat 0."""
        cards, size = self.chance.shuffled(deck), len(deck) // len(self.seats)
        for seat, hand in enumerate(self.hand):
            self.move(cards[seat * size : (seat + 1) * size], None, hand)

    def playable(self, hand: Sequence[Card], trick: Sequence[Card]) -> Playable:
        raise NotImplementedError

    def played(self, seat: int, card: Card) -> None:
        """Called as each card reaches the centre."""

    def trick(self, leader: int) -> Script[Trick]:
        """Each seat plays a card, and the winner takes them."""
        cards: list[Card] = []
        seats = self.clockwise_from(leader)
        for seat in seats:
            hand = self.hand[seat]
            legal, why = self.playable(hand.pieces, cards)
            card = yield self.pick(seat, hand, legal, "Play" if cards else "Lead", why=why)
            self.move(card, hand, self.centre[seat])
            cards.append(card)
            self.played(seat, card)
        trick = Trick(leader, tuple(cards), seats[cards.index(winning(cards, self.trump))])
        self.emit(Take(trick))
        yield self.pause()
        self.gather(self.centre, self.taken[trick.taker])
        return trick
