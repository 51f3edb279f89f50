"""Four in a row, from the first disc to the last."""

from gamehall.games.four.robot import easy, expert, steady
from gamehall.games.four.rules import DISCS, fours_through, landing
from gamehall.kit import Option, Rules, Script, name_of


class Four(Rules):
    """Drop discs into the frame, and be the first to line up four.

    The frame has [[columns]] columns and [[rows]] rows. Red goes first. On your turn, press a
    column that is not full, and your disc falls to its lowest empty hole.

    - Four of your discs in a line win: across, upwards or on a slant.
    - If the frame fills up with no such line, the game is drawn.
    """

    name = "four"
    title = "Four in a row"
    emblem = DISCS * 2
    robots = {"expert": expert, "steady": steady, "easy": easy}
    levels = {"Easy": "easy", "Medium": "steady", "Hard": "expert"}
    options = (
        Option("columns", 7, "Columns", range(5, 9)),
        Option("rows", 6, "Rows", range(4, 9)),
    )

    def play(self) -> Script[list[int]]:
        columns, rows = self.settings["columns"], self.settings["rows"]
        board = self.grid("board", columns, rows, look="holes", color="blue")
        sides = list(zip(self.clockwise_from(self.first), DISCS, strict=True))
        for seat, disc in sides:
            self.badge(f"{{{disc}}}", seat)
        for turn in range(columns * rows):
            seat, disc = sides[turn % 2]
            self.chapter(f"Move {turn + 1}")
            free = [x for x in range(columns) if not board[x, 0]]
            column = yield self.pick_column(seat, board, free, f"Drop your {{{disc}}}")
            self.put(board, hole := landing(board, column), disc)
            line = fours_through(board, hole)
            self.mark(board, at=line or [hole])
            if line:
                self.note(f"{name_of(seat)} made four in a row")
                return [seat]
        self.note("The frame is full")
        return []
