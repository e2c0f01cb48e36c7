"""Aligns sequences of sounds with spellings, many words at a time, by the Viterbi algorithm."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from likelier.spelling.training.arrays import Floats, Ints
from likelier.spelling.training.channel.sounds import LONGEST_GRAPHEME

NEVER = 1e6


class Batch(NamedTuple):
    """Words with equally many sounds and letters."""

    rows: list[int]  # each word's index in the input
    sounds: Ints  # [word, sound]
    graphemes: Ints  # [length, word, end]: the grapheme of that length that ends there, or -1


def batches(
    sounds: Sequence[Sequence[int]], spellings: Sequence[str], graphemes: Mapping[str, int]
) -> list[Batch]:
    groups = defaultdict(list)
    for row, (spoken, spelling) in enumerate(zip(sounds, spellings, strict=True)):
        groups[len(spoken), len(spelling)].append(row)

    def ending(spelling: str, size: int) -> list[int]:
        starts = range(-size, len(spelling) - size + 1)
        return [graphemes.get(spelling[i : i + size], -1) if i >= 0 else -1 for i in starts]

    def batch(rows: list[int]) -> Batch:
        sizes = range(LONGEST_GRAPHEME + 1)
        found = [[ending(spellings[row], size) for row in rows] for size in sizes]
        return Batch(rows, np.array([sounds[row] for row in rows]), np.array(found, np.int32))

    return list(map(batch, groups.values()))


def align(batch: Batch, costs: Floats, stray: float = NEVER) -> tuple[Ints, Floats]:
    """The grapheme that spells each sound on the cheapest path, and that path's cost.

    `costs[sound, grapheme]` ends with a column for graphemes that do not exist. A letter may stand
    for no sound, at the cost `stray`.
    """
    (count, m), n = batch.sounds.shape, batch.graphemes.shape[2] - 1
    words = np.arange(count)
    total = np.tile(stray * np.arange(n + 1.0), (count, 1))
    sizes = np.zeros((m, count, n + 1), np.int8)
    ends = np.tile(np.arange(n + 1, dtype=np.int8), (m, count, 1))
    for i in range(m):
        ways = costs[batch.sounds[None, :, i, None], batch.graphemes]
        for size in range(min(LONGEST_GRAPHEME, n) + 1):
            ways[size, :, size:] += total[:, : n + 1 - size]
        sizes[i], total = ways.argmin(axis=0), ways.min(axis=0)
        for j in range(1, n + 1 if stray < NEVER else 0):
            strayed = total[:, j - 1] + stray < total[:, j]
            total[strayed, j] = total[strayed, j - 1] + stray
            ends[i, strayed, j] = ends[i, strayed, j - 1]
    spelled = np.zeros((count, m), np.int64)
    end = np.full(count, n)
    for i in reversed(range(m)):
        end = ends[i, words, end]
        size_at = sizes[i, words, end]
        spelled[:, i] = batch.graphemes[size_at, words, end]
        end = np.maximum(end - size_at, 0)
    return spelled, total[:, n]


def costs_of(probabilities: Floats) -> Floats:
    """The table that `align` takes."""
    with np.errstate(divide="ignore"):
        costs = np.minimum(-np.log(probabilities), NEVER)
    return np.pad(costs, ((0, 0), (0, 1)), constant_values=NEVER)


def count_alignments(
    groups: Sequence[Batch], probabilities: Floats, stray: float, most: float
) -> Floats:
    """How often each sound is spelled each way, over the paths that cost less than `most`."""
    costs, counts = costs_of(probabilities), np.zeros(probabilities.shape)
    for batch in groups:
        spelled, total = align(batch, costs, stray)
        np.add.at(counts, (batch.sounds[total < most], spelled[total < most]), 1)
    return counts
