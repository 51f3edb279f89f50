"""Three Hold'em players with one idea each: benchmarks/rivals/holdem.py:caller, :raiser, :rock."""

from gamehall.games.holdem import hands
from gamehall.kit import Turn, rank


def caller(turn: Turn) -> str:
    return turn.prompt.choices[0]


def raiser(turn: Turn) -> str:
    """Raises by the pot whenever it may, or else all that it has."""
    if (number := turn.prompt.number) is None:
        return caller(turn)
    return str(number.named.get("Pot", number.most))


def rock(turn: Turn) -> str:
    """Raises with a strong hand, and otherwise checks or folds.

    Before the flop that is sevens or better, or two cards of ten or more. After it, it is top pair
    or better.
    """
    hand, board = turn.view.places[f"hand.{turn.seat}"].pieces, turn.view.places["board"].pieces
    low, high = sorted(map(rank, hand))
    if board:
        made = hands.strength(hand + board)
        strong = made[0] > hands.strength(board)[0] and made >= (hands.PAIR, max(map(rank, board)))
    else:
        strong = low >= 10 or low == high >= 7
    return raiser(turn) if strong else "Fold" if "Fold" in turn.prompt.choices else "Check"
