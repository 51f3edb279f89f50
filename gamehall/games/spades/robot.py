"""A Spades player by rules of thumb, who counts cards and looks after a partner's nil."""

from collections.abc import Sequence

from gamehall.games.spades import rules
from gamehall.games.spades.rules import LOOK, NIL, NIL_STAKES
from gamehall.kit import DECK, SPADES, SUITS, Card, Turn, events, instant, rank, suit, winning

#: By a side suit's length, the tricks that its ace, king and queen can be expected to take.
HONOURS = {
    1: (1, 0.1, 0),
    2: (1, 0.7, 0.1),
    3: (1, 0.7, 0.35),
    4: (0.9, 0.6, 0.2),
    5: (0.9, 0.45, 0),
}
LONG_HONOURS = (0.7, 0.2, 0)
#: By a side suit's length, the tricks that spare trumps can be expected to take in it.
RUFFS = {0: 1.5, 1: 0.9, 2: 0.3}
#: A trick bid too many costs far more than a bag does.
CAUTION = 0.1
#: So far behind, with the other side about to win, a blind nil is worth its risk.
DESPERATE = 250


@instant
def steady(turn: Turn) -> str:
    if LOOK in turn.prompt.choices:
        return blind_bid(turn)
    if turn.prompt.choices:
        return bid(turn)
    return Play(turn).card()


def blind_bid(turn: Turn) -> str:
    ours, theirs = turn.view.totals[turn.seat], turn.view.totals[(turn.seat + 1) % 4]
    deals = turn.settings.get("deals")
    last = len(turn.view.scores) + 1 == deals if deals else theirs >= turn.settings["target"] - 60
    desperate = last and theirs - ours >= DESPERATE
    return rules.BLIND_NIL if desperate and turn.seat < 2 else LOOK


def bid(turn: Turn) -> str:
    hand = turn.view.places[f"hand.{turn.seat}"].pieces
    suits = {
        letter: sorted(rank(card) for card in hand if suit(card) == letter) for letter in SUITS
    }
    partner = rules.bid_in(turn.view.notes.get((turn.seat + 2) % 4, "Bid 0"))
    tricks = expected_tricks(suits)
    if partner not in NIL_STAKES and tricks < 2 and can_lose_every_trick(suits):
        return NIL
    return str(max(1, min(round(tricks - CAUTION), 13 - rules.contract([partner]))))


def expected_tricks(suits: dict[str, list[int]]) -> float:
    trumps = suits[SPADES]
    tricks: float = sum(len(trumps) > 14 - high for high in trumps if high > 11)
    ruffs = 0.0
    spare = len(trumps) - tricks
    for letter, ranks in suits.items():
        if letter != SPADES:
            worth = HONOURS.get(len(ranks), LONG_HONOURS)
            tricks += sum(worth[14 - high] for high in ranks if high > 11)
            ruffs += RUFFS.get(len(ranks), 0)
    return tricks + min(spare, max(len(trumps) - 3, 0) * 0.8 + ruffs * 0.8)


def can_lose_every_trick(suits: dict[str, list[int]]) -> bool:
    trumps = suits[SPADES]
    if len(trumps) > 3 or max(trumps, default=0) > 11:
        return False
    return all(
        low <= limit
        for ranks in suits.values()
        for low, limit in zip(ranks, (9, 11, 13), strict=False)
    )


def strength(card: Card) -> tuple[bool, int]:
    return suit(card) == SPADES, rank(card)


class Play:
    """One seat's reading of the table when it is to play a card."""

    def __init__(self, turn: Turn) -> None:
        places, self.seat = turn.view.places, turn.seat
        self.partner = (self.seat + 2) % 4
        self.hand = places[f"hand.{self.seat}"].pieces
        self.legal = sorted(turn.prompt.pieces, key=strength)
        around = [(self.seat + step) % 4 for step in (1, 2, 3)]
        self.played = {seat: card for seat in around for card in places[f"centre.{seat}"]}
        self.trick = list(self.played.values())
        self.to_play = [seat for seat in around if seat not in self.played]
        self.bids = [rules.bid_in(turn.view.notes[seat]) for seat in range(4)]
        self.took = [len(places[f"taken.{seat}"]) // 4 for seat in range(4)]
        self.nils = {
            seat for seat in range(4) if self.bids[seat] in NIL_STAKES and not self.took[seat]
        }
        self.counts_bags = turn.settings["bags"]
        seen = {*self.hand, *self.trick}
        self.voids: set[tuple[int, str]] = set()
        for event in turn.events:
            if isinstance(event, events.Take):
                seen.update(cards := event.trick.cards)
                for seat, card in enumerate(cards, event.trick.leader):
                    if suit(card) != suit(cards[0]):
                        self.voids.add((seat % 4, suit(cards[0])))
        self.out = [card for card in DECK if card not in seen]

    def card(self) -> Card:
        if self.seat in self.nils:
            return self.duck()
        if self.partner in self.nils:
            return self.cover()
        if self.trick and self.leading_seat() in self.nils and self.losers():
            return self.losers()[-1]
        ours, theirs = self.owed(self.seat), self.owed(self.seat + 1)
        if self.bids[self.seat] in NIL_STAKES and ours > 0 and self.partner_leads():
            return self.duck()  # After a lost nil, only the partner's tricks count.
        if not self.trick and self.nils and ours < 2:
            return self.legal[0]
        can_set = theirs > 0 and len(self.hand) - theirs <= 2
        return self.win() if ours > 0 or can_set or not self.counts_bags else self.duck()

    def owed(self, seat: int) -> int:
        """The tricks that a seat's side still needs for its contract."""
        bidders = [each for each in rules.TEAMS[seat % 2] if self.bids[each] not in NIL_STAKES]
        return sum(int(self.bids[each]) - self.took[each] for each in bidders)

    def leading_seat(self) -> int:
        best = winning(self.trick, SPADES)
        return next(seat for seat, card in self.played.items() if card == best)

    def partner_leads(self) -> bool:
        return bool(self.trick) and self.leading_seat() == self.partner

    def winners(self) -> list[Card]:
        return [card for card in self.legal if winning([*self.trick, card], SPADES) == card]

    def losers(self) -> list[Card]:
        return [card for card in self.legal if winning([*self.trick, card], SPADES) != card]

    def higher(self, card: Card) -> int:
        """How many cards of its suit that beat this one are in other hands."""
        return sum(suit(other) == suit(card) and rank(other) > rank(card) for other in self.out)

    def holds_up(self, card: Card) -> bool:
        """Is this card, once it heads the trick, likely to take it?"""
        led = suit(self.trick[0] if self.trick else card)
        rivals = [seat for seat in self.to_play if seat != self.partner]
        if any((seat, led) in self.voids and (seat, SPADES) not in self.voids for seat in rivals):
            return suit(card) == SPADES and not self.higher(card)
        return not rivals or suit(card) != led or not self.higher(card)

    def length(self, card: Card) -> int:
        return sum(suit(other) == suit(card) for other in self.hand)

    def cheapest(self, cards: Sequence[Card]) -> Card:
        """The card that will be missed least: no trump, no winner, and from a short suit."""
        return min(
            cards,
            key=lambda card: (
                suit(card) == SPADES,
                not self.higher(card),
                rank(card) + self.length(card),
            ),
        )

    def win(self) -> Card:
        if not self.trick:
            sure = [card for card in self.legal if self.holds_up(card)]
            return sure[0] if sure else self.cheapest(self.legal)
        best, winners = winning(self.trick, SPADES), self.winners()
        partner_leads = self.partner_leads()
        if partner_leads and self.holds_up(best) and self.bids[self.partner] not in NIL_STAKES:
            return self.cheapest(self.legal)
        if sure := [card for card in winners if self.holds_up(card)]:
            return sure[0]
        if winners and self.partner in self.played and not (partner_leads and rank(best) > 10):
            return winners[-1]
        return self.cheapest(self.legal)

    def duck(self) -> Card:
        if not self.trick:
            return max(self.legal, key=lambda card: (self.higher(card), -rank(card)))
        if losers := self.losers():
            return max(losers, key=lambda card: rank(card) + 6 * (suit(card) == SPADES))
        return self.legal[0] if self.to_play else self.legal[-1]

    def cover(self) -> Card:
        """Keep a partner who bid nil from taking the trick."""
        if not self.trick:
            return min(
                self.legal,
                key=lambda card: ((self.partner, suit(card)) not in self.voids, self.higher(card)),
            )
        winners = self.winners()
        if self.partner in self.played:
            if self.partner_leads() and winners:
                return winners[0]
            return self.win() if self.owed(self.seat) > 0 else self.cheapest(self.legal)
        if not winners:
            return self.cheapest(self.legal)
        return winners[-1] if suit(winners[-1]) == suit(self.trick[0]) else winners[0]
