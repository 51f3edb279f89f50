"""The rules of Bazaar as pure functions, and how its cards and moves are written as pieces."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from gamehall.kit import Chance

Pebbles = tuple[str, ...]
#: What is given, and what is got. An equation allows a trade and its reverse.
Trade = tuple[Pebbles, Pebbles]

COLORS = ("red", "green", "white", "yellow", "blue")
STAR = "★"
DIE = (*COLORS, STAR)
EQUATIONS, MARKET, PRICE, MOST_PEBBLES = 10, 4, 5, 10
#: By the pebbles left after a purchase, then by the card's stars.
POINTS = ((80, 110, 150), (60, 80, 110), (50, 60, 80), (40, 50, 60))
DONE = "End turn"


def ordered(pebbles: Iterable[str]) -> Pebbles:
    return tuple(sorted(pebbles, key=COLORS.index))


def covers(held: Sequence[str], price: Sequence[str]) -> bool:
    return all(held.count(color) >= price.count(color) for color in price)


def stars(price: Pebbles) -> int:
    return min(max(max(Counter(price).values()) - 2, 0), 2)


def points(price: Pebbles, left: int) -> int:
    return POINTS[min(left, 3)][stars(price)]


def trades(equations: Iterable[Trade]) -> list[Trade]:
    return [trade for left, right in equations for trade in ((left, right), (right, left))]


def draw_card(chance: Chance) -> Pebbles:
    return ordered(chance.choice(COLORS) for _ in range(PRICE))


def draw_equations(chance: Chance) -> list[Trade]:
    """Ten that differ, with every colour in at least two."""
    while True:
        equations: list[Trade] = []
        while len(equations) < EQUATIONS:
            if (equation := _draw_equation(chance)) not in trades(equations):
                equations.append(equation)
        if all(sum(color in left + right for left, right in equations) > 1 for color in COLORS):
            return sorted(equations, key=lambda sides: (len(sides[0]), len(sides[1])))


def _draw_equation(chance: Chance) -> Trade:
    """One to four pebbles a side, with no colour on both, and the shorter side first."""
    few, many = sorted(1 + chance.below(4) for _ in range(2))
    left = ordered(chance.choice(COLORS) for _ in range(few))
    others = [color for color in COLORS if color not in left]
    return left, ordered(chance.choice(others) for _ in range(many))


# As pieces and choices


def drawn(pebbles: Iterable[str]) -> str:
    return "".join(f"{{{color}}}" for color in pebbles)


def card_tile(price: Pebbles) -> str:
    return f"{drawn(price)}\n{STAR * stars(price)}".rstrip()


def equation_tile(equation: Trade) -> str:
    return " = ".join(map(drawn, equation))


def trade_choice(trade: Trade) -> str:
    return "Trade " + " → ".join(map(drawn, trade))


def roll_choice(color: str) -> str:
    return f"Roll {{{color}}}"


def round_caption(number: int, rounds: int) -> str:
    return f"Round {number} of {rounds}"


def pebbles_in(text: str) -> Pebbles:
    return tuple(re.findall(r"\{(\w+)\}", text))


def equation_in(tile: str) -> Trade:
    left, right = tile.split(" = ")
    return pebbles_in(left), pebbles_in(right)


def round_in(caption: str) -> int:
    return int(caption.split()[1])
