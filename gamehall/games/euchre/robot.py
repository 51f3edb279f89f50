"""Euchre players by rules of thumb."""

from collections.abc import Sequence

from gamehall.games.euchre import rules
from gamehall.games.euchre.rules import LEFT_BOWER, PASS, RIGHT_BOWER, TOGETHER, rank_of, suit_of
from gamehall.kit import SUITS, Card, Turn, events, instant, suit

#: The tricks that a trump can be expected to take, by its rank.
TRUMPS = {RIGHT_BOWER: 1.0, LEFT_BOWER: 0.8, 14: 0.65, 13: 0.55, 12: 0.5, 10: 0.45, 9: 0.45}
#: The tricks in its own hand with which it makes trumps, and with which it goes alone.
ENOUGH, ENOUGH_ALONE = 1.9, 2.9


@instant
def steady(turn: Turn) -> str:
    """Counts the cards, and leaves a partner's trick alone."""
    if TOGETHER in turn.prompt.choices:
        return TOGETHER
    if turn.prompt.choices:
        return call(turn)
    play = Play(turn)
    return discard(play.hand, play.trump) if len(play.hand) > 5 else play.card()


@instant
def easy(turn: Turn) -> str:
    """Calls as `steady` does, but plays every other card without a thought."""
    random = turn.random()
    careless = 0 < len(turn.prompt.pieces) <= 5 and random.random() < 0.5
    return random.choice(turn.prompt.pieces) if careless else steady(turn)


def call(turn: Turn) -> str:
    calls = {name: each for name, each in rules.calls(SUITS).items() if name in turn.prompt.choices}
    tricks = {trump: prospects(turn, trump) for trump, alone in calls.values() if not alone}
    best = max(tricks, key=tricks.__getitem__)
    if tricks[best] < ENOUGH and PASS in turn.prompt.choices:
        return PASS
    return next(name for name in calls if calls[name] == (best, tricks[best] >= ENOUGH_ALONE))


def prospects(turn: Turn, trump: str) -> float:
    """Tricks to be expected, allowing for where the card that is turned up would go."""
    hand, up = turn.view.places[f"hand.{turn.seat}"].pieces, turn.view.places["upcard"].pieces
    (dealer,) = turn.view.badges["Dealer"]
    if up and dealer == turn.seat:
        spare = discard(hand + up, trump)
        return expected_tricks([card for card in hand + up if card != spare], trump)
    gift = sum(TRUMPS[rank_of(card, trump)] for card in up) / 2
    return expected_tricks(hand, trump) + (gift if dealer % 2 == turn.seat % 2 else -gift)


def expected_tricks(hand: Sequence[Card], trump: str) -> float:
    trumps = [TRUMPS[rank_of(card, trump)] for card in hand if suit_of(card, trump) == trump]
    others = [card for card in hand if suit_of(card, trump) != trump]
    aces, voids = sum(card[0] == "A" for card in others), 3 - len({*map(suit, others)})
    return sum(trumps) + 0.5 * aces + 0.15 * voids * (len(trumps) > 1)


def discard(cards: Sequence[Card], trump: str) -> Card:
    """The card that will be missed least: no trump, no ace, and from a short suit."""

    def loss(card: Card) -> tuple[bool, bool, int]:
        length = sum(suit_of(other, trump) == suit_of(card, trump) for other in cards)
        is_trump = suit_of(card, trump) == trump
        return is_trump, not is_trump and card[0] == "A", rank_of(card, trump) + 3 * length

    return min(cards, key=loss)


class Play:
    """One seat's reading of the table when it is to play a card."""

    def __init__(self, turn: Turn) -> None:
        places, seat = turn.view.places, turn.seat
        self.trump = next(each for each, sign in rules.SIGNS.items() if sign in places["trumps"])
        self.hand, self.legal = places[f"hand.{seat}"].pieces, turn.prompt.pieces
        around = [(seat + step) % 4 for step in (1, 2, 3)]
        self.trick = [card for other in around for card in places[f"centre.{other}"]]
        self.partners = places[f"centre.{around[1]}"].pieces
        self.is_last = all(places[f"centre.{o}"] or not places[f"hand.{o}"] for o in around[::2])
        self.is_maker = turn.view.badges["Maker"][0] % 2 == seat % 2
        tricks = [event.trick.cards for event in turn.events if isinstance(event, events.Take)]
        seen = {*self.hand, *self.trick}.union(*tricks)
        self.out = [card for card in rules.PACK if card not in seen]

    def power(self, card: Card) -> tuple[bool, bool, int]:
        own = suit_of(card, self.trump)
        follows = not self.trick or own == suit_of(self.trick[0], self.trump)
        return own == self.trump, follows, rank_of(card, self.trump)

    def is_top(self, card: Card) -> bool:
        """Is no higher card of its suit still out?"""
        own = suit_of(card, self.trump)
        rivals = [other for other in self.out if suit_of(other, self.trump) == own]
        return all(self.power(other) < self.power(card) for other in rivals)

    def card(self) -> Card:
        if not self.trick:
            return self.lead()
        best = max(self.trick, key=self.power)
        winners = sorted(
            (c for c in self.legal if self.power(c) > self.power(best)), key=self.power
        )
        safe = self.is_last or self.is_top(best) or suit_of(best, self.trump) == self.trump
        if not winners or (best in self.partners and safe):
            return discard(self.legal, self.trump)
        follows = self.power(winners[0])[1]
        return winners[-1] if follows and not self.is_last else winners[0]

    def lead(self) -> Card:
        cards = sorted(self.legal, key=self.power)
        trumps = [card for card in cards if suit_of(card, self.trump) == self.trump]
        if self.is_maker and trumps and any(suit_of(c, self.trump) == self.trump for c in self.out):
            if self.is_top(trumps[-1]):
                return trumps[-1]
            if len(trumps) > 2:
                return trumps[0]
        tops = [card for card in cards if card not in trumps and self.is_top(card)]
        return tops[-1] if tops else discard(cards, self.trump)
