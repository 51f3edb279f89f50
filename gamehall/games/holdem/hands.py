"""Which poker hand is better, and what it is called."""

from collections.abc import Collection, Iterable

from gamehall.kit import Card, rank, suit

HIGH_CARD, PAIR, TWO_PAIR, THREE, STRAIGHT, FLUSH, FULL_HOUSE, FOUR, STRAIGHT_FLUSH = range(9)
KINDS = (
    "{0} high", "a pair of {0}s", "two pair, {0}s and {1}s", "three {0}s", "a straight to the {0}",
    "a flush, {0} high", "a full house, {0}s over {1}s", "four {0}s", "a straight flush to the {0}",
)  # fmt: skip
RANK_NAMES = "two three four five six seven eight nine ten jack queen king ace"

#: A hand's kind, and then the ranks that settle a tie. The greater wins.
Strength = tuple[int, ...]


def strength(cards: Collection[Card]) -> Strength:
    """Of the best five among up to seven cards."""
    ranks = sorted(map(rank, cards), reverse=True)
    suits = [*map(suit, cards)]
    if suits.count(longest := max(suits, key=suits.count)) >= 5:
        # Five cards of a suit leave too few for a full house, or four of a kind.
        flush = sorted((rank(card) for card in cards if suit(card) == longest), reverse=True)
        return (STRAIGHT_FLUSH, top) if (top := straight(flush)) else (FLUSH, *flush[:5])
    first, *others = sorted(dict.fromkeys(ranks), key=ranks.count, reverse=True)
    most, second = ranks.count(first), ranks.count(others[0]) if others else 0
    if most == 4:
        return FOUR, first, max(others, default=0)
    if most == 3 and second > 1:
        return FULL_HOUSE, first, others[0]
    if top := straight(ranks):
        return STRAIGHT, top
    if second == 2:
        return TWO_PAIR, first, others[0], max(others[1:], default=0)
    return (HIGH_CARD, PAIR, THREE)[most - 1], first, *others[: 5 - most]


def straight(ranks: Iterable[int]) -> int:
    """The top of the highest five ranks in a row, or 0. An ace is also a one."""
    held = sum(1 << each for each in set(ranks))
    held |= held >> 14 << 1
    tops = held & held << 1 & held << 2 & held << 3 & held << 4
    return max(tops.bit_length() - 1, 0)


def name(hand: Strength) -> str:
    names = RANK_NAMES.split()
    return KINDS[hand[0]].format(*(names[each - 2] for each in hand[1:])).replace("sixs", "sixes")
