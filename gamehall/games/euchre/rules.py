"""The rules of Euchre as pure functions, which the table and the robot share."""

from collections.abc import Iterable
from functools import cache

from gamehall.kit import CLUBS, DECK, DIAMONDS, HEARTS, SPADES, SUITS, Card, own_card, rank, suit

TEAMS = ((0, 2), (1, 3))
PACK = tuple(card for card in DECK if rank(card) >= 9)
SAME_COLOUR = {CLUBS: SPADES, SPADES: CLUBS, DIAMONDS: HEARTS, HEARTS: DIAMONDS}
RIGHT_BOWER, LEFT_BOWER = 16, 15
PASS, ALONE, TOGETHER = "Pass", "Defend alone", "Defend together"
#: The card that lies on the table to say what is trumps.
SIGNS = {
    CLUBS: own_card("♣", color="black"),
    DIAMONDS: own_card("♦", color="red"),
    HEARTS: own_card("♥", color="red"),
    SPADES: own_card("♠", color="black"),
}


def calls(suits: Iterable[str]) -> dict[str, tuple[str, bool]]:
    """The ways to make one of these suits trumps, with a partner or alone."""
    return {
        SUITS[trump].title() + " alone" * alone: (trump, alone)
        for alone in (False, True)
        for trump in suits
    }


@cache
def rank_of(card: Card, trump: str) -> int:
    return {f"J{trump}": RIGHT_BOWER, f"J{SAME_COLOUR[trump]}": LEFT_BOWER}.get(card, rank(card))


@cache
def suit_of(card: Card, trump: str) -> str:
    return trump if rank_of(card, trump) == LEFT_BOWER else suit(card)


def deal_score(tricks: int, alone: bool, duel: bool) -> tuple[int, str]:
    """From the makers' tricks, their points and why. Below zero, the defenders score."""
    if tricks == 5:
        return (4, "All five tricks, alone") if alone else (2, "All five tricks")
    if tricks >= 3:
        return 1, f"Made it, with {tricks} tricks"
    return (-4, "Euchred the maker, alone") if duel else (-2, "Euchred the makers")
