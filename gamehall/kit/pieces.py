"""Pieces are strings, and a piece's name says how it is drawn.

"QS"      a playing card: rank, then suit
"red"     a pebble of one of the COLORS
"@b2"     an empty cell of a grid
"?"       a piece that the viewer may not see
"die:5"   a die, a disc, or a tile or card of the game's own, as `faces.py` names them
anything else is a tile with that text on it
"""

from collections.abc import Iterable

from gamehall.kit.refusal import Refusal

Piece = str
Card = str

BACK: Piece = "?"
COLORS = ("red", "green", "white", "yellow", "blue", "black", "orange", "purple")
RANKS = "23456789TJQKA"
SUITS = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}
CLUBS, DIAMONDS, HEARTS, SPADES = SUITS
DECK: tuple[Card, ...] = tuple(rank + suit for suit in SUITS for rank in RANKS)

_POSITION = {piece: at for at, piece in enumerate(DECK + COLORS)}
_SUIT = {card: card[1] for card in DECK}
_RANK = {card: RANKS.index(card[0]) + 2 for card in DECK}

#: `suit("QS") == SPADES`
suit = _SUIT.__getitem__
#: From 2 to 14: `rank("QS") == 12`
rank = _RANK.__getitem__


def is_card(piece: Piece) -> bool:
    return piece in _SUIT


def cards(text: str) -> list[Card]:
    """Read cards as people write them: `cards("QS 4h 10H")`."""
    letters = "".join(text.upper().replace("10", "T").replace(",", " ").split())
    found = [letters[at : at + 2] for at in range(0, len(letters), 2)]
    for card in found:
        if card not in _SUIT:
            raise Refusal(f"{card!r} is not a card: write the rank and suit, as in QS", "malformed")
    return found


def cells(columns: int, rows: int) -> list[Piece]:
    """The empty cells of a grid, row by row: "@a1", "@b1" and so on."""
    return [f"@{cell_name(x, y)}" for y in range(rows) for x in range(columns)]


def cell_name(x: int, y: int) -> str:
    """Columns are lettered a to z, then aa, ab and so on, and rows are numbered from 1."""
    return f"{_letters(x)}{y + 1}"


def _letters(x: int) -> str:
    return (_letters(x // 26 - 1) if x >= 26 else "") + chr(ord("a") + x % 26)


def in_order(pieces: Iterable[Piece]) -> list[Piece]:
    """Cards by suit and rank, then pebbles by colour, then the rest by name."""
    pile = list(pieces)
    try:
        return sorted(pile, key=_POSITION.__getitem__)
    except KeyError:
        return sorted(pile, key=lambda piece: (_POSITION.get(piece, len(_POSITION)), piece))
