"""Any wire's names in letters and digits, which is all that the classic protocol can carry."""

import unicodedata
from functools import lru_cache

from gamehall.hall.names import JOINERS, key


def letters(name: str) -> str:
    """With the marks and joiners that belong to them, without which many scripts make no sense."""
    if name.isalnum():
        return name
    kept, last = "", False
    for char in name:
        last = char.isalnum() or (
            last and (char in JOINERS or unicodedata.category(char)[0] == "M")
        )
        kept += char * last
    return kept


@lru_cache(maxsize=16)
def shown(names: tuple[str, ...]) -> tuple[str, ...]:
    """A name that comes out like another's gains its seat's letter."""
    plain = [letters(name) or ("Guest" if name else "") for name in names]
    for seat, name in enumerate(names):
        while plain[seat] != name and [key(each) for each in plain].count(key(plain[seat])) > 1:
            plain[seat] += chr(ord("A") + seat)
    return tuple(plain)
