"""A Euchre player who imagines the other hands, and plays each call or card out to the end."""

from collections.abc import Iterable

import numpy as np

from gamehall.games.euchre import robot, rules
from gamehall.games.euchre.rules import PACK, PASS, rank_of, suit_of
from gamehall.games.playouts import SUIT_BITS, TRUMPS, Array, bit, imagine, play_out
from gamehall.kit import SUITS, Card, Turn, events, valuing

#: The deals that it plays out for each answer.
PLAYOUTS = 400
#: A call must promise more than this, since the rivals may yet call and be euchred.
PASSING = 0.15


def worths(turn: Turn) -> dict[tuple[str, ...], float]:
    return {(answer,): worth for answer, worth in points(turn).items()}


@valuing(worths)
def expert(turn: Turn) -> str:
    worth = {} if len(turn.prompt.pieces) == 1 else points(turn)
    return max(worth, key=worth.__getitem__) if worth else robot.steady(turn)


def points(turn: Turn) -> dict[str, float]:
    """The lead that its side can expect from this deal, after each answer."""
    if turn.prompt.pieces:
        signs = turn.view.places["trumps"]
        return Deal(turn, next(s for s in SUITS if rules.SIGNS[s] in signs)).by_card()
    calls = {name: call for name, call in rules.calls(SUITS).items() if name in turn.prompt.choices}
    deals = {trump: Deal(turn, trump) for trump, alone in calls.values() if not alone}
    worth = {name: deals[trump].by_call(alone) for name, (trump, alone) in calls.items()}
    return worth | ({PASS: PASSING} if PASS in turn.prompt.choices else {})


class Deal:
    """Hands that agree with what one seat knows, with this suit as trumps."""

    def __init__(self, turn: Turn, trump: str) -> None:
        self.turn, self.trump, self.seat, places = turn, trump, turn.seat, turn.view.places
        suits = [*(each for each in SUITS if each != trump), trump]
        self.bit = {c: bit(rank_of(c, trump) - 9, suits.index(suit_of(c, trump))) for c in PACK}
        (self.dealer,), self.hand = turn.view.badges["Dealer"], places[f"hand.{self.seat}"].pieces
        around = [(self.seat + step) % 4 for step in (1, 2, 3)]
        self.trick = {seat: card for seat in around for card in places[f"centre.{seat}"]}
        moves = [event for event in turn.events if isinstance(event, events.Move)]
        self.up = next(move.pieces[0] for move in moves if move.target == "upcard")
        seen = {card for move in moves for card in move.pieces}

        known = {self.seat: self.hand}
        sizes = [len(places[f"hand.{seat}"]) * (seat != self.seat) for seat in range(4)]
        took_it = [move.source for move in moves if move.pieces == (self.up,)][-1] == "upcard"
        if took_it and sizes[self.dealer]:
            known[self.dealer], sizes[self.dealer] = [self.up], sizes[self.dealer] - 1
        unseen = [self.bit[card] for card in PACK if card not in seen]
        random, count = np.random.default_rng(turn.seed), 20 + int(PLAYOUTS * turn.effort)
        sizes.append(len(unseen) - sum(sizes))
        self.hands = imagine(unseen, sizes, self.voids(), count, random)[:4]
        for seat, cards in *known.items(), *((seat, [card]) for seat, card in self.trick.items()):
            self.hands[seat] |= self.bits(cards)

    def bits(self, cards: Iterable[Card]) -> int:
        return sum(self.bit[card] for card in cards)

    def voids(self) -> set[tuple[int, int]]:
        voids, led = set(), 0
        for event in self.turn.events:
            if isinstance(event, events.Take):
                led = 0
            elif isinstance(event, events.Move) and (event.target or "").startswith("centre"):
                card = self.bits(event.pieces)
                led = led or next(each for each in SUIT_BITS if each & card)
                if not card & led:
                    voids.add((int(str(event.target)[-1]), led))
        return voids

    def by_call(self, alone: bool) -> float:
        hands = self.hands.copy()
        if self.turn.view.places["upcard"]:
            dealer = hands[self.dealer] | self.bit[self.up]
            spare = np.where(dealer & ~TRUMPS, dealer & ~TRUMPS, dealer)
            if self.seat == self.dealer:
                spare[:] = self.bit[robot.discard([*self.hand, self.up], self.trump)]
            hands[self.dealer] = dealer ^ spare & -spare
        if alone:
            hands[(self.seat + 2) % 4] = 0
        return float(self.outcomes(hands, self.seat, None, []).mean())

    def by_card(self) -> dict[str, float]:
        cards, count = self.turn.prompt.pieces, self.hands.shape[1]
        if not count:
            return {}
        hands, tried = (
            np.tile(self.hands, len(cards)),
            np.repeat([self.bit[c] for c in cards], count),
        )
        (maker,), leader = self.turn.view.badges["Maker"], next(iter(self.trick), self.seat)
        if len(self.hand) > 5:
            hands[self.seat] ^= tried
            outcomes = self.outcomes(hands, maker, None, [])
        else:
            before = [(leader + step) % 4 for step in range((self.seat - leader) % 4)]
            played = [self.bit[self.trick[seat]] if seat in self.trick else 0 for seat in before]
            outcomes = self.outcomes(hands, maker, leader, [*played, tried])
        return dict(zip(cards, outcomes.reshape(-1, count).mean(axis=1).tolist(), strict=True))

    def outcomes(
        self, hands: Array, maker: int, leader: int | None, played: list[Array | int]
    ) -> Array:
        """Its side's lead from each of these deals. With no leader, play has yet to begin."""
        playing = [
            seat % 4 for seat in range(self.dealer + 1, self.dealer + 5) if hands[seat % 4, 0]
        ]
        took = [self.turn.view.places[f"taken.{seat}"].heaps for seat in range(4)]
        first = playing[0] if leader is None else leader
        tricks = play_out(hands, np.array(5), took, first, played, drawers=[maker])
        scores = [rules.deal_score(n, len(playing) < 4, len(playing) < 3)[0] for n in range(6)]
        sign = 1 if maker % 2 == self.seat % 2 else -1
        return np.asarray(sign * np.take(scores, tricks[maker % 2 :: 2].sum(axis=0)))
