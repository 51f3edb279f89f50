"""The boxes of a Yacht score card, and what dice are worth in them."""

from collections.abc import Sequence

from gamehall.kit import Settings

DICE, FACES = 5, range(1, 7)
NUMBERS = ("Ones", "Twos", "Threes", "Fours", "Fives", "Sixes")
FULL_HOUSE, FOUR_OF_A_KIND = "Full house", "Four of a kind"
LITTLE_STRAIGHT, BIG_STRAIGHT = "Little straight", "Big straight"
CHOICE, YACHT = "Choice", "Yacht"
BOXES = (*NUMBERS, FULL_HOUSE, FOUR_OF_A_KIND, LITTLE_STRAIGHT, BIG_STRAIGHT, CHOICE, YACHT)
BONUS, BONUS_AT = 35, 63


def scores(dice: Sequence[int], settings: Settings) -> dict[str, int]:
    """What these dice would give in each box."""
    commonest = max(dice, key=dice.count)
    shape = sorted(dice.count(face) for face in set(dice))

    def run(low: int, length: int) -> bool:
        return set(range(low, low + length)) <= set(dice)

    if settings["straights"] == "exact":
        little, big = 30 * run(1, 5), 30 * run(2, 5)
    else:
        little, big = 15 * (run(1, 4) or run(2, 4) or run(3, 4)), 30 * (run(1, 5) or run(2, 5))
    return {
        **{box: face * dice.count(face) for face, box in zip(FACES, NUMBERS, strict=True)},
        FULL_HOUSE: sum(dice) if shape == [2, 3] else 0,
        FOUR_OF_A_KIND: 4 * commonest if shape[-1] >= 4 else 0,
        LITTLE_STRAIGHT: little,
        BIG_STRAIGHT: big,
        CHOICE: sum(dice),
        YACHT: 50 if shape == [DICE] else 0,
    }
