"""Learns what joins known words to make new ones: "un", "able", and the parts of compounds."""

from collections.abc import Sequence

import numpy as np

from likelier.spelling.training.arrays import Floats

SHORTEST_STEM = 4  # one more than the kernel accepts: a shorter one is found too often by chance
COMMON_STEMS = 30_000
# One word proves nothing: "tom" and "ato" are no stem and ending.
DISCOUNT = 2.0
CHANCE = 7.0  # times the count of the median letter


def affix_rates(words: Sequence[str], known: int) -> tuple[Floats, Floats]:
    """For each word, the share of derived words that it begins, and the share that it ends."""
    number = {word: i for i, word in enumerate(words)}
    stems = min(known, COMMON_STEMS)
    counts = np.zeros((2, len(words)))
    for i, word in enumerate(words[:known]):
        for cut in range(1, len(word)):
            head, tail = number.get(word[:cut]), number.get(word[cut:])
            if head is None or tail is None:
                continue
            # A word derives from a commoner one.
            if tail < min(i, stems) and len(word) - cut >= SHORTEST_STEM:
                counts[0, head] += 1
            if head < min(i, stems) and cut >= SHORTEST_STEM:
                counts[1, tail] += 1
    # Any letter ends some words by chance, as "e" does in "bare".
    letters = [i for i, word in enumerate(words) if len(word) == 1 and counts[1, i]]
    if letters:
        counts[1, letters] -= CHANCE * np.median(counts[1, letters])
    rates = np.maximum(counts - DISCOUNT, 0) / max(np.maximum(counts, 0).sum(), 1)
    return rates[0], rates[1]
