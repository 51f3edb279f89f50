"""The rules of Gin Rummy as pure functions, which the table and the robot share."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from gamehall.kit import DECK, Card, Settings, rank, suit

Meld = tuple[Card, ...]

DRAW, TAKE, PASS, DISCARD, KNOCK = "Draw", "Take", "Pass", "Discard", "Knock"
#: Aces are low, so a card's number runs from 1 to 13.
NUMBER = {card: 1 if rank(card) == 14 else rank(card) for card in DECK}
VALUE = {card: min(NUMBER[card], 10) for card in DECK}
_CARD = {(NUMBER[card], suit(card)): card for card in DECK}
ABOVE = {card: _CARD.get((NUMBER[card] + 1, suit(card))) for card in DECK}
BELOW = {card: _CARD.get((NUMBER[card] - 1, suit(card))) for card in DECK}


class Arrangement(NamedTuple):
    melds: tuple[Meld, ...]
    deadwood: tuple[Card, ...]

    @property
    def points(self) -> int:
        return sum(VALUE[card] for card in self.deadwood)


def melds_in(cards: Sequence[Card]) -> Iterator[Meld]:
    """Every run and every set, those within longer ones too."""
    for at, card in enumerate(cards):
        run = [card]
        while (above := ABOVE[run[-1]]) and above in cards:
            run.append(above)
            if len(run) >= 3:
                yield tuple(run)
        same = [other for other in cards[at + 1 :] if other[0] == card[0]]
        for others in *combinations(same, 2), *combinations(same, 3):
            yield card, *others


def arrangements(hand: Iterable[Card]) -> list[Arrangement]:
    """Every way to meld some of a hand, or none of it."""
    cards = tuple(sorted(hand, key=lambda card: (NUMBER[card], suit(card))))
    ways = [Arrangement((), cards)]
    for meld in melds_in(cards):
        ways += [
            Arrangement((*melds, meld), tuple(card for card in rest if card not in meld))
            for melds, rest in ways
            if all(card in rest for card in meld)
        ]
    return ways


def best(hand: Iterable[Card]) -> Arrangement:
    return min(arrangements(hand), key=lambda way: (way.points, len(way.melds)))


def points_without(hand: Iterable[Card]) -> dict[Card, int]:
    """For each card of a hand, the least deadwood that is left if it is discarded."""
    left: dict[Card, int] = {}
    for way in arrangements(hand):
        points = way.points
        for card in way.deadwood:
            left[card] = min(left.get(card, points), points - VALUE[card])
    return left


def lay_offs(cards: Collection[Card], melds: Sequence[Meld]) -> set[Card]:
    """The cards that extend these melds. One that is laid on a run makes room for the next."""
    fitting = set()
    for first, *_, last in melds:
        if NUMBER[first] == NUMBER[last]:
            fitting |= {card for card in cards if NUMBER[card] == NUMBER[first]}
            continue
        for end, beyond in (first, BELOW), (last, ABOVE):
            while (card := beyond[end]) and card in cards:
                fitting.add(end := card)
    return fitting


def defence(hand: Iterable[Card], knock: Arrangement) -> tuple[Arrangement, list[Card]]:
    """The best answer to a knock: what stays in the hand, and the cards that are laid off."""
    answers = []
    for melds, rest in arrangements(hand):
        off = lay_offs(rest, knock.melds if knock.deadwood else ())
        kept = tuple(card for card in rest if card not in off)
        answers.append((Arrangement(melds, kept), [card for card in rest if card in off]))
    return min(answers, key=lambda each: (each[0].points, len(each[1]), len(each[0].melds)))


def knock_limit(upcard: Card, settings: Settings) -> int:
    if settings["knock"] == "oklahoma":
        return 0 if NUMBER[upcard] == 1 else VALUE[upcard]
    return 0 if settings["knock"] == "gin" else 10


def deal_score(knocker: int, defender: int, settings: Settings) -> tuple[bool, int, str]:
    """From each one's deadwood: whether it is the defender who scores, how much, and why."""
    if knocker == 0:
        bonus = settings["gin_bonus"]
        return False, bonus + defender, f"Gin: {bonus}, plus {defender} of deadwood"
    if knocker < defender:
        return False, defender - knocker, f"Knocked with {knocker} against {defender}"
    bonus = settings["undercut_bonus"]
    return True, bonus + knocker - defender, f"Undercut: {bonus}, plus {knocker} less {defender}"
