"""Each reading's posterior given the whole sentence, by the forward-backward algorithm.

A path's weight is the product of its readings' own weights and their lifts in context. Two tokens
in a row that have one reading each cut a trigram lattice, so only short stretches are visited.
"""

import cython
from cython.cimports.libc.math import exp, pow
from cython.cimports.likelier.spelling.kernel.common import UNKNOWN
from cython.cimports.likelier.spelling.kernel.ngrams import History, Ngrams
from cython.cimports.likelier.spelling.kernel.paths import Backward, Step, Token


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def width(tokens: cython.pointer[Token], i: cython.int) -> cython.int:
    return tokens[i].count if i >= 0 else 1


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def step_forward(
    ngrams: Ngrams,
    context: cython.double,
    tokens: cython.pointer[Token],
    i: cython.int,
    steps: cython.pointer[Step],
) -> cython.void:
    """Fill steps[i + 1] from steps[i]. Readings a, b and c belong to tokens i - 2, i - 1 and i."""
    token = tokens + i
    last, step = steps + i, steps + (i + 1)
    a: cython.int
    b: cython.int
    c: cython.int
    least: cython.double = token.readings[0].cost
    for c in range(token.count):
        least = min(least, token.readings[c].cost)
    total: cython.double = 0
    at: cython.int = 0
    for c in range(token.count):
        reading = token.readings + c
        # The floor keeps every sum positive, even with a damaged model.
        weight: cython.double = max(1e-30, exp(least - reading.cost))
        for b in range(width(tokens, i - 1)):
            step.forward[b][c] = 0
            for a in range(width(tokens, i - 2)):
                history: History = last.histories[a][b]
                lift = ngrams.lift(cython.address(history), reading.word if c else token.word)
                if reading.second:  # its lift is in the reading's cost
                    ngrams.lift(cython.address(history), reading.second)
                step.histories[b][c] = history
                step.factors[at] = weight * pow(lift, context)
                step.forward[b][c] += last.forward[a][b] * step.factors[at]
                at += 1
            total += step.forward[b][c]
    for c in range(token.count):
        for b in range(width(tokens, i - 1)):
            step.forward[b][c] /= total


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def walk_back(
    tokens: cython.pointer[Token], first: cython.int, end: cython.int, steps: cython.pointer[Step]
) -> cython.void:
    backward = cython.declare(Backward)
    a: cython.int
    b: cython.int
    c: cython.int
    i: cython.int
    for i in range(end - 1, first - 1, -1):
        token, step = tokens + i, steps + (i + 1)
        here: cython.int = i & 1
        total: cython.double = 0
        at: cython.int = 0
        for b in range(width(tokens, i - 1)):
            for a in range(width(tokens, i - 2)):
                backward[1 - here][a][b] = 0
        for c in range(token.count):
            token.posteriors[c] = 0
            for b in range(width(tokens, i - 1)):
                if i == end - 1:
                    backward[here][b][c] = 1
                token.posteriors[c] += step.forward[b][c] * backward[here][b][c]
            total += token.posteriors[c]
        for c in range(token.count):
            token.posteriors[c] /= total
            for b in range(width(tokens, i - 1)):
                for a in range(width(tokens, i - 2)):
                    backward[1 - here][a][b] += step.factors[at] * backward[here][b][c] / total
                    at += 1


def marginalise(
    ngrams: Ngrams,
    context: cython.double,
    tokens: cython.pointer[Token],
    count: cython.int,
    steps: cython.pointer[Step],
) -> cython.void:
    """Set the posteriors of every token that has a choice. `steps` has room for count + 1."""
    i: cython.int = 0
    j: cython.int
    while i < count:
        if tokens[i].count == 1:
            i += 1
            continue
        first: cython.int = i
        history: History = History(UNKNOWN, -1)
        for j in range(max(first - 2, 0), first):
            ngrams.lift(cython.address(history), tokens[j].word)
        steps[first].forward[0][0] = 1
        steps[first].histories[0][0] = history
        while i < count and tokens[i].count + width(tokens, i - 1) + width(tokens, i - 2) > 3:
            step_forward(ngrams, context, tokens, i, steps)
            i += 1
        walk_back(tokens, first, i, steps)
