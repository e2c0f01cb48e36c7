"""Trigram models in interpolated form, in which mixing and pruning are plain arithmetic:

    P(w | u v) = mass(u v w) + backoff(u v) × (mass(v w) + backoff(v) × P(w))

A history's backoff is whatever its masses leave of 1. An n-gram's key packs its words' numbers.
"""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from likelier.spelling.training.arrays import Floats, Ints, byte_costs, row_starts, summed
from likelier.spelling.training.context.word_classes import class_arrays

BITS = 21
LAST_WORD, LAST_PAIR = (1 << BITS) - 1, (1 << 2 * BITS) - 1
BOUNDARY = ""  # the word that stands between sentences
DISCOUNT = 0.85  # taken from each count; a little above the usual, as the text to fix will differ
LEAST_BACKOFF = 0.02  # no history rules a word out


class Level(NamedTuple):
    """The n-grams of one length, in order of their keys."""

    keys: Ints
    values: Floats

    @classmethod
    def of(cls, keys: Ints | None = None, values: Floats | None = None) -> Self:
        """A level from keys in any order. The values of equal keys add up."""
        if keys is None or values is None:
            return cls(np.zeros(0, np.int64), np.zeros(0))
        return cls(*summed([keys], [values]))

    def at(self, keys: Ints) -> Floats:
        """The value of each key, or 0."""
        if not len(self.keys):
            return np.zeros(len(keys))
        indices = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        return np.where(self.keys[indices] == keys, self.values[indices], 0.0)

    def where(self, kept: Any) -> Self:
        return type(self)(self.keys[kept], self.values[kept])

    def by_history(self) -> Self:
        """The sum of the values after each history."""
        return self.of(self.keys >> BITS, self.values)

    def renumbered(self, numbers: Ints, order: int) -> Self:
        """With new numbers for words, and without the n-grams of any word numbered -1."""
        keys, kept = np.zeros_like(self.keys), np.ones(len(self.keys), bool)
        for shift in range(0, order * BITS, BITS):
            words = numbers[(self.keys >> shift) & LAST_WORD]
            kept &= words >= 0
            keys |= words << shift
        del words
        return self.of(keys, self.values) if kept.all() else self.of(keys[kept], self.values[kept])


class NgramModel(NamedTuple):
    """Words, their probabilities, and the masses of pairs and triples of them."""

    words: Sequence[str]
    unigrams: Floats
    bigrams: Level
    trigrams: Level

    def over(self, words: Sequence[str]) -> Self:
        """The same model with other words. The mass of those it loses goes to the backoffs."""
        number = {word: i for i, word in enumerate(words)}
        numbers = np.array([number.get(word, -1) for word in self.words], np.int64)
        unigrams = np.bincount(numbers[numbers >= 0], self.unigrams[numbers >= 0], len(words))
        levels = self.bigrams.renumbered(numbers, 2), self.trigrams.renumbered(numbers, 3)
        return type(self)(words, unigrams.astype(float), *levels)


def without(model: NgramModel, words: Collection[str]) -> NgramModel:
    """The model less every n-gram that holds one of these words."""
    return model.over([word for word in dict.fromkeys(model.words) if word not in words])


def pack_keys(*words: Ints) -> Ints:
    keys = np.zeros(len(words[0]), np.int64)
    for column in words:
        keys = keys << BITS | column
    return keys


def from_counts(
    words: Sequence[str], unigrams: Floats, bigrams: Level, trigrams: Level, least: int = 1
) -> NgramModel:
    """Absolute discounting. Pairs seen under `least` times, and triples seen once, are dropped."""

    def discounted(level: Level, least: int) -> Level:
        kept = level.where(level.values >= least)
        totals = level.by_history().at(kept.keys >> BITS)
        return Level(kept.keys, (kept.values - DISCOUNT) / totals)

    shares = unigrams / max(unigrams.sum(), 1)
    return NgramModel(
        words, shares, discounted(bigrams, least), discounted(trigrams, max(least, 2))
    )


def from_backoff(
    words: Sequence[str], unigrams: Floats, word_backoffs: Floats, bigrams: Level,
    bigram_backoffs: Level, trigrams: Level,
) -> NgramModel:  # fmt: skip
    """From the form that ARPA files use, in which a listed n-gram has its whole probability."""
    first, second = bigrams.keys >> BITS, bigrams.keys & LAST_WORD
    pairs = bigrams.values - word_backoffs[first] * unigrams[second]
    tails = trigrams.keys & LAST_PAIR
    shorter = bigrams.at(tails)
    unlisted = word_backoffs[tails >> BITS] * unigrams[tails & LAST_WORD]
    backoffs = bigram_backoffs.at(trigrams.keys >> BITS)
    triples = trigrams.values - backoffs * np.where(shorter > 0, shorter, unlisted)
    # An n-gram that is rarer than chance has no mass to add, but the fact that it was seen counts.
    pairs = np.maximum(pairs, 0.1 * bigrams.values)
    return NgramModel(
        words,
        unigrams,
        Level(bigrams.keys, pairs),
        Level(trigrams.keys, triples).where(triples > 0),
    )


def mix(words: Sequence[str], sources: Sequence[tuple[float, NgramModel]]) -> NgramModel:
    """A weighted mixture. After a history, each source counts by how likely it finds it."""
    models = [(weight, model.over(words)) for weight, model in sources]
    singles = np.arange(len(words))
    bigrams = _mix_level([(Level(singles, w * m.unigrams), m.bigrams) for w, m in models])
    trigrams = _mix_level([(_joint(w, m), m.trigrams) for w, m in models])
    unigrams = sum(w * m.unigrams for w, m in models) / sum(w for w, _ in models)
    return NgramModel(words, np.asarray(unigrams), bigrams, trigrams)


def _joint(weight: float, model: NgramModel) -> Level:
    keys, masses = model.bigrams
    return Level(keys, weight * model.unigrams[keys >> BITS] * masses)


def _mix_level(sources: list[tuple[Level, Level]]) -> Level:
    sources = [(support, level) for support, level in sources if len(level.keys)]
    if not sources:
        return Level.of()
    supports = Level(*summed((s.keys for s, _ in sources), (s.values for s, _ in sources)))
    keys, masses = summed(
        (level.keys for _, level in sources),
        (level.values * support.at(level.keys >> BITS) for support, level in sources),
    )
    return Level(keys, masses / np.maximum(supports.at(keys >> BITS), 1e-300)).where(masses > 0)


def pack(model: NgramModel, shares: Floats) -> dict[str, Any]:
    """The arrays that the kernel reads, for a model over the known words, with these shares."""
    bigrams, trigrams = model.bigrams, model.trigrams
    # The kernel reaches a triple through both of its pairs.
    tails = trigrams.keys & LAST_PAIR
    trigrams = trigrams.where((bigrams.at(trigrams.keys >> BITS) > 0) & (bigrams.at(tails) > 0))

    def entries(level: Level) -> Ints:
        return ((level.keys & LAST_WORD) << 8 | byte_costs(level.values)).astype(np.uint32)

    def backoffs(level: Level, histories: Ints) -> Ints:
        return byte_costs(np.maximum(1 - level.by_history().at(histories), LEAST_BACKOFF))

    parents = np.searchsorted(bigrams.keys, trigrams.keys >> BITS)
    return class_arrays(bigrams.keys >> BITS, bigrams.keys & LAST_WORD, shares) | {
        "bigram_starts": row_starts(bigrams.keys >> BITS, len(model.words)),
        "bigrams": entries(bigrams),
        "word_backoffs": backoffs(bigrams, np.arange(len(model.words))),
        "trigram_starts": row_starts(parents, len(bigrams.keys)),
        "trigrams": entries(trigrams),
        "bigram_backoffs": backoffs(trigrams, bigrams.keys),
    }
