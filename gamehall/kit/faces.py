"""Pieces with a look of their own: dice, discs, and a game's own tiles and cards.

The look is spelt out in the piece's name, so a client needs nothing else to draw one:

die:5:red                           its pips, and a colour
disc:red:crown                      a colour, and whether it is crowned
tile:COLOR:BIG:SMALL:PIPS:IMAGE     and the same after `card:`

Empty fields at the end are left off, and a field is percent-encoded where it must be.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from gamehall.kit.pieces import COLORS, Piece

MOST_PIPS = 9

_ESCAPES = {ord(char): f"%{ord(char):02X}" for char in "%:{}"}


class Face(NamedTuple):
    """What a piece shows. Any piece that is none of these four kinds has only `big`, its name."""

    kind: str = ""
    color: str = ""
    big: str = ""
    small: str = ""
    pips: tuple[int, ...] = ()
    image: str = ""
    crown: bool = False


def die(pips: int, color: str = "") -> Piece:
    return _spelt("die", _pips([pips]), _color(color))


def disc(color: str, crown: bool = False) -> Piece:
    return _spelt("disc", _color(color or "none"), "crown" if crown else "")


def tile(
    big: object = "", small: str = "", *, color: str = "", pips: Iterable[int] = (), image: str = ""
) -> Piece:
    """A square piece. Its texts are shown as they are, so a player's words are safe in them."""
    return _spelt("tile", _color(color), str(big), small, _pips(pips), image)


def own_card(
    big: object = "", small: str = "", *, color: str = "", pips: Iterable[int] = (), image: str = ""
) -> Piece:
    """A tile in the shape of a playing card."""
    return _spelt("card", _color(color), str(big), small, _pips(pips), image)


@lru_cache(maxsize=4096)
def face(piece: Piece) -> Face:
    kind, *fields = piece.split(":")
    first, second, small, spots, image = [*map(unquote, fields), "", "", "", "", ""][:5]
    if kind == "die" and first.isdecimal():
        return Face(kind, second, pips=(int(first),))
    if kind == "disc" and first in COLORS:
        return Face(kind, first, crown=second == "crown")
    if kind in ("tile", "card") and fields and first in ("", *COLORS):
        counts = tuple(int(count) for count in spots.split(",") if count.isdecimal())
        return Face(kind, first, second, small, counts, image)
    return Face(big=piece)


def pips(piece: Piece) -> int:
    """`pips(die(5)) == 5`"""
    return sum(face(piece).pips)


def spoken(piece: Piece) -> str:
    """A piece in words, for a client that cannot draw it."""
    kind, color, big, small, spots, image, crown = face(piece)
    if kind == "die":
        return f"{color} [{spots[0]}]".lstrip()
    if kind == "disc":
        return f"{color} {'king' if crown else 'disc'}"
    words = [color, big, "|".join(map(str, spots)), f"({small})" if small and big else small]
    return " ".join(filter(None, words)) or image.partition(".")[0] or "blank"


def _spelt(kind: str, *fields: str) -> Piece:
    return f"{kind}:" + ":".join(field.translate(_ESCAPES) for field in fields).rstrip(":")


def _color(color: str) -> str:
    if color and color not in COLORS:
        raise ValueError(f"there is no colour {color!r}; use one of: {', '.join(COLORS)}")
    return color


def _pips(counts: Iterable[int]) -> str:
    listed = list(counts)
    if len(listed) > 2 or not all(count in range(MOST_PIPS + 1) for count in listed):
        raise ValueError(f"pips are one or two numbers from 0 to {MOST_PIPS}; write others as text")
    return ",".join(map(str, listed))
