"""A game's text, in which "{QS}" draws that piece and "{seat:2}" is that player's name."""

import re
from collections.abc import Sequence

from gamehall.kit.faces import spoken

DRAWN = re.compile(r"\{([^{}]+)\}")
_SEAT = re.compile(r"seat:([0-9]{1,2})")


def name_of(seat: int) -> str:
    """Stands for a player's name inside any text. The rules never learn the name itself."""
    return f"{{seat:{seat}}}"


def plain(text: str, names: Sequence[str] = ()) -> str:
    """A game's text for a client that cannot draw pieces."""
    if "{" not in text:
        return text
    return DRAWN.sub(lambda found: _in_words(found[1], names), text.replace("}{", "} {"))


def _in_words(drawn: str, names: Sequence[str]) -> str:
    if named := _SEAT.fullmatch(drawn):
        seat = int(named[1])
        return names[seat] if seat < len(names) and names[seat] else f"Player {seat + 1}"
    return spoken(drawn)
