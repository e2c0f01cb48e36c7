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
    prefetch,
)
from cython.cimports.likelier.spelling.kernel.lexicon import Lexicon
from cython.cimports.likelier.spelling.kernel.ngrams import (
    CHAINED,
    Bisection,
    Entries,
    Going,
    History,
    Lookup,
)

CLASSES = 256  # a class is one byte
GREATEST_LIFT = 1000  # a lift between classes is stored as its share of this
CLASS_LIFT = cython.declare(cython.double, GREATEST_LIFT)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def bisection(row: Range, word: uint32_t) -> Bisection:
    """Numbers are distinct, so word w is in the first w + 1 entries of a row."""
    return Bisection(row.start, min(row.end - row.start, word + 1), word)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def halve(entries: Entries, search: cython.pointer[Bisection]) -> cython.void:
    half: uint32_t = search.size >> 1
    beyond: uint32_t = entries[search.at + half] >> 8 <= search.word
    search.at += half * beyond  # a branch would be mispredicted half the time
    search.size -= half


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def index_in_row(entries: Entries, search: Bisection) -> cython.int:
    """Where a row holds the word, or -1."""
    while search.size > 1:
        halve(entries, cython.address(search))
    found: cython.bint = search.size and entries[search.at] >> 8 == search.word
    return cython.cast(cython.int, search.at) if found else -1


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def narrow(entries: Entries, lookups: cython.pointer[Lookup], count: cython.int) -> cython.void:
    """Take a step of every search in turn, so that their waits for memory overlap."""
    going = cython.declare(Going)
    i: cython.int
    for i in range(count):
        going[i] = cython.address(lookups[i].search)
    left: cython.int
    while count:
        left = 0
        for i in range(count):
            search = going[left] = going[i]
            prefetch(entries + search.at + (search.size >> 1))
            left += search.size > 1
        count = left
        for i in range(count):
            halve(entries, going[i])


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

    def bigram(self, first: cython.int, second: cython.int) -> cython.int:
        if not (0 <= first < self.known and 0 <= second < self.known):
            return -1
        row: Range = clamped(self.bigram_starts, first, self.bigram_count)
        return index_in_row(self.bigrams, bisection(row, second))

    def are_alike(self, first: cython.int, second: cython.int) -> cython.bint:
        """Whether two words have been seen side by side, or are of one class."""
        if not (0 <= first < self.known and 0 <= second < self.known):
            return False
        if self.leading[first] and self.leading[first] == self.leading[second]:
            return True
        return self.bigram(first, second) >= 0 or self.bigram(second, first) >= 0

    def look_up(self, lookups: cython.pointer[Lookup], count: cython.int) -> cython.void:
        """Find the pairs and triples of many words, which takes far less time than one by one."""
        row: Range
        i: cython.int
        for i in range(count):
            one = lookups + i
            one.search = Bisection(0, 0, 0)
            if 0 <= one.history.word < self.known and 0 <= one.word < self.known:
                row = clamped(self.bigram_starts, one.history.word, self.bigram_count)
                one.search = bisection(row, one.word)
        narrow(self.bigrams, lookups, count)
        for i in range(count):
            one = lookups + i
            one.pair = index_in_row(self.bigrams, one.search)
            if one.history.bigram == CHAINED:
                one.history.bigram = lookups[i - 1].pair
            if one.history.bigram >= 0:
                prefetch(self.bigram_backoffs + one.history.bigram)
                prefetch(self.trigram_starts + one.history.bigram)
        for i in range(count):
            one = lookups + i
            one.search = Bisection(0, 0, 0)
            if one.pair >= 0 and one.history.bigram >= 0:
                row = clamped(self.trigram_starts, one.history.bigram, self.trigram_count)
                one.search = bisection(row, one.word)
        narrow(self.trigrams, lookups, count)
        for i in range(count):
            lookups[i].triple = index_in_row(self.trigrams, lookups[i].search)

    def lift_of(self, lookup: cython.pointer[cython.const[Lookup]]) -> cython.double:
        """P(word | history) / P(word).

        A share `unigram` of the probability ignores context, as text unlike the corpus does.
        """
        history, word = lookup.history, lookup.word
        mass: cython.double = 0
        backoff: cython.double = 1
        known: cython.bint = 0 <= word < self.known
        if history.word != UNKNOWN and (known or word == NOVEL):
            # Class 0 holds the rarest words.
            cell: cython.int = self.following[word] if known else 0
            if history.word != NOVEL:
                cell |= self.leading[history.word] << 8
                backoff = self.probability[self.word_backoffs[history.word]]
            backoff *= CLASS_LIFT * self.probability[self.class_lifts[cell]]
        if lookup.pair >= 0:
            mass = self.probability[self.bigrams[lookup.pair] & 0xFF]
        if history.bigram >= 0 and (known or word == NOVEL):
            share: cython.double = self.probability[self.bigram_backoffs[history.bigram]]
            mass, backoff = mass * share, backoff * share
            if lookup.triple >= 0:
                mass += self.probability[self.trigrams[lookup.triple] & 0xFF]
        if lookup.pair >= 0:
            backoff += mass * expf(self.priors[word])
        return self.unigram + (1 - self.unigram) * backoff

    def seen_as(self, word: cython.int) -> cython.int:
        """What a word is in a history."""
        return word if 0 <= word < self.known or word == NOVEL else UNKNOWN

    def lift(self, history: cython.pointer[History], word: cython.int) -> cython.double:
        """One word's lift, and the history moves past it."""
        one = cython.declare(Lookup)
        one.history, one.word = history[0], word
        one.pair, one.triple = self.bigram(history.word, word), -1
        if one.pair >= 0 and history.bigram >= 0:
            row: Range = clamped(self.trigram_starts, history.bigram, self.trigram_count)
            one.triple = index_in_row(self.trigrams, bisection(row, word))
        history[0] = History(self.seen_as(word), one.pair)
        return self.lift_of(cython.address(one))

    def lifts(self, words: list) -> list:
        """Each word's lift after those before it."""
        history: History = History(UNKNOWN, -1)
        return [self.lift(cython.address(history), word) for word in words]
