"""A small network that gives each option of a decision its odds, and what it expects of it."""

from typing import NamedTuple

import numpy as np

from gamehall.kit.learned.features import Floats, Rows

Weights = dict[str, Floats]

#: The widths of the layers: one for the table, and then two for each option.
TABLE, FIRST, SECOND = 64, 128, 64


class Opinion(NamedTuple):
    """A row for each option, and the layers on the way there."""

    odds: Floats
    worths: Floats
    table: Floats
    first: Floats
    second: Floats


def shapes(widths: tuple[int, int]) -> dict[str, tuple[int, ...]]:
    return {
        "table": (widths[0], TABLE),
        "table_bias": (TABLE,),
        "context": (TABLE, FIRST),
        "first": (widths[1], FIRST),
        "first_bias": (FIRST,),
        "second": (FIRST, SECOND),
        "second_bias": (SECOND,),
        "out": (SECOND, 2),
    }


def untrained(widths: tuple[int, int]) -> Weights:
    random, weights = np.random.default_rng(0), {}
    for name, shape in shapes(widths).items():
        spread = 0 if len(shape) == 1 else 0.01 if name == "out" else shape[0] ** -0.5
        weights[name] = random.normal(0, spread, shape).astype(np.float32)
    return weights


def consider(weights: Weights, rows: Rows) -> Opinion:
    table = np.maximum(0, rows.tables @ weights["table"] + weights["table_bias"])
    first = rows.options @ weights["first"]
    first += np.repeat(table @ weights["context"] + weights["first_bias"], rows.counts, axis=0)
    np.maximum(0, first, out=first)
    second = np.maximum(0, first @ weights["second"] + weights["second_bias"])
    liking, worths = (second @ weights["out"]).T
    odds = np.exp(liking - np.repeat(np.maximum.reduceat(liking, rows.starts), rows.counts))
    odds /= np.repeat(np.add.reduceat(odds, rows.starts), rows.counts)
    return Opinion(odds, worths, table, first, second)


def gradients(weights: Weights, rows: Rows, opinion: Opinion, out: Floats) -> Weights:
    """From a loss's gradient at the two outputs, its gradient at each weight."""
    second = out @ weights["out"].T * (opinion.second > 0)
    first = second @ weights["second"].T * (opinion.first > 0)
    context = np.add.reduceat(first, rows.starts)
    table = context @ weights["context"].T * (opinion.table > 0)
    return {
        "table": rows.tables.T @ table,
        "table_bias": table.sum(axis=0),
        "context": opinion.table.T @ context,
        "first": rows.options.T @ first,
        "first_bias": context.sum(axis=0),
        "second": opinion.first.T @ second,
        "second_bias": second.sum(axis=0),
        "out": opinion.second.T @ out,
    }
