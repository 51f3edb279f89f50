"""The play that gives the highest mean score, worked out backwards from a full score card.

A set of open boxes is a number, with a bit for each. The bonus is only allowed for roughly, by
spreading it over the points that earn it, and the other players' cards are not looked at.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import combinations, combinations_with_replacement, product

import numpy as np
from numpy.typing import NDArray

from gamehall.games.yacht import rules
from gamehall.games.yacht.rules import BOXES, DICE, FACES

Dice = tuple[int, ...]
Values = NDArray[np.float64]

HOLDS = [held for size in range(DICE + 1) for held in combinations_with_replacement(FACES, size)]
ROLLS = [held for held in HOLDS if len(held) == DICE]
HOLD = {held: at for at, held in enumerate(HOLDS)}
ROLL = {roll: at for at, roll in enumerate(ROLLS)}


def holds_of(roll: Dice) -> list[Dice]:
    """What may be kept of a roll, from all of it down to nothing."""
    return [held for size in range(DICE, -1, -1) for held in combinations(roll, size)]


@cache
def tables() -> tuple[Values, NDArray[np.intp]]:
    """The chance of each roll after each hold, and the holds that each roll allows."""
    odds = np.zeros((len(HOLDS), len(ROLLS)))
    for held, at in HOLD.items():
        thrown = product(FACES, repeat=DICE - len(held))
        for roll, ways in Counter(tuple(sorted(held + more)) for more in thrown).items():
            odds[at, ROLL[roll]] = ways / 6 ** (DICE - len(held))
    return odds, np.array([[HOLD[held] for held in holds_of(roll)] for roll in ROLLS])


class Plan:
    def __init__(self, rolls: int, straights: str, bonus: bool) -> None:
        scores = [rules.scores(roll, {"straights": straights}) for roll in ROLLS]
        self.points = np.array([[each[box] for each in scores] for box in BOXES], dtype=float)
        self.points[: len(rules.NUMBERS)] *= 1 + bonus * rules.BONUS / rules.BONUS_AT
        #: The mean of what is still to be scored, by the boxes that are open as a turn begins.
        self.outlook = np.zeros(1 << len(BOXES))
        for boxes in range(1, len(self.outlook)):
            self.outlook[boxes] = self.by_hold(boxes, rolls)[HOLD[()]]

    def by_box(self, boxes: int) -> tuple[list[int], Values]:
        """The open boxes, and the worth of scoring each roll in each of them."""
        free = [box for box in range(len(BOXES)) if boxes >> box & 1]
        return free, self.points[free] + self.outlook[[boxes ^ 1 << box for box in free], None]

    def by_hold(self, boxes: int, rolls_left: int) -> Values:
        odds, allowed = tables()
        worth: Values = odds @ self.by_box(boxes)[1].max(axis=0)
        for _ in range(rolls_left - 1):
            worth = odds @ worth[allowed].max(axis=1)
        return worth

    def worths(
        self, dice: Sequence[int], open_boxes: Sequence[str], rolls_left: int
    ) -> dict[str | Dice, float]:
        """The mean of what is still to be scored, after each box and after keeping each hold."""
        roll, boxes = tuple(sorted(dice)), sum(1 << BOXES.index(box) for box in open_boxes)
        free, scored = self.by_box(boxes)
        worths: dict[str | Dice, float] = {
            BOXES[box]: float(worth) for box, worth in zip(free, scored[:, ROLL[roll]], strict=True)
        }
        if rolls_left:
            rolled = self.by_hold(boxes, rolls_left)
            worths |= {held: float(rolled[HOLD[held]]) for held in holds_of(roll)[1:]}
        return worths


plan = cache(Plan)
