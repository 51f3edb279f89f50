"""Turns what seats see into the rows that a network reads.

What lets it learn in minutes is that each option is described relative to the table: how many
pieces of its suit, higher and lower, lie in each zone.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from gamehall.kit.learned.sight import Facts, Sight, kinship

Floats = NDArray[np.float32]
Ints = NDArray[np.intp]


class Vocabulary(Struct):
    """The names that a network knows. It passes over any others."""

    zones: list[str]
    #: With the most of each that were seen at once.
    pieces: dict[str, int]
    facts: list[str]
    option_facts: list[str]

    @classmethod
    def of(cls, sights: Iterable[Sight], most_pieces: int = 110, most_facts: int = 500) -> Self:
        zones, pieces, facts, option_facts = (Counter[str]() for _ in range(4))
        copies = Counter[str]()
        for sight in sights:
            zones.update(zone for zone, held in sight.zones if held)
            here = Counter(p for zone, held in sight.zones if zone[0] != "+" for p in held)
            pieces.update(here.keys())
            copies |= here
            facts.update(sight.facts.keys())
            for option in sight.options:
                option_facts.update(option.facts.keys())
        return cls(
            _commonest(zones, 40),
            {piece: copies[piece] for piece in _commonest(pieces, most_pieces)},
            _commonest(facts, most_facts),
            _commonest(option_facts, most_facts),
        )


class Rows(NamedTuple):
    """Some decisions. Each has one row of `tables`, and `counts` rows of `options`, in order."""

    tables: Floats
    options: Floats
    counts: Ints

    @property
    def starts(self) -> Ints:
        return np.cumsum(self.counts) - self.counts

    def only(self, some: Ints) -> "Rows":
        counts = self.counts[some]
        first = np.repeat(self.starts[some] - (np.cumsum(counts) - counts), counts)
        return Rows(self.tables[some], self.options[first + np.arange(len(first))], counts)


class Features:
    def __init__(self, words: Vocabulary) -> None:
        self._zones, self._facts, self._option_facts = map(
            _numbered, (words.zones, words.facts, words.option_facts)
        )
        # Piece 0 stands for none, and for any that is not known.
        self._pieces = _numbered(["", *words.pieces])
        self._copies = np.array([0, *words.pieces.values()], np.float32)
        self._places = np.array([zone[0] != "+" for zone in words.zones], np.float32)
        names, ranks = zip(("", 0), *map(kinship, words.pieces), strict=True)
        kinds = _numbered(list(dict.fromkeys(names))[:12])
        self._kinds = np.array([[name == kind for kind in kinds] for name in names], np.float32)
        suit, rank = np.array(names), np.array(ranks, np.float32)
        same, above = suit[:, None] == suit, rank - rank[:, None]
        related = [same & (above > 0), same & (above < 0), above == 0, same & (abs(above) == 1)]
        self._related = np.stack(related, axis=-1).astype(np.float32)
        self._related[0] = self._related[:, 0] = 0
        height = (rank / max(1, rank.max()))[:, None] * 2
        self._own = np.hstack([np.eye(len(rank), dtype=np.float32), self._kinds, height])
        zones = len(words.zones) + 1
        #: The widths of a table's row and of an option's.
        self.widths = (
            zones * (len(rank) + len(kinds)) + len(words.facts),
            zones * len(related) + self._own.shape[1] + len(words.option_facts),
        )

    def rows(self, sights: Sequence[Sight]) -> Rows:
        held, pieces, count = self._held(sights), self._pieces, len(sights)
        options = [option for sight in sights for option in sight.options]
        counts = np.array([len(sight.options) for sight in sights])
        piece = np.array([pieces.get(option.piece, 0) for option in options])
        relative = np.sqrt(np.repeat(held, counts, axis=0) @ self._related[piece]) * 0.7
        table_parts = [
            np.minimum(held, 3).reshape(count, -1) * 0.5,
            np.sqrt(held @ self._kinds).reshape(count, -1) * 0.5,
            _dense([sight.facts for sight in sights], self._facts),
        ]
        option_parts = [
            relative.reshape(len(options), -1),
            self._own[piece],
            _dense([option.facts for option in options], self._option_facts),
        ]
        tables, rows = (np.hstack(p, dtype=np.float32) for p in (table_parts, option_parts))
        return Rows(tables, rows, counts)

    def _held(self, sights: Sequence[Sight]) -> Floats:
        """How many of each piece are in each zone. The last is for those not accounted for."""
        zones, pieces = self._zones, self._pieces
        shape = len(sights), len(zones) + 1, len(pieces)
        spots: list[int] = []
        for number, sight in enumerate(sights):
            for zone, held in sight.zones:
                if held and zone in zones:
                    base = (number * shape[1] + zones[zone]) * shape[2]
                    spots += [base + pieces.get(piece, 0) for piece in held]
        counted = np.bincount(np.array(spots, np.intp), minlength=np.prod(shape))
        counts = counted.astype(np.float32).reshape(shape)
        counts[:, -1] = np.maximum(0, self._copies - self._places @ counts[:, :-1])
        return counts


def _dense(facts: Sequence[Facts], columns: dict[str, int]) -> Floats:
    """Unknown names fall into one more column, which is dropped."""
    width = len(columns)
    spots: list[int] = []
    values: list[float] = []
    for row, each in enumerate(facts):
        if each:
            spots += [row * (width + 1) + columns.get(name, width) for name in each]
            values += each.values()
    table = np.zeros((len(facts), width + 1), np.float32)
    table.flat[spots] = values
    return table[:, :width]


def _numbered(names: Sequence[str]) -> dict[str, int]:
    return {name: number for number, name in enumerate(names)}


def _commonest(names: Counter[str], most: int) -> list[str]:
    return sorted(name for name, _ in names.most_common(most))
