"""A Euchre player by the rules of thumb that beginners are taught.

It makes trumps with three of them, or with both bowers and an ace, and goes alone with four that
include the right bower. It leads trumps for the makers and aces otherwise. It wins a trick as
cheaply as it can, unless its partner is winning it, and otherwise throws its lowest card.
"""

from gamehall.games.euchre.rules import PASS, SIGNS, TOGETHER, calls, rank_of, suit_of
from gamehall.kit import SUITS, Card, Turn


def robot(turn: Turn) -> str:
    if TOGETHER in turn.prompt.choices:
        return TOGETHER
    return call(turn) if turn.prompt.choices else play(turn)


def call(turn: Turn) -> str:
    places, offered = turn.view.places, turn.prompt.choices
    deals = turn.view.badges["Dealer"] == (turn.seat,)
    hand = [*places[f"hand.{turn.seat}"], *(places["upcard"] if deals else ())]

    def trumps(trump: str) -> list[int]:
        return sorted(rank_of(card, trump) for card in hand if suit_of(card, trump) == trump)

    open_suits = [trump for name, (trump, _) in calls(SUITS).items() if name in offered]
    trump = max(open_suits, key=lambda each: (len(trumps(each)), sum(trumps(each))))
    held = trumps(trump)
    bowers_and_ace = held[-2:] == [15, 16] and any(card[0] == "A" for card in hand)
    if len(held) < 3 and not bowers_and_ace and PASS in offered:
        return PASS
    return SUITS[trump].title() + " alone" * (len(held) >= 4 and held[-1] == 16)


def play(turn: Turn) -> Card:
    places, seat = turn.view.places, turn.seat
    trump = next(each for each, sign in SIGNS.items() if sign in places["trumps"])
    trick = [card for step in (1, 2, 3) for card in places[f"centre.{(seat + step) % 4}"]]

    def power(card: Card) -> tuple[bool, bool, int]:
        follows = bool(trick) and suit_of(card, trump) == suit_of(trick[0], trump)
        return suit_of(card, trump) == trump, follows, rank_of(card, trump)

    cards = sorted(turn.prompt.pieces, key=power)
    if len(cards) == 6:
        return cards[0]
    if not trick:
        if turn.view.badges["Maker"][0] % 2 == seat % 2 and power(cards[-1])[0]:
            return cards[-1]
        return next((card for card in cards if card[0] == "A" and not power(card)[0]), cards[0])
    best = max(trick, key=power)
    winners = [card for card in cards if power(card) > power(best)]
    return winners[0] if winners and best not in places[f"centre.{(seat + 2) % 4}"] else cards[0]
