"""A stored game's steps, decoded only as they are asked for.

Decoding a long game in one call, or collecting and freeing it afterwards, would hold the GIL, and
so every table, for most of a second.
"""

from array import array
from collections.abc import Iterator, Sequence
from io import BytesIO
from itertools import accumulate
from select import select
from typing import overload

import msgspec

from gamehall.kit.match import Step

_decode = msgspec.json.Decoder(Step).decode_lines


class Steps(Sequence[Step]):
    #: Roughly how many bytes are decoded at once.
    SLICE = 32 * 1024

    def __init__(self, lines: bytes) -> None:
        """Raises if any line is damaged. It reads them all, so make it in a store's thread."""
        self._lines = lines
        #: Where each line starts, and where the last one ends.
        self._starts = array("Q", [0])
        #: The first step of each slice, and the number of steps.
        self._slices = [0]
        file = BytesIO(lines)
        while some := file.readlines(self.SLICE):
            if len(_decode(b"".join(some))) != len(some):
                raise msgspec.DecodeError("its steps are not one to a line")
            self._starts.extend(accumulate(map(len, some), initial=self._starts.pop()))
            self._slices.append(len(self))
            select([], [], [], 0.00001)  # A pause in which the reactor can have the GIL.

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __iter__(self) -> Iterator[Step]:
        for start, stop in zip(self._slices, self._slices[1:], strict=False):
            yield from self[start:stop]

    @overload
    def __getitem__(self, index: int) -> Step: ...

    @overload
    def __getitem__(self, index: slice) -> list[Step]: ...

    def __getitem__(self, index: int | slice) -> Step | list[Step]:
        chosen = range(len(self))[index]
        if isinstance(chosen, int):
            return self[chosen : chosen + 1][0]
        if chosen.step != 1:
            return [self[number] for number in chosen]
        return _decode(self._lines[self._starts[chosen.start] : self._starts[chosen.stop]])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)
