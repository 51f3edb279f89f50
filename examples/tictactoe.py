from gamehall.kit import Rules, Script, Turn, cells, instant

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
MARKS = "XO"


@instant
def steady(turn: Turn) -> str:
    """Complete a line, or else block one, or else take the centre."""
    board, free = turn.view.places["board"], turn.prompt.pieces
    for mark in sorted(MARKS, key=lambda mark: turn.seat not in turn.view.badges[mark]):
        for line in LINES:
            if len(rest := [board[n] for n in line if board[n] != mark]) == 1 and rest[0] in free:
                return rest[0]
    return "@b2" if "@b2" in free else turn.random().choice(free)


class TicTacToe(Rules):
    """Take turns to mark a cell. Three in a row, a column or a diagonal wins."""

    name = "tictactoe"
    title = "Tic-tac-toe"
    emblem = ("X", "O", "X")
    robots = {"steady": steady}
    levels = {"Easy": "random", "Medium": "steady", "Hard": "search"}

    def play(self) -> Script[list[int]]:
        board = self.place("board", "grid", columns=3)
        self.lay(board, cells(3, 3))
        for mark, seat in (sides := [("X", self.first), ("O", 1 - self.first)]):
            self.badge(mark, seat)
        for mark, seat in (sides * 5)[:9]:
            free = [cell for cell in board if cell not in MARKS]
            cell = yield self.pick(seat, board, free, f"Place your {mark}", why="it is taken")
            self.replace(board, cell, mark)
            if won := [at for line in LINES if all(board[n] == mark for n in line) for at in line]:
                self.mark(board, at=won)
                return [seat]
        return []
