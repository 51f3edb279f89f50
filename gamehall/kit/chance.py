"""Chance that anyone can recompute from a seed, in any language and any year.

The stream is SHA-256(seed || n) for n = 0, 1, 2..., with n as eight big-endian bytes, read as
big-endian 32-bit words. Stored games depend on every draw, so none of this may change.
"""

import secrets
import struct
from array import array
from collections.abc import Iterable, Sequence
from hashlib import sha256
from typing import Any, TypeVar

T = TypeVar("T")

_WORD = 1 << 32
_SEED = 32


def new_seed() -> bytes:
    return secrets.token_bytes(_SEED)


def alternated(seed: bytes, last: bytes | None, seats: int) -> bytes:
    """A new seed for a table whose last game had that one. Two seats take turns to go first."""
    return starting(seed, 1 - first_seat(last) if seats == 2 and last is not None else 0)


def starting(seed: bytes, first: int) -> bytes:
    """Who goes first is a seed's 33rd byte, so that it is stored, exported and hashed with it."""
    return seed.ljust(_SEED, b"\0") + bytes([first]) if first else seed


def first_seat(seed: bytes) -> int:
    return seed[_SEED] if len(seed) == _SEED + 1 else 0


def seed_hash(seed: bytes) -> str:
    """What is shown when a game starts, to pin its seed without giving it away."""
    return sha256(seed).hexdigest()


class Chance:
    def __init__(self, seed: bytes) -> None:
        self._seed = seed
        self._blocks = 0
        self._words = array("I")

    @property
    def first(self) -> int:
        """The seat that goes first."""
        return first_seat(self._seed)

    def below(self, limit: int) -> int:
        """A number from 0 to `limit` - 1."""
        return self._draw(limit)

    def choice(self, items: Sequence[T]) -> T:
        return items[self._draw(len(items))]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        """Fisher-Yates: from the last item down, each swaps with one at or before it."""
        pile = list(items)
        for at in range(len(pile) - 1, 0, -1):
            other = self._draw(at + 1)
            pile[at], pile[other] = pile[other], pile[at]
        return pile

    def _draw(self, limit: int) -> int:
        """The next word, modulo the limit. A word that would bias that is passed over."""
        if not 0 < limit <= _WORD:
            raise ValueError(f"cannot draw a number below {limit}")
        while True:
            if not self._words:
                block = sha256(self._seed + self._blocks.to_bytes(8)).digest()
                self._words = array("I", struct.unpack(">8I", block)[::-1])
                self._blocks += 1
            word = self._words.pop()
            if word < _WORD - _WORD % limit:
                return word % limit


class Stacked(Chance):
    """Chance for tests: the next draws come out as stated, and then it is fair.

    A shuffle's outcome is a list of the items that come first; the rest follow at random.
    """

    def __init__(self, outcomes: Iterable[Any], seed: bytes = b"") -> None:
        super().__init__(seed)
        self._outcomes = list(outcomes)

    def below(self, limit: int) -> int:
        return self.choice(range(limit))

    def choice(self, items: Sequence[T]) -> T:
        if not self._outcomes:
            return super().choice(items)
        if (item := self._outcomes.pop(0)) not in items:
            raise ValueError(f"cannot stack {item!r}: it is not among {items!r}")
        return items[items.index(item)]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        stated, rest = self._outcomes.pop(0) if self._outcomes else (), list(items)
        if not isinstance(stated, Iterable) or (
            isinstance(stated, str) and not {*stated} <= {*map(str, rest)}
        ):
            raise ValueError(
                f"cannot stack {stated!r} for a shuffle, whose outcome is a list of its own:"
                ' write stacked=[cards("5H 5C")]'
            )
        first = list(stated)
        for item in first:
            if item not in rest:
                raise ValueError(f"cannot stack {item!r}: it is not left among what is shuffled")
            rest.remove(item)
        return first + super().shuffled(rest)
