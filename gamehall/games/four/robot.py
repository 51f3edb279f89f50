"""A player of Four in a row who looks a few moves ahead, and counts threats.

A set of holes is a number. Each column has a bit for each row, from the bottom, and then a spare
one so that no line wraps round.
"""

from collections.abc import Iterable, Sequence

from gamehall.games.four.rules import DISCS
from gamehall.kit import Turn

WIN = 1000
#: Once it has seen this many positions, it looks no deeper.
BUDGET = 4000


def steady(turn: Turn) -> str:
    board = turn.view.places["board"]
    search = Search(board.columns, board.rows)
    red, yellow = (
        search.bits((x, board.rows - 1 - y) for x, y in board.cells() if board[x, y] == disc)
        for disc in DISCS
    )
    mine, theirs = (red, yellow) if red.bit_count() == yellow.bit_count() else (yellow, red)
    choices = turn.random().sample(turn.prompt.choices, len(turn.prompt.choices))
    values = search.values(mine, theirs, [int(each) - 1 for each in choices], BUDGET * turn.effort)
    return choices[values.index(max(values))]


class Search:
    def __init__(self, columns: int, rows: int) -> None:
        self.height = rows + 1
        self.columns = [(1 << rows) - 1 << x * self.height for x in range(columns)]
        self.holes = sum(self.columns)
        self.floor = self.bits((x, 0) for x in range(columns))
        outwards = sorted(range(columns), key=lambda x: abs(2 * x + 1 - columns))
        self.outwards = [self.columns[x] for x in outwards]
        self.positions = 0

    def bits(self, points: Iterable[tuple[int, int]]) -> int:
        return sum(1 << x * self.height + y for x, y in points)

    def threats(self, discs: int, filled: int) -> int:
        """The empty holes that would make four with these discs."""
        found = discs << 1 & discs << 2 & discs << 3
        for step in self.height - 1, self.height, self.height + 1:
            before, after = discs << step, discs >> step
            found |= before & discs << 2 * step & (after | discs << 3 * step)
            found |= after & discs >> 2 * step & (before | discs >> 3 * step)
        return found & self.holes & ~filled

    def value(self, mine: int, theirs: int, depth: int, floor: int, ceiling: int) -> int:
        """For the side to move, by alpha-beta. A quicker win is worth more."""
        self.positions += 1
        filled = mine | theirs
        free = filled + self.floor & self.holes
        chances, dangers = self.threats(mine, filled), self.threats(theirs, filled)
        if not free or chances & free:
            return WIN + depth if free else 0
        if depth <= 0 and not dangers & free:
            middle = self.outwards[0]
            lead = (mine & middle).bit_count() - (theirs & middle).bit_count()
            return 3 * (chances.bit_count() - dangers.bit_count()) + lead
        for column in self.outwards:
            if hole := column & (dangers & free or free):
                floor = max(floor, -self.value(theirs, mine | hole, depth - 1, -ceiling, -floor))
                if floor >= ceiling:
                    break
        return floor

    def values(self, mine: int, theirs: int, columns: Sequence[int], budget: float) -> list[int]:
        """Of a disc in each of these columns, looking deeper until so many positions are seen."""
        filled = mine | theirs
        holes = [filled + self.floor & self.columns[x] for x in columns]
        if winning := self.threats(mine, filled) & sum(holes):
            return [WIN * bool(hole & winning) for hole in holes]
        for depth in range((self.holes & ~filled).bit_count()):
            values = [-self.value(theirs, mine | hole, depth, -2 * WIN, 2 * WIN) for hole in holes]
            if self.positions >= budget:
                break
        return values
