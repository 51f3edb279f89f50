"""What trick-taking games have in common."""

from collections.abc import Callable, Sequence
from functools import cache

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


def winning(
    trick: Sequence[Card],
    trump: str | None = None,
    suit: Callable[[Card], str] = suit,
    rank: Callable[[Card], int] = rank,
) -> Card:
    """The highest trump or, with none, the highest card of the suit led."""
    best, best_suit = trick[0], suit(trick[0])
    for card in trick[1:]:
        its_suit = suit(card)
        if rank(card) > rank(best) if its_suit == best_suit else its_suit == trump:
            best, best_suit = card, its_suit
    return best


@cache
def _clockwise(seats: int, first: int) -> list[int]:
    return [*range(first, seats), *range(first)]


class TrickRules(Rules):
    """Rules with hands, a centre and a pile of tricks for each seat."""

    trump: str | None = None

    def lay_out(self) -> None:
        self.hand = self.places("hand", "hand", "owner")
        self.centre = self.places("centre", "trick")
        self.taken = self.places("taken", "stack", "none")

    def deal(self, deck: Sequence[Card] = DECK, size: int | None = None) -> list[Card]:
        """Shuffle, and cut equal hands from the top, seat 0's first. Returns the cards left."""
        cards, size = self.chance.shuffled(deck), size or len(deck) // len(self.seats)
        if size * len(self.seats) > len(cards):
            raise ValueError(f"{len(cards)} cards will not make {len(self.seats)} hands of {size}")
        for seat, hand in enumerate(self.hand):
            self.move(cards[seat * size : (seat + 1) * size], None, hand)
        return cards[size * len(self.seats) :]

    def playable(self, hand: Sequence[Card], trick: Sequence[Card]) -> Playable:
        """Follow suit if you can."""
        led = self.trick_suit(trick[0]) if trick else None
        cards = [card for card in hand if self.trick_suit(card) == led]
        return (
            (cards, _MUST_FOLLOW.get(led, "you must follow suit")) if led and cards else (hand, "")
        )

    def trick_suit(self, card: Card) -> str:
        """The suit that a card counts as."""
        return suit(card)

    def trick_rank(self, card: Card) -> int:
        """Of two cards of one suit, the higher number wins."""
        return rank(card)

    def trick_seats(self, leader: int) -> list[int]:
        """Who plays to a trick, in order."""
        return [*_clockwise(len(self.seats), leader)]

    def played_by(self, seat: int) -> int:
        """Who picks this seat's cards. Anyone else must be able to see them: `show` the hand."""
        return seat

    def played(self, seat: int, card: Card) -> None:
        """Called as each card reaches the centre."""

    def trick(self, leader: int) -> Script[Trick]:
        """Each seat plays a card, and the winner takes them."""
        cards: list[Card] = []
        seats = self.trick_seats(leader)
        for seat in seats:
            hand = self.hand[seat]
            legal, why = self.playable(hand.pieces, cards)
            text = "Play" if cards else "Lead"
            card = yield self.pick(self.played_by(seat), hand, legal, text, why=why)
            self.move(card, hand, self.centre[seat])
            cards.append(card)
            self.played(seat, card)
        taker = seats[cards.index(winning(cards, self.trump, self.trick_suit, self.trick_rank))]
        usual = seats == _clockwise(len(self.seats), leader)
        trick = Trick(seats[0], tuple(cards), taker, () if usual else tuple(seats))
        self.emit(Take(trick))
        yield self.pause()
        self.gather(self.centre, self.taken[trick.taker])
        return trick
