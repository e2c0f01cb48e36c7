"""Seeded random numbers that depend only on a position."""

import numpy as np

from likelier.classify.kernel import loops
from likelier.runtime.arrays import Hashes, Ints


def scramble(values: Ints | Hashes) -> Hashes:
    """The SplitMix64 hash of each value."""
    hashes = values.astype(np.uint64)
    loops.scramble(hashes.data)
    return hashes
