"""Trained networks, run by NumPy alone."""

from collections.abc import Callable
from itertools import count, takewhile
from pathlib import Path

import numpy as np

from gamehall.games.hearts.robots.expert.bits import Array

#: From rows of features to rows of answers.
Network = Callable[[Array], Array]


def load(file: Path, name: str) -> Network:
    """Fully connected layers, each stored as a matrix whose last row is the biases."""
    with np.load(file, allow_pickle=False) as stored:
        keys = takewhile(lambda key: key in stored, (f"{name}{n}" for n in count()))
        *hidden, last = (stored[key].astype(np.float32) for key in keys)

    def answer(seen: Array) -> Array:
        signal = seen.astype(np.float32)
        for layer in hidden:
            signal = signal @ layer[:-1]
            signal += layer[-1]
            np.maximum(signal, 0, out=signal)
        answers: Array = signal @ last[:-1] + last[-1]
        return answers

    return answer
