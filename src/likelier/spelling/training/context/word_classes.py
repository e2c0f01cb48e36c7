"""Word classes, which judge a pair of words that was never seen: "the" then any noun is likely.

Each word gets one class for what follows it and another for what precedes it, found in turn by
k-means under the Kullback-Leibler divergence. Every distinct pair counts once, as in Kneser and
Ney's smoothing, because unseen pairs are more like rare pairs than common ones.
"""

from typing import Any

import numpy as np

from likelier.spelling.kernel.ngrams import CLASSES, GREATEST_LIFT
from likelier.spelling.training.arrays import Floats, Ints, byte_costs, normalised

ROUNDS = 12
PAIRS_A_CELL = 8  # a small corpus gets fewer classes, so that their table is not mostly noise
PRIOR_PAIRS = 2.0  # the gamma prior that holds a cell's lift near 1
FEWEST_PAIRS = 3  # a word with fewer stays in class 0
SINGLETON_EVERY = 4  # one class in this many is kept for a single very common word


def class_arrays(first: Ints, second: Ints, shares: Floats) -> dict[str, Any]:
    """The classes of words with these probabilities, and the lift between each two classes."""
    size = len(shares)
    k = int(np.clip(np.sqrt(len(first) / PAIRS_A_CELL), 1, min(CLASSES, size)))
    leading = following = np.where(np.arange(size) < k - 1, np.arange(size) + 1, 0)
    for _ in range(ROUNDS if k > 1 else 0):
        leading = _reassigned(leading, first, following[second], k)
        following = _reassigned(following, second, leading[first], k)
    counts = np.bincount(leading[first] * CLASSES + following[second], minlength=CLASSES**2)
    table = counts.reshape(CLASSES, CLASSES).astype(float)
    by_chance = table.sum(axis=1, keepdims=True) * normalised(
        np.bincount(following, shares, CLASSES).astype(float)
    )
    lifts = (table + PRIOR_PAIRS) / (by_chance + PRIOR_PAIRS)
    return {
        "leading_classes": leading.astype(np.uint8),
        "following_classes": following.astype(np.uint8),
        "class_lifts": byte_costs(lifts / GREATEST_LIFT),
    }


def _reassigned(classes: Ints, words: Ints, neighbours: Ints, k: int) -> Ints:
    """Move each word to the class that best predicts the classes of its neighbours."""
    movable = np.bincount(words, minlength=len(classes)) >= FEWEST_PAIRS
    movable[: k // SINGLETON_EVERY] = False
    table = np.bincount(classes[words] * k + neighbours, minlength=k * k).reshape(k, k)
    scores = np.log(normalised(table + 0.5)).astype(np.float32)
    scores[: k // SINGLETON_EVERY + 1] = -1e9
    chosen = np.flatnonzero(movable)
    rows = np.cumsum(movable) - 1
    kept = movable[words]
    cells, times = np.unique(rows[words[kept]] * k + neighbours[kept], return_counts=True)
    moved = classes.copy()
    for start in range(0, len(chosen), 10_000):  # a block at a time, in bounded memory
        block = chosen[start : start + 10_000]
        profiles = np.zeros(len(block) * k, np.float32)
        low, high = np.searchsorted(cells, [start * k, start * k + len(profiles)])
        profiles[cells[low:high] - start * k] = times[low:high]
        moved[block] = (profiles.reshape(-1, k) @ scores.T).argmax(axis=1)
    return moved
