"""English draughts, from the first move to the last."""

from collections import Counter
from itertools import count, pairwise, zip_longest

from gamehall.games.checkers import rules
from gamehall.games.checkers.robot import easy, expert, steady
from gamehall.games.checkers.rules import BLACK, POINT, SQUARE, WHITE, Man, Move
from gamehall.kit import Option, Rules, Script, name_of


class Checkers(Rules):
    """Jump your rival's men, and crown your own, until one side cannot move.

    These are the rules of English draughts. Black goes first. A man moves one square forwards on
    a slant. One that reaches the far row is crowned a king, and may then go backwards too.

    # Captures
    - Jump over a rival's man or king to the empty square beyond, and it is taken.
    - [[forced: If you can capture, you must. You need not choose the longest capture.]]
    - [[not forced: You need not capture.]]
    - A piece that has jumped must go on jumping while it can. Being crowned ends its move.

    # The end
    - You lose when you have no move, because all your pieces are taken or blocked.
    - It is a draw when the same position comes up a third time, with the same side to move.
    - It is a draw when each side has made [[quiet]] moves in a row with kings alone, and captured
      nothing. Moving a man starts the count again, as a capture does.

    # Notation
    The dark squares are numbered from 1, in Black's back row, to 32. A step is written 11-15, and
    a capture 15x22x31.
    """

    name = "checkers"
    emblem = (Man(BLACK, king=True).piece, Man(WHITE).piece)
    robots = {"expert": expert, "steady": steady, "easy": easy}
    levels = {"Easy": "easy", "Medium": "steady", "Hard": "expert"}
    options = (
        Option("forced", True, "A player who can capture must"),
        Option("quiet", 40, "Moves each, by kings alone, that make a draw", range(5, 101)),
    )

    def play(self) -> Script[list[int]]:
        seats = self.clockwise_from(self.first)
        self.lay_out(seats)
        men = rules.START
        since_progress: Counter[object] = Counter()
        for turn in count():
            side = turn % 2
            moves = {str(move): move for move in rules.moves(men, side, self.settings["forced"])}
            if not moves:
                self.note(f"{name_of(seats[side])} has no move left")
                break
            since_progress[side, frozenset(men.items())] += 1
            if draw := self.draw(since_progress):
                self.note(draw)
                return []
            if side == BLACK:
                self.chapter(f"Move {turn // 2 + 1}")
            move = moves[(yield from self.ask(seats[side], moves))]
            if move.taken or not men[move.route[0]].king:
                since_progress.clear()
            men = rules.after(men, move)
            self.make(seats[side], move, men[move.route[-1]])
        return [seats[1 - side]]

    def lay_out(self, seats: list[int]) -> None:
        names = [str(SQUARE.get((x, y), "")) for y in range(8) for x in range(8)]
        self.board = self.grid("board", 8, 8, look="chequered", names=names, turned=[seats[BLACK]])
        for square, man in rules.START.items():
            self.put(self.board, POINT[square], man.piece)
        for side in BLACK, WHITE:
            self.badge(f"{{{Man(side).piece}}}", seats[side])
        self.taken = self.counters("taken", 0, label="Taken")

    def ask(self, seat: int, moves: dict[str, Move]) -> Script[str]:
        routes = {name: [POINT[square] for square in move.route] for name, move in moves.items()}
        text = "You must capture" if all(move.taken for move in moves.values()) else "Move a piece"
        return str((yield self.pick_route(seat, self.board, routes, text)))

    def make(self, seat: int, move: Move, man: Man) -> None:
        route = [POINT[square] for square in move.route]
        for hop, taken in zip_longest(pairwise(route), move.taken):
            self.shift(self.board, *hop)
            if taken:
                self.put(self.board, POINT[taken], ())
                self.pay(1, None, self.taken[seat])
        if self.board[route[-1]] != man.piece:
            self.put(self.board, route[-1], man.piece)
            self.say("crowns a king.", seat)
        self.mark(self.board, at=route)
        self.note(str(move), seat)

    def draw(self, since_progress: Counter[object]) -> str:
        """Why the game is drawn, if it is, from the positions since a man moved or was taken."""
        if max(since_progress.values()) == 3:
            return "The same position came up three times"
        if since_progress.total() > 2 * self.settings["quiet"]:
            return f"Only kings moved for {self.settings['quiet']} moves each"
        return ""
