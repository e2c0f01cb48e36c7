"""Small array helpers that the trainers share."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Pair = tuple[str, str]  # as typed, and as meant


def byte_costs(probabilities: Floats) -> NDArray[np.uint8]:
    """-log of each probability in tenths of a nat, as the kernel reads costs."""
    costs = -10 * np.log(np.maximum(probabilities, 1e-30))
    return np.asarray(np.clip(np.rint(costs), 0, 255), np.uint8).ravel()


def row_starts(rows: Ints, count: int) -> NDArray[np.uint32]:
    """Where each row of a ragged array starts, given every entry's row in order."""
    return np.searchsorted(rows, np.arange(count + 1)).astype(np.uint32)


def ragged(rows: Sequence[Sequence[int]], dtype: type[np.integer[Any]]) -> tuple[Ints, Ints]:
    """The starts and the entries of a ragged array."""
    starts = np.cumsum([0, *map(len, rows)], dtype=np.uint32)
    return starts, np.array([entry for row in rows for entry in row], dtype)


def summed(keys: Iterable[Ints], values: Iterable[Floats]) -> tuple[Ints, Floats]:
    """The distinct keys of several arrays, in order, and the sum of the values of each."""
    joined = np.concatenate(list(keys))
    order = np.argsort(joined, kind="stable")
    joined = joined[order]
    ordered = np.concatenate(list(values))[order]
    del order  # these arrays set the peak memory of training
    is_first = np.ones(len(joined), bool)
    is_first[1:] = joined[1:] != joined[:-1]
    joined = joined[is_first]
    return joined, np.add.reduceat(ordered, np.flatnonzero(is_first))


def normalised(table: Floats) -> Floats:
    """Each row over its sum. An empty row stays empty."""
    shares: Floats = table / np.maximum(table.sum(axis=-1, keepdims=True), 1e-300)
    return shares
