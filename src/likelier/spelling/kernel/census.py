"""Counts what a passage shows of how it was written."""

import cython
from cython.cimports.libc.math import log
from cython.cimports.libc.string import memset
from cython.cimports.likelier.spelling.kernel.census import Tallies
from cython.cimports.likelier.spelling.kernel.common import (
    AMERICAN,
    BRITISH,
    FIFTIETHS,
    LISTED,
    LOWER,
    NAME,
    NOVEL,
    PROPER,
    TERM,
)
from cython.cimports.likelier.spelling.kernel.lexicon import Lexicon
from cython.cimports.likelier.spelling.kernel.paths import Token

# One stock phrase must not speak for a passage. The bounds also keep a window's product finite.
LEAST_LIFT = cython.declare(cython.double, 0.01)
MOST_LIFT = cython.declare(cython.double, 100)
USUAL_LIFT = cython.declare(cython.double, 2.718)
# Posteriors of the word as typed. A known word starts far ahead, so less shows as much.
BEYOND_DOUBT = cython.declare(cython.double, 0.002)
MISTAKEN = cython.declare(cython.double, 0.05)


def is_plain_typo(lexicon: Lexicon, token: cython.pointer[cython.const[Token]]) -> cython.bint:
    """Whether a word is a typo whatever the text's rates are."""
    traits: cython.int = lexicon.traits_of(token.entry)
    if token.word != NOVEL:
        # Another dialect's spelling takes no slip.
        return token.posteriors[0] < MISTAKEN and token.readings[1].channel > 0
    if traits & (TERM | NAME) or token.count == 1:
        return False
    return token.posteriors[0] < (0.5 if traits & LISTED else BEYOND_DOUBT)


def take_census(
    lexicon: Lexicon, tokens: cython.pointer[cython.const[Token]], count: cython.int
) -> Tallies:
    seen = cython.declare(Tallies)
    memset(cython.address(seen), 0, cython.sizeof(Tallies))
    lifts: cython.double = 1
    i: cython.int
    for i in range(1, count):
        token = cython.address(tokens[i])
        seen.codes += token.opaque
        if not token.typed.length:
            continue
        lower: cython.bint = token.typed.case == LOWER
        seen.words += 1
        seen.capitals += not lower
        seen.lapses += lower and i == 1
        typo: cython.bint = is_plain_typo(lexicon, token)
        seen.typos += typo
        if token.word == NOVEL:
            seen.unknown += lower and not typo
        elif token.word > 0:
            seen.known += 1
            seen.informality += lexicon.informality[token.word]
            seen.rarity += lexicon.priors[token.word]
            seen.lapses += lower and lexicon.capitals[token.word] == PROPER
            seen.american += lexicon.traits[token.word] & AMERICAN != 0
            seen.british += lexicon.traits[token.word] & BRITISH != 0
            # A doubtful word says nothing of how well the rest reads.
            if min(token.posteriors[0], tokens[i - 1].posteriors[0]) < 0.5:
                lifts *= USUAL_LIFT
                continue
            lifts *= max(LEAST_LIFT, min(token.lift, MOST_LIFT))
    seen.fluency = log(lifts)
    seen.informality /= FIFTIETHS
    return seen


def add(total: cython.pointer[Tallies], part: cython.pointer[cython.const[Tallies]]) -> cython.void:
    i: cython.size_t
    for i in range(cython.sizeof(Tallies) // cython.sizeof(cython.double)):
        cython.cast(cython.p_double, total)[i] += cython.cast(cython.p_double, part)[i]
