"""The hypothesis that a word's letters are right, and the space beside it is in the wrong place.

Correcting such a word alone makes things worse: "wan tto" must not become "wan to".
"""

import cython
from cython.cimports.libc.math import exp, log
from cython.cimports.libc.string import memcpy
from cython.cimports.likelier.spelling.kernel.common import (
    IMPOSSIBLE,
    MAX_LENGTH,
    NOVEL,
    UNKNOWN,
    Symbol,
)
from cython.cimports.likelier.spelling.kernel.finder import Finder
from cython.cimports.likelier.spelling.kernel.ngrams import History
from cython.cimports.likelier.spelling.kernel.paths import Token


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def phrase_cost(finder: Finder, first: cython.int, second: cython.int) -> cython.double:
    """The prior cost of a known word, and of a second if there is one."""
    cost: cython.double = finder.weights.prior * finder.lexicon.priors[first]
    if second == UNKNOWN:
        return cost
    history: History = History(first, -1)
    lift: cython.double = finder.ngrams.lift(cython.address(history), second)
    return cost + finder.weights.prior * (finder.lexicon.priors[second] - log(lift))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def respaced_cost(finder: Finder, pair: cython.pointer[cython.const[Token]]) -> cython.double:
    """The cost of two tokens as one word, or as a familiar pair with the space one letter off."""
    letters = cython.declare(Symbol[MAX_LENGTH])
    space: cython.int = pair[0].typed.length
    length: cython.int = space + pair[1].typed.length
    best: cython.double = IMPOSSIBLE
    if not 0 < space < length <= MAX_LENGTH or pair[1].start != pair[0].end + 1 or pair[1].bound:
        return best
    memcpy(letters, pair[0].typed.letters, space * cython.sizeof(Symbol))
    memcpy(letters + space, pair[1].typed.letters, (length - space) * cython.sizeof(Symbol))
    first: cython.int = finder.lexicon.find(letters, length)
    if 0 < first < finder.lexicon.known:
        best = phrase_cost(finder, first, UNKNOWN)
    cut: cython.int
    for cut in range(space - 1, min(space + 2, length), 2):
        first = finder.lexicon.find(letters, cut)
        second: cython.int = finder.lexicon.find(letters + cut, length - cut)
        if finder.ngrams.bigram(first, second) >= 0:
            best = min(best, phrase_cost(finder, first, second))
    return best + finder.weights.misplaced


def respacing_odds(
    finder: Finder, tokens: cython.pointer[cython.const[Token]], i: cython.int, count: cython.int
) -> cython.double:
    """The odds of a misplaced space beside token i, against its likeliest correction."""
    best: cython.int = 1
    c: cython.int
    for c in range(2, tokens[i].count):
        best = c if tokens[i].posteriors[c] > tokens[i].posteriors[best] else best
    meant: cython.int = tokens[i].readings[best].word
    odds: cython.double = 0
    for c in range(i - 1, min(i + 2, count) if meant < finder.lexicon.known else 0, 2):
        respaced: cython.double = respaced_cost(finder, tokens + min(c, i))
        if respaced >= IMPOSSIBLE:
            continue
        other: cython.int = tokens[c].word
        cost: cython.double = tokens[i].readings[best].channel - finder.weights.typo
        if other == NOVEL:
            cost += phrase_cost(finder, meant, UNKNOWN)
            cost += finder.novelty.cost(
                cython.address(tokens[c].typed), tokens[c].entry, IMPOSSIBLE
            )
        else:
            cost += phrase_cost(finder, other if c < i else meant, meant if c < i else other)
        odds += exp(min(cost - respaced, 50))
    return odds
