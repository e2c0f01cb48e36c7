"""Counts what a passage shows of how it was written."""

import cython
from cython.cimports.libc.math import log
from cython.cimports.libc.stdint import uint32_t
from cython.cimports.libc.string import memset
from cython.cimports.likelier.spelling.kernel.common import (
    AMERICAN,
    APOSTROPHE,
    BLANK,
    BRITISH,
    CURLY_QUOTE,
    FIFTIETHS,
    LINE_FEED,
    LISTED,
    LOWER,
    NAME,
    NOVEL,
    OPENING_QUOTE,
    PROPER,
    QUOTE,
    TERM,
    Py_UNICODE_ISALNUM,
    Py_UNICODE_ISUPPER,
    Tallies,
    Text,
    character,
    is_apostrophe,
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


def mark_quotes(
    text: cython.pointer[cython.const[Text]],
    tokens: cython.pointer[Token],
    count: cython.int,
    start: cython.Py_ssize_t,
    quoted: cython.bint,
) -> cython.bint:
    """Mark the words in quotation marks, given the state at `start`. Returns that at the last."""
    quoted &= character(text, start - 1) != LINE_FEED
    i: cython.int
    at: cython.Py_ssize_t
    for i in range(1, count):
        if not tokens[i].typed.length:
            continue
        for at in range(start, tokens[i].start):
            c: uint32_t = character(text, at)
            if c == BLANK:
                continue
            before: uint32_t = character(text, at - 1)
            after: uint32_t = character(text, at + 1)
            if c == QUOTE or CURLY_QUOTE - 1 <= c <= CURLY_QUOTE:
                quoted = after > BLANK and (before <= BLANK or Py_UNICODE_ISALNUM(after))
            elif c in (APOSTROPHE, OPENING_QUOTE) and before <= BLANK:
                quoted |= Py_UNICODE_ISUPPER(after) != 0
            elif is_apostrophe(c) and before in (ord(","), ord("."), ord("!"), ord("?")):
                quoted = False
        tokens[i].quoted, start = quoted, tokens[i].end
    return quoted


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
        seen.quoted += token.quoted
        if token.word == NOVEL:
            seen.suspects += token.posteriors[0] < 0.5
            seen.quoted_suspects += token.quoted and token.posteriors[0] < 0.5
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
