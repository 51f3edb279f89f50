"""A player by rules of thumb, who counts cards and never tries for the moon."""

from collections.abc import Sequence

from gamehall.games.hearts.robots.memory import Memory
from gamehall.games.hearts.rules import DECKS, JACK, PENALTY, QUEEN, penalty
from gamehall.kit import HEARTS, SPADES, Card, Turn, instant, rank, suit, winning

ABOVE_THE_QUEEN = ("KS", "AS")
#: With this many low spades, a high one need never be played against one's will.
GUARDS = 4


@instant
def steady(turn: Turn) -> Card | Sequence[Card]:
    """Passes its dangers, ducks, drops the queen, and spoils a moon."""
    legal = turn.prompt.pieces
    if len(legal) == 1:
        return legal[0]
    me = _Player(turn)
    if turn.prompt.count > 1:
        return sorted(legal, key=me.danger)[-turn.prompt.count :]
    if not me.trick:
        return min(legal, key=me.risk_of_leading)
    return me.follow(legal) if suit(legal[0]) == suit(me.trick[0]) else me.discard(legal)


class _Player(Memory):
    def __init__(self, turn: Turn) -> None:
        super().__init__(turn)
        seen = {*self.hand, *self.trick, *self.played}
        self.unseen = [card for card in DECKS[self.seats] if card not in seen]
        self.prize = JACK if self.settings["jack"] else None

    def danger(self, card: Card) -> float:
        """How glad we should be to part with this card."""
        if card == self.prize:
            return -20
        lower = sum(rank(other) < rank(card) for other in _like(card, self.hand))
        if suit(card) == SPADES and QUEEN not in self.played:
            if rank(card) < rank(QUEEN):
                return rank(card) - 20
            return 0 if lower >= GUARDS and not self.played else 30 + (card == QUEEN)
        under = sum(rank(other) < rank(card) for other in _like(card, self.unseen))
        return under - 1.5 * lower + (suit(card) == HEARTS) - 0.3 * len(_like(card, self.hand))

    def risk_of_leading(self, card: Card) -> float:
        others = _like(card, self.unseen)
        under = sum(rank(other) < rank(card) for other in others)
        over = len(others) - under
        if card == self.prize:
            return 15 if over else -5
        if card == QUEEN or (card in ABOVE_THE_QUEEN and QUEEN in others):
            return 20
        if not over and suit(card) == HEARTS and self.shooter() is not None:
            return -5
        risk = (under + 0.2) / (over + 0.2) if others else 10
        if suit(card) == SPADES and QUEEN not in self.played:
            exposed = any(high in self.hand for high in (QUEEN, *ABOVE_THE_QUEEN))
            risk = risk + 2 if exposed else -1 - rank(card) / 20
        return min(risk, 10) + 0.1 * len(_like(card, self.hand))

    def follow(self, legal: Sequence[Card]) -> Card:
        head, last = winning(self.trick), len(self.trick) == self.seats - 1
        ducks = [card for card in legal if rank(card) < rank(head)]
        takers = [card for card in legal if card not in ducks and card != QUEEN]
        if QUEEN in ducks:
            return QUEEN
        if takers and QUEEN not in self.trick:
            if self.prize in takers and (last or not self.outranked(JACK)):
                return JACK
            spoils = penalty(self.trick) > 0 and self.shooter() is not None
            if spoils or self.prize in self.trick or (last and not penalty(self.trick)):
                return takers[-1]
            if self.is_quiet(head):
                takers = [c for c in takers if c not in ABOVE_THE_QUEEN or QUEEN not in self.unseen]
                if takers:
                    return takers[-1]
        if ducks:
            return max(ducks, key=lambda card: (card != self.prize, rank(card)))
        takers = [card for card in legal if card != QUEEN]
        return takers[-1] if last or not self.outranked(takers[0]) else takers[0]

    def discard(self, legal: Sequence[Card]) -> Card:
        shooter = self.shooter()
        if shooter is None:
            return max(legal, key=self.danger)
        ago = len(self.trick) - self.trick.index(winning(self.trick))
        if shooter == (self.seat - ago) % self.seats:
            # Keep the high cards that may yet take a heart from the shooter.
            return min(legal, key=lambda card: (card != QUEEN, PENALTY[card], rank(card)))
        return max(legal, key=lambda card: (PENALTY[card], self.danger(card)))

    def shooter(self) -> int | None:
        """Another seat that has all the points so far, and enough of them to worry about."""
        scorers = [seat for seat, cards in enumerate(self.taken) if penalty(cards)]
        if len(scorers) != 1 or scorers[0] == self.seat:
            return None
        hearts = sum(suit(card) == HEARTS for card in self.taken[scorers[0]])
        return scorers[0] if hearts >= 4 else None

    def outranked(self, card: Card) -> bool:
        return any(rank(other) > rank(card) for other in _like(card, self.unseen))

    def is_quiet(self, led: Card) -> bool:
        """Is this trick likely to stay free of points?"""
        if len(self.played) < self.seats:
            return not self.settings["first_trick_points"]
        fresh = len(_like(led, self.played)) == len(self.trick)
        return (
            fresh and not penalty(self.trick) and len(_like(led, self.unseen)) >= 2 * self.seats - 1
        )


def _like(card: Card, cards: Sequence[Card]) -> list[Card]:
    """Those of the same suit."""
    return [other for other in cards if other[1] == card[1]]
