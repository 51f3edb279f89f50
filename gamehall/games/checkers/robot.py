"""Draughts players who look ahead by alpha-beta, and play out every exchange."""

from collections import Counter

from gamehall.games.checkers import rules
from gamehall.games.checkers.rules import BLACK, CROWNING, POINT, Board, Man, Move
from gamehall.kit import Turn, valuing

WIN, DEEPEST = 1_000_000, 12
#: Once it has seen this many positions, a player looks no deeper.
EXPERT, STEADY = 6000, 300


def worths(turn: Turn) -> dict[tuple[str, ...], float]:
    """A won game counts as twelve men."""
    board, side = position(turn)
    search, man = Search(turn.settings["forced"]), 100 * (60 - len(board))
    values = {
        (str(move),): -search.value(rules.after(board, move), 1 - side, 4, -2 * WIN, 2 * WIN)
        for move in rules.moves(board, side, search.forced)
    }
    return {move: max(-12, min(value / man, 12)) for move, value in values.items()}


@valuing(worths, unit="men")
def expert(turn: Turn) -> str:
    return best(turn, EXPERT)


def steady(turn: Turn) -> str:
    return best(turn, STEADY)


def easy(turn: Turn) -> str:
    """Sees a man that would be taken at once, and one time in four does not look."""
    random = turn.random()
    return random.choice(turn.prompt.choices) if random.random() < 0.25 else best(turn, 0)


def best(turn: Turn, budget: int) -> str:
    if len(turn.prompt.choices) == 1:
        return turn.prompt.choices[0]
    board, side = position(turn)
    search = Search(turn.settings["forced"])
    moves = rules.moves(board, side, search.forced)
    turn.random().shuffle(moves)
    for depth in range(DEEPEST):
        most = -2 * WIN
        for move in list(moves):
            value = -search.value(rules.after(board, move), 1 - side, depth, -2 * WIN, -most)
            if value > most:
                most = value
                moves.insert(0, moves.pop(moves.index(move)))
        if search.positions >= budget * turn.effort:
            break
    return str(moves[0])


def position(turn: Turn) -> tuple[Board, int]:
    board = rules.men_on(turn.view.places["board"])
    return board, board[int(turn.prompt.choices[0].replace("x", "-").split("-")[0])].side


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
        #: How often each move has been too good to allow. Those are tried first.
        self.refutations = Counter[Move]()

    def value(self, board: Board, side: int, depth: int, floor: int, ceiling: int) -> int:
        """For the side to move, by alpha-beta. A quicker win is worth more."""
        self.positions += 1
        moves = rules.moves(board, side, self.forced)
        if not moves:
            return -WIN - depth
        if depth <= 0 and not moves[-1].taken:
            floor, moves = max(floor, lead(board, side)), [move for move in moves if move.taken]
        if floor >= ceiling:
            return floor
        for move in sorted(moves, key=self.refutations.__getitem__, reverse=True):
            after = rules.after(board, move)
            floor = max(floor, -self.value(after, 1 - side, depth - 1, -ceiling, -floor))
            if floor >= ceiling:
                self.refutations[move] += 1 << max(depth, 0)
                break
        return floor
