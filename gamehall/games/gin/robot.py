"""Gin Rummy players who keep the cards that can still meld."""

from collections.abc import Collection

from gamehall.games.gin import rules
from gamehall.games.gin.rules import ABOVE, BELOW, DISCARD, DRAW, KNOCK, PASS, TAKE, VALUE
from gamehall.kit import DECK, SUITS, Card, Turn, instant

#: In points of deadwood, the worth of each unseen card that would meld, while the stock is full.
HOPE = 1.5
#: With so many cards in the stock, a rival has had time to meld, and a knock wins little.
WAITING = range(5, 26)


def partners(card: Card) -> list[tuple[Card, Card]]:
    """Each two cards that make a meld with this one."""
    a, b, c = (card[0] + each for each in SUITS if each != card[1])
    below, above = BELOW[card], ABOVE[card]
    runs = (below and BELOW[below], below), (below, above), (above, above and ABOVE[above])
    return [(a, b), (a, c), (b, c), *((low, high) for low, high in runs if low and high)]


PARTNERS = {card: partners(card) for card in DECK}


def expert(turn: Turn) -> str:
    """Knocks early or at the last, and in between plays on for gin or an undercut."""
    return answer(turn, waits=len(turn.view.places["stock"]) in WAITING)


def steady(turn: Turn) -> str:
    """Knocks as soon as it may."""
    return answer(turn, waits=False)


@instant
def easy(turn: Turn) -> str:
    """Never takes a discard, and sheds the most deadwood that it can."""
    return next(choice for choice in turn.prompt.choices if choice != TAKE)


def answer(turn: Turn, waits: bool) -> str:
    choices, places = turn.prompt.choices, turn.view.places
    hand = places[f"hand.{turn.seat}"].pieces
    if len(hand) == 10:
        if TAKE in choices and is_wanted(places["discards"].top, hand):
            return TAKE
        return PASS if PASS in choices else DRAW
    left = rules.points_without(hand)
    if choices[0].startswith(KNOCK) and not (waits and left[choices[0][-2:]]):
        return choices[0]
    out = set(DECK) - {*hand, *places["discards"]}
    hope = HOPE * len(places["stock"]) / 31

    def cost(discard: Card) -> float:
        loose = rules.best([card for card in hand if card != discard]).deadwood
        wanted = sum(any(a in loose and b in loose for a, b in PARTNERS[card]) for card in out)
        return left[discard] - hope * wanted

    return f"{DISCARD} {min((card for card in hand if f'{DISCARD} {card}' in choices), key=cost)}"


def is_wanted(card: Card, hand: Collection[Card]) -> bool:
    """A card is worth taking if it melds, or if it brings the deadwood down to a knock."""
    now, left = rules.best(hand).points, rules.points_without([*hand, card])
    then = min(left[other] for other in hand)
    melds = card not in rules.best([*hand, card]).deadwood
    return then < now and (melds or (then <= 10 < now and VALUE[card] < 5))
