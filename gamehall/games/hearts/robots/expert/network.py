"""Trained networks, run by NumPy alone.

The positions of a search are much alike. So a row that comes twice is worked out once, and so is a
feature that is the same in every row. That spares half of the arithmetic, and changes no answer.
"""

from collections.abc import Callable
from itertools import count, takewhile
from pathlib import Path

import numpy as np

from gamehall.games.hearts.robots.expert.bits import Array

#: From rows of features, which are noughts and ones, to rows of answers.
Network = Callable[[Array], Array]


def load(file: Path, name: str) -> Network:
    """Fully connected layers, each stored as a matrix whose last row is the biases."""
    with np.load(file, allow_pickle=False) as stored:
        keys = takewhile(lambda key: key in stored, (f"{name}{n}" for n in count()))
        first, *rest = (stored[key].astype(np.float32) for key in keys)

    def answer(seen: Array) -> Array:
        rows, copies = _distinct(seen)
        shared = rows.min(axis=0)
        varying = np.flatnonzero(rows.max(axis=0) > shared)
        signal = rows[:, varying].astype(np.float32) @ first.take(varying, axis=0)
        bias = first[-1] + first.take(np.flatnonzero(shared), axis=0).sum(axis=0)
        for layer in rest:
            # max(signal + bias, 0) is max(signal, -bias) + bias, and the last term is carried on.
            signal = np.maximum(signal, -bias, out=signal) @ layer[:-1]
            bias = layer[-1] + bias @ layer[:-1]
        answers: Array = (signal + bias).take(copies, axis=0)
        return answers

    return answer


def _distinct(flags: Array) -> tuple[Array, list[int]]:
    """The rows without their repeats, and where each row is found among those."""
    packed = np.packbits(flags, axis=1)
    places: dict[bytes, int] = {}
    keys = packed.view(f"V{packed.shape[1]}").ravel().tolist()
    copies = [places.setdefault(key, len(places)) for key in keys]
    return np.unpackbits(np.frombuffer(b"".join(places), np.uint8)).reshape(len(places), -1), copies
