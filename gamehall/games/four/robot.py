"""Players of Four in a row who look ahead by alpha-beta, and count threats.

A set of holes is a number. Each column has a bit for each row, from the bottom, and then a spare
one so that no line wraps round.
"""

from collections.abc import Iterable

from gamehall.games.four.rules import DISCS
from gamehall.kit import Turn

WIN, THREAT, OWN_ROW = 1000, 2, 16
#: Once it has seen this many positions, a player looks no deeper.
EXPERT, STEADY, EASY = 15_000, 500, 0


def expert(turn: Turn) -> str:
    return best(turn, EXPERT)


def steady(turn: Turn) -> str:
    return best(turn, STEADY)


def easy(turn: Turn) -> str:
    """Takes a win and blocks a line, but sees no trap coming."""
    return best(turn, EASY)


def best(turn: Turn, budget: int) -> str:
    board = turn.view.places["board"]
    search = Search(board.columns, board.rows)
    red, yellow = (
        search.bits((x, board.rows - 1 - y) for x, y in board.cells() if board[x, y] == disc)
        for disc in DISCS
    )
    mine, theirs = (red, yellow) if red.bit_count() == yellow.bit_count() else (yellow, red)
    free, filled = (red | yellow) + search.bottom, red | yellow
    holes = {choice: free & search.columns[int(choice) - 1] for choice in turn.prompt.choices}
    order = turn.random().sample(list(holes), len(holes))
    if wins := [choice for choice in order if holes[choice] & search.threats(mine, filled)]:
        return wins[0]
    for depth in range((search.holes & ~filled).bit_count()):
        most = -2 * WIN
        for choice in list(order):
            value = -search.value(theirs, mine | holes[choice], depth, -2 * WIN, -most)
            if value > most:
                most = value
                order.insert(0, order.pop(order.index(choice)))
        if search.positions >= budget * turn.effort or abs(most) >= WIN:
            break
    return order[0]


class Search:
    def __init__(self, columns: int, rows: int) -> None:
        self.height = rows + 1
        self.columns = [(1 << rows) - 1 << x * self.height for x in range(columns)]
        self.holes, self.bottom = sum(self.columns), self.bits((x, 0) for x in range(columns))
        outwards = sorted(range(columns), key=lambda x: abs(2 * x + 1 - columns))
        self.outwards = [self.columns[x] for x in outwards]
        #: As the frame fills up, the first player gets the odd rows, and the second the even ones.
        self.own_rows = [
            self.bits((x, y) for x in range(columns) for y in range(side, rows, 2))
            for side in (0, 1)
        ]
        #: The column that was best in each position, which is tried first the next time.
        self.tried: dict[tuple[int, int], int] = {}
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

    def standing(self, discs: int, threats: int, side: int) -> int:
        """A side's threats, less the lines that its discs leave open to the other."""
        left, lines = self.holes ^ discs, 0
        for step in self.height - 1, self.height, self.height + 1:
            pairs = left & left >> step
            lines += (pairs & pairs >> 2 * step).bit_count()
        own = threats & self.own_rows[side]
        return THREAT * threats.bit_count() + OWN_ROW * own.bit_count() - lines

    def value(self, mine: int, theirs: int, depth: int, floor: int, ceiling: int) -> int:
        """For the side to move. A quicker win is worth more, and a forced move costs no depth."""
        self.positions += 1
        filled = mine | theirs
        free = filled + self.bottom & self.holes
        chances, dangers = self.threats(mine, filled), self.threats(theirs, filled)
        if not free or chances & free:
            return WIN + (self.holes ^ filled).bit_count() if free else 0
        if block := dangers & free:
            return -self.value(theirs, mine | block & -block, depth, -ceiling, -floor)
        if depth <= 0:
            side = filled.bit_count() % 2
            return self.standing(mine, chances, side) - self.standing(theirs, dangers, 1 - side)
        untried = free & ~(dangers >> 1) or free
        for column in self.tried.get((mine, theirs), 0), *self.outwards:
            if hole := column & untried:
                untried ^= hole
                value = -self.value(theirs, mine | hole, depth - 1, -ceiling, -floor)
                if value > floor:
                    floor, self.tried[mine, theirs] = value, column
                if floor >= ceiling:
                    break
        return floor
