"""A draughts player who looks a few moves ahead, and plays out every exchange."""

from gamehall.games.checkers import rules
from gamehall.games.checkers.rules import BLACK, CROWNING, POINT, Board, Man
from gamehall.kit import Turn

WIN, DEEPEST = 1_000_000, 12
#: Once it has seen this many positions, it looks no deeper.
BUDGET = 1500


def steady(turn: Turn) -> str:
    choices = turn.prompt.choices
    if len(choices) == 1:
        return choices[0]
    board, search = rules.men_on(turn.view.places["board"]), Search(turn.settings["forced"])
    side = board[int(choices[0].replace("x", "-").split("-")[0])].side
    moves = rules.moves(board, side, search.forced)
    turn.random().shuffle(moves)
    for depth in range(DEEPEST):
        best = -2 * WIN
        for move in list(moves):
            value = -search.value(rules.after(board, move), 1 - side, depth, -2 * WIN, -best)
            if value > best:
                best = value
                moves.insert(0, moves.pop(moves.index(move)))
        if search.positions >= BUDGET * turn.effort:
            break
    return str(moves[0])


def worth(man: Man, square: int) -> int:
    """A king belongs in the middle. A man should advance, unless it guards the back row."""
    x, y = POINT[square]
    if man.king:
        return 150 - abs(2 * x - 7) // 2 - abs(2 * y - 7) // 2
    guards = square in CROWNING[1 - man.side]
    return 100 + 8 * guards + (y if man.side == BLACK else 7 - y) + 2 * (1 < x < 6)


WORTH = {(square, man): worth(man, square) for square in POINT for man in rules.MEN.values()}


def lead(board: Board, side: int) -> int:
    """Whoever is ahead gains by exchanges, and by closing in with kings."""
    totals = [0, 0]
    for square, man in board.items():
        totals[man.side] += WORTH[square, man]
    ahead = int(totals[1] > totals[0])
    prey = [POINT[square] for square, man in board.items() if man.side != ahead]
    for square, man in board.items():
        if man.king and man.side == ahead:
            x, y = POINT[square]
            totals[ahead] -= 2 * min((max(abs(x - a), abs(y - b)) for a, b in prey), default=0)
    return (totals[side] - totals[1 - side]) * (60 - len(board))


class Search:
    def __init__(self, forced: bool) -> None:
        self.forced, self.positions = forced, 0

    def value(self, board: Board, side: int, depth: int, floor: int, ceiling: int) -> int:
        """For the side to move, by alpha-beta. A quicker win is worth more."""
        self.positions += 1
        moves = rules.moves(board, side, self.forced)
        if not moves:
            return -WIN - depth
        if depth <= 0 and not moves[-1].taken:
            floor, moves = max(floor, lead(board, side)), [move for move in moves if move.taken]
        for move in moves:
            if floor >= ceiling:
                break
            after = rules.after(board, move)
            floor = max(floor, -self.value(after, 1 - side, depth - 1, -ceiling, -floor))
        return floor
