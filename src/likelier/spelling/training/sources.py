"""What a model learns its words from, each in one form so that they can be mixed."""

from collections.abc import Mapping, Sequence
from math import inf
from typing import NamedTuple

import numpy as np

from likelier.spelling.training.arrays import Floats
from likelier.spelling.training.context import ngrams
from likelier.spelling.training.context.ngrams import BOUNDARY, Level, NgramModel, pack_keys
from likelier.spelling.training.read.counting import Counts, lower_i
from likelier.spelling.training.read.lists import Frequencies

HALF_WEIGHT_TOKENS = 20_000  # a source of this size weighs half as much as one without end
MANY_PAIRS = 1_000_000  # past this, pairs seen once would be most of a model's size
LISTED_SHARE = 0.85  # the most that a list's pairs may claim of what follows a word
TAIL = 0.5  # of the words in a corpus, about this share are seen once


class Source(NamedTuple):
    """A language model, the tokens behind it, and the share of new text that it will not know."""

    model: NgramModel
    tokens: float
    novel_share: float

    @property
    def weight(self) -> float:
        return 1 / (1 + HALF_WEIGHT_TOKENS / self.tokens)


def from_corpus(counts: Counts, kept: Floats, new: Floats) -> Source:
    """Each word's count is scaled by `kept`. `new` is 1 for those that no other source has."""
    tokens = float(counts.unigrams[1:].sum())
    least = 2 if len(counts.bigrams.keys) > MANY_PAIRS else 1
    unigrams = counts.unigrams * kept
    model = ngrams.from_counts(counts.words, unigrams, counts.bigrams, counts.trigrams, least)
    # Good and Turing: the next word is as likely to be new as a past one was to be seen just once.
    once = (kept * new)[1:] @ (counts.unigrams[1:] == 1)
    return Source(model, tokens, float(once) / tokens)


def from_lists(lists: Frequencies) -> Source:
    """Counts of words, and of their commonest pairs, perhaps on another scale."""
    halves = ((word, count / 2) for pair, count in lists.pairs.items() for word in pair)
    entries = [*(lists.words.items() or halves)]
    small = lower_i(word for word, _ in entries)
    singles: dict[str, float] = {}
    for word, count in ((word.replace("I", small), count) for word, count in entries):
        singles[word] = singles.get(word, 0) + count
    words = [BOUNDARY, *singles]
    counts = np.array([0, *singles.values()], float)
    # Counts below 1 are shares of some corpus that was no doubt large.
    tokens = counts.sum() if counts[1:].min() >= 1 else inf
    pairs = _pairs(words, counts, lists.pairs, small)
    model = NgramModel(words, counts / counts.sum(), pairs, Level.of())
    return from_model(model, tokens)


def from_model(model: NgramModel, tokens: float = inf) -> Source:
    """A model without its corpus, whose size may not be known."""
    shares = model.unigrams[1:]
    # Good and Turing's estimate, as if the rarest words had been seen once.
    return Source(model, tokens, float(TAIL * len(shares) * np.quantile(shares, 0.1)))


def _pairs(
    words: Sequence[str], counts: Floats, pairs: Mapping[tuple[str, ...], float], small: str
) -> Level:
    number = {word: i for i, word in enumerate(words)}
    lowered = ((a.replace("I", small), b.replace("I", small), n) for (a, b), n in pairs.items())
    rows = [(number[a], number[b], n) for a, b, n in lowered if a in number and b in number]
    if not rows:
        return Level.of()
    first, second, times = map(np.array, zip(*rows, strict=True))
    listed = np.bincount(first, times, len(words))
    # The word with the most pairs has nearly all of them listed, so it shows the lists' ratio.
    fullest = np.bincount(first).argmax()
    totals = np.maximum(counts / counts[fullest] * listed[fullest], listed) / LISTED_SHARE
    return Level.of(pack_keys(first, second), times / totals[first])
