"""Counts of edits: insertions, deletions, substitutions and swaps of neighbours."""

import cython
from cython.cimports.libc.stdint import uint64_t
from cython.cimports.libc.string import memset
from cython.cimports.likelier.spelling.kernel.common import Grid, Letters
from cython.cimports.likelier.spelling.kernel.distance import Pattern
from cython.cimports.likelier.spelling.kernel.lexicon import Spelling


def mark(pattern: cython.pointer[Pattern], letters: Letters, length: cython.int) -> cython.void:
    memset(pattern.places, 0, cython.sizeof(pattern.places))
    pattern.length = length
    i: cython.int
    for i in range(length):
        pattern.places[letters[i] & 63] |= cython.cast(uint64_t, 1) << i


def alignment_distance(
    pattern: cython.pointer[cython.const[Pattern]], word: Spelling
) -> cython.int:
    """The optimal string alignment distance, by Hyyrö's bit-parallel method (2003).

    In an alphabet of over 64 letters some share a column, which can only lower the result.
    """
    rises: uint64_t = ~cython.cast(uint64_t, 0)
    falls: uint64_t = 0
    diagonal: uint64_t = 0
    before: uint64_t = 0
    last: cython.int = pattern.length - 1
    distance: cython.int = pattern.length
    i: cython.int
    for i in range(word.length):
        same: uint64_t = pattern.places[word.letters[i] & 63]
        swaps: uint64_t = ((~diagonal & same) << 1) & before
        diagonal = (((same & rises) + rises) ^ rises) | same | falls | swaps
        up: uint64_t = falls | ~(diagonal | rises)
        down: uint64_t = diagonal & rises
        distance += cython.cast(cython.int, (up >> last) & 1)
        distance -= cython.cast(cython.int, (down >> last) & 1)
        up = (up << 1) | 1
        rises = (down << 1) | ~(diagonal | up)
        falls = up & diagonal
        before = same
    return distance


def damerau_distance(a: Spelling, b: Spelling) -> cython.int:
    """The fewest edits applied one after another (Lowrance and Wagner, 1975), if two or fewer.

    Unlike the alignment distance, it lets a swap have one letter inserted or deleted inside it.
    """
    d = cython.declare(Grid)
    x: Letters = a.letters
    y: Letters = b.letters
    i: cython.int
    j: cython.int
    for i in range(a.length + 1):
        for j in range(b.length + 1):
            if i == 0 or j == 0:
                d[i][j] = i + j
                continue
            best: cython.int = min(d[i - 1][j], d[i][j - 1]) + 1
            best = min(best, d[i - 1][j - 1] + (x[i - 1] != y[j - 1]))
            if i > 1 and j > 1 and x[i - 1] == y[j - 2] and x[i - 2] == y[j - 1]:
                best = min(best, d[i - 2][j - 2] + 1)
            if i > 2 and j > 1 and x[i - 1] == y[j - 2] and x[i - 3] == y[j - 1]:
                best = min(best, d[i - 3][j - 2] + 2)
            if i > 1 and j > 2 and x[i - 1] == y[j - 3] and x[i - 2] == y[j - 1]:
                best = min(best, d[i - 2][j - 3] + 2)
            d[i][j] = best
    return d[a.length][b.length]


def shared_start(a: str, b: str) -> cython.Py_ssize_t:
    """The number of letters with which two words start alike."""
    at: cython.Py_ssize_t = 0
    while at < min(len(a), len(b)) and a[at] == b[at]:
        at += 1
    return at


def is_one_slip(typed: str, meant: str) -> cython.bint:
    """Whether two words are at most one edit apart."""
    at: cython.Py_ssize_t = shared_start(typed, meant)
    a: cython.Py_ssize_t = len(typed)
    b: cython.Py_ssize_t = len(meant)
    while min(a, b) > at and typed[a - 1] == meant[b - 1]:
        a, b = a - 1, b - 1
    if a == b == at + 2:
        return typed[at] == meant[at + 1] and typed[at + 1] == meant[at]
    return max(a, b) <= at + 1
