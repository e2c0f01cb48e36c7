"""The trigram prior, in interpolated form:

    P(w | u v) = mass(u v w) + backoff(u v) × P(w | v)
    P(w | v) = mass(v w) + backoff(v) × lift(class of v, class of w) × P(w)

Each history's followers are a sorted row of entries: the word in 24 bits, then its mass in 8.
"""

import cython
from cython.cimports.libc.math import exp, expf
from cython.cimports.libc.stdint import uint32_t
from cython.cimports.likelier.spelling.kernel.common import (
    NOVEL,
    TENTHS,
    UNKNOWN,
    Bytes,
    Range,
    address,
    clamped,
)
from cython.cimports.likelier.spelling.kernel.lexicon import Lexicon
from cython.cimports.likelier.spelling.kernel.ngrams import History

CLASSES = 256  # a class is one byte
GREATEST_LIFT = 1000  # a lift between classes is stored as its share of this


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def place(
    entries: cython.pointer[cython.const[uint32_t]], row: Range, word: uint32_t
) -> cython.int:
    """Where a row holds the word, or -1. Numbers are distinct, so word w is in the first w + 1."""
    at: uint32_t = row.start
    size: uint32_t = min(row.end - row.start, word + 1)
    if size == 0:
        return -1
    while size > 1:
        half: uint32_t = size >> 1
        at += half if entries[at + half] >> 8 <= word else 0
        size -= half
    return cython.cast(cython.int, at) if entries[at] >> 8 == word else -1


class Ngrams:
    def __init__(self, lexicon: Lexicon, arrays: dict, weights: dict) -> None:
        self.arrays, self.unigram = dict(arrays), weights["unigram"]
        self.priors, self.known = lexicon.priors, lexicon.known
        self.bigram_starts = cython.cast(cython.p_uint, address(arrays["bigram_starts"]))
        self.bigrams = cython.cast(cython.p_uint, address(arrays["bigrams"]))
        self.trigram_starts = cython.cast(cython.p_uint, address(arrays["trigram_starts"]))
        self.trigrams = cython.cast(cython.p_uint, address(arrays["trigrams"]))
        self.word_backoffs = cython.cast(Bytes, address(arrays["word_backoffs"]))
        self.bigram_backoffs = cython.cast(Bytes, address(arrays["bigram_backoffs"]))
        self.leading = cython.cast(Bytes, address(arrays["leading_classes"]))
        self.following = cython.cast(Bytes, address(arrays["following_classes"]))
        self.class_lifts = cython.cast(Bytes, address(arrays["class_lifts"]))
        self.bigram_count, self.trigram_count = len(arrays["bigrams"]), len(arrays["trigrams"])
        cost: cython.int
        for cost in range(256):
            self.probability[cost] = exp(-cython.cast(cython.double, cost) / TENTHS)
            self.by_class[cost] = (GREATEST_LIFT * self.probability[cost]) ** weights["classes"]

    def bigram(self, first: cython.int, second: cython.int) -> cython.int:
        if not (0 <= first < self.known and 0 <= second < self.known):
            return -1
        return place(self.bigrams, clamped(self.bigram_starts, first, self.bigram_count), second)

    def are_alike(self, first: cython.int, second: cython.int) -> cython.bint:
        """Whether two words have been seen side by side, or are of one class."""
        if not (0 <= first < self.known and 0 <= second < self.known):
            return False
        if self.leading[first] and self.leading[first] == self.leading[second]:
            return True
        return self.bigram(first, second) >= 0 or self.bigram(second, first) >= 0

    def lift(self, history: cython.pointer[History], word: cython.int) -> cython.double:
        """P(word | history) / P(word), and the history moves past the word.

        A share `unigram` of the probability ignores context, as text unlike the corpus does.
        """
        mass: cython.double = 0
        backoff: cython.double = 1
        pair: cython.int = self.bigram(history.word, word)
        known: cython.bint = 0 <= word < self.known
        if history.word != UNKNOWN and (known or word == NOVEL):
            # Class 0 holds the rarest words.
            cell: cython.int = self.following[word] if known else 0
            if history.word != NOVEL:
                cell |= self.leading[history.word] << 8
                backoff = self.probability[self.word_backoffs[history.word]]
            backoff *= self.by_class[self.class_lifts[cell]]
        if pair >= 0:
            mass = self.probability[self.bigrams[pair] & 0xFF]
        if history.bigram >= 0 and (known or word == NOVEL):
            share: cython.double = self.probability[self.bigram_backoffs[history.bigram]]
            mass, backoff = mass * share, backoff * share
            if pair >= 0:
                row: Range = clamped(self.trigram_starts, history.bigram, self.trigram_count)
                triple: cython.int = place(self.trigrams, row, word)
                if triple >= 0:
                    mass += self.probability[self.trigrams[triple] & 0xFF]
        history.word = word if known or word == NOVEL else UNKNOWN
        history.bigram = pair
        if pair >= 0:
            backoff += mass * expf(self.priors[word])
        return self.unigram + (1 - self.unigram) * backoff

    def lifts(self, words: list) -> list:
        """Each word's lift after those before it."""
        history: History = History(UNKNOWN, -1)
        return [self.lift(cython.address(history), word) for word in words]
