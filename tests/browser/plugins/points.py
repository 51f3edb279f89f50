"""No real game: a board of linked points, and a seat that scores alone."""

from gamehall.kit import Rules, disc

MAN = disc("white")


class Points(Rules):
    name = "points"
    seat_counts = (1,)

    def play(self):
        names, links = ["a", "", "b", "", "c", ""], [["a", "b", "c"]]
        board = self.grid("board", 3, 2, look="lines", names=names, links=links, turned=0)
        goban = self.grid("goban", 2, 2, look="lines", names=["p", "q", "r", ""])
        self.put(board, "a", MAN)
        yield self.pick_cell(0, board, ["b"], why="that point is not joined")
        self.shift(board, "a", "b")
        self.score({0: 2}, "Play", reasons={0: "A step"})
        yield self.pick_cell(0, board, ["b"])
        self.take(board, "b")
        self.score({0: 3}, "Play", reasons={0: ["A man", "The last"]})
        yield self.pick_route(0, goban, {"Down": ["p", "r"]})
