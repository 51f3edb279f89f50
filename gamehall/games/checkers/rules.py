"""The moves of English draughts as pure functions, which the table and the robot share.

Squares have their standard numbers: Black starts on 1 to 12, and White on 21 to 32.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from gamehall.kit import Piece, Place, disc

BLACK, WHITE = 0, 1
#: The column and row of each square, with Black's back row as row 0.
POINT = {n + 1: (n % 4 * 2 + (n // 4 + 1) % 2, n // 4) for n in range(32)}
SQUARE = {point: square for square, point in POINT.items()}
CROWNING = (range(29, 33), range(1, 5))


class Man(NamedTuple):
    side: int
    king: bool = False

    @property
    def piece(self) -> Piece:
        return disc(("black", "white")[self.side], crown=self.king)


class Move(NamedTuple):
    route: tuple[int, ...]
    taken: tuple[int, ...] = ()

    def __str__(self) -> str:
        return ("x" if self.taken else "-").join(map(str, self.route))


Board = Mapping[int, Man]
START: Board = dict.fromkeys(range(1, 13), Man(BLACK)) | dict.fromkeys(range(21, 33), Man(WHITE))


def _diagonals(man: Man, square: int) -> list[tuple[int, int | None]]:
    x, y = POINT[square]
    return [
        (SQUARE[x + dx, y + dy], SQUARE.get((x + 2 * dx, y + 2 * dy)))
        for dy in ((-1, 1) if man.king else (1,) if man.side == BLACK else (-1,))
        for dx in (-1, 1)
        if (x + dx, y + dy) in SQUARE
    ]


MEN = {Man(side, king).piece: Man(side, king) for side in (BLACK, WHITE) for king in (False, True)}
#: For each way that a man may go from a square: the next square, and the one beyond it if any.
DIAGONALS = {man: {square: _diagonals(man, square) for square in POINT} for man in MEN.values()}


def men_on(board: Place) -> Board:
    return {square: MEN[board[point]] for square, point in POINT.items() if board[point]}


def jumps(board: Board, man: Man, route: tuple[int, ...], taken: tuple[int, ...]) -> Iterator[Move]:
    """Each way to finish a capture. A man on the far row has no way on, so crowning ends it."""
    finished = bool(taken)
    for over, to in DIAGONALS[man][route[-1]]:
        takes = over in board and board[over].side != man.side and over not in taken
        if takes and to and (to not in board or to == route[0]):
            finished = False
            yield from jumps(board, man, (*route, to), (*taken, over))
    if finished:
        yield Move(route, taken)


def moves(board: Board, side: int, forced: bool = True) -> list[Move]:
    men = sorted(each for each in board.items() if each[1].side == side)
    captures = [move for square, man in men for move in jumps(board, man, (square,), ())]
    if captures and forced:
        return captures
    steps = ((square, to) for square, man in men for to, _ in DIAGONALS[man][square])
    return captures + [Move(step) for step in steps if step[1] not in board]


def after(board: Board, move: Move) -> Board:
    men = dict(board)
    man, end = men.pop(move.route[0]), move.route[-1]
    for square in move.taken:
        del men[square]
    men[end] = Man(man.side, king=True) if end in CROWNING[man.side] else man
    return men
