"""Where a disc falls, and which lines it makes."""

from gamehall.kit import Place, disc

Hole = tuple[int, int]

#: The first player's, and the second's.
DISCS = (disc("red"), disc("yellow"))


def landing(board: Place, column: int) -> Hole:
    return column, max(y for y in range(board.rows) if not board[column, y])


def fours_through(board: Place, hole: Hole) -> list[Hole]:
    """All the holes of the lines of four or more that this hole's disc is in."""
    found = set()
    for dx, dy in (1, 0), (0, 1), (1, 1), (1, -1):
        line = {hole}
        for way in 1, -1:
            x, y = hole
            while board.has((x, y)) and board[x, y] == board[hole]:
                line.add((x, y))
                x, y = x + way * dx, y + way * dy
        if len(line) >= 4:
            found |= line
    return sorted(found)
