"""Reads a stretch of a line as characters without spaces, each with the gap that came before it."""

import cython
from cython.cimports.likelier.spelling.kernel.common import (
    APOSTROPHE,
    ASCII,
    BLANK,
    COMMA,
    LINE_FEED,
    Text,
    character,
)
from cython.cimports.likelier.spelling.kernel.gaps import (
    ACCENT,
    BIG,
    DIGIT,
    FROZEN,
    HASH,
    SMALL,
    STRETCH,
    TAB,
    Cell,
    Stretch,
    is_letter,
)
from cython.cimports.likelier.spelling.kernel.lexicon import Alphabet, Typed


def read_stretch(
    alphabet: Alphabet,
    text: cython.pointer[cython.const[Text]],
    kinds: cython.pointer[cython.const[Text]],
    start: cython.Py_ssize_t,
    stretch: cython.pointer[Stretch],
) -> cython.void:
    """Read to the end of the line or to a hashtag, or as far as there is room."""
    typed = cython.declare(Typed)
    outside: cython.int = alphabet.symbol(0)
    count: cython.int = 0
    blanks: cython.int = 0
    frozen: cython.bint = True  # the last character holds the gap after it
    last: cython.int = LINE_FEED
    smalls: cython.int = 0
    bigs: cython.int = 0
    stretch.spaced = False
    at: cython.Py_ssize_t = start
    while (
        at < start + STRETCH and count < STRETCH and character(kinds, at) not in (LINE_FEED, HASH)
    ):
        kind: cython.int = character(kinds, at) % ASCII
        at += 1
        if kind in (BLANK, TAB):
            blanks += 1 if kind == BLANK else 2  # any more than one space is layout
            continue
        typed.length, typed.letters[0] = 1, 0
        if is_letter(kind) or kind in (ACCENT, APOSTROPHE):
            alphabet.read(text, at - 1, at, cython.address(typed))
        strange: cython.bint = typed.letters[0] == outside and kind != APOSTROPHE
        if kind == ACCENT and strange:
            frozen |= blanks > 0
            continue
        fixed: cython.bint = frozen or blanks > 1 or strange or kind in (ACCENT, FROZEN)
        opening: cython.bint = not (is_letter(last) or last in (COMMA, DIGIT))
        last = SMALL if kind == ACCENT else kind
        # One strange letter may be in a name, but two are of another script and in no word.
        if strange and is_letter(kind) and count and stretch.letters[count - 1] == outside:
            last = stretch.cells[count - 1].kind = FROZEN
        i: cython.int
        for i in range(typed.length):
            stretch.cells[count] = Cell(at - 1, last, blanks and not i, fixed or i, opening)
            stretch.letters[count] = typed.letters[i]
            count += 1
        stretch.spaced |= blanks > 0 and count > typed.length
        smalls, bigs = smalls + (kind == SMALL), bigs + (kind == BIG)
        blanks, frozen = 0, strange or kind == FROZEN
    for i in range(0 if smalls else count):  # in a line of capitals they say nothing
        stretch.cells[i].kind = SMALL if stretch.cells[i].kind == BIG else stretch.cells[i].kind
    stretch.cells[count] = Cell(at, LINE_FEED, False, False, False)
    stretch.count, stretch.end, stretch.cased = count, at, smalls and bigs
    stretch.whole = character(kinds, at) in (LINE_FEED, HASH)
