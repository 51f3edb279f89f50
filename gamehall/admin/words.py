"""Lengths of time as the operator types them, and counts as they read them."""

import re

from gamehall.kit import Refusal

#: Ten years.
LONGEST = 3660 * 86400

_UNITS = {"seconds": 1, "minutes": 60, "hours": 3600, "days": 86400, "weeks": 7 * 86400}
_SHORT = {"secs": "seconds", "mins": "minutes", "hr": "hours", "hrs": "hours"}
_LENGTH = re.compile(r"([0-9]{1,9}(?:\.[0-9]{1,9})?) *([a-z]+)")


def seconds_in(text: str) -> float:
    if typed := _LENGTH.fullmatch(text.strip().lower()):
        for unit, seconds in _UNITS.items():
            length = float(typed[1]) * seconds
            if unit.startswith(_SHORT.get(typed[2], typed[2])) and 1 <= length <= LONGEST:
                return length
    raise Refusal(f"a time is like 30m, 12h, 7d or 2w, up to ten years; not {text[:40]!r}")


def counted(number: int, thing: str) -> str:
    return f"{number} {thing}{'' if number == 1 else 's'}"
