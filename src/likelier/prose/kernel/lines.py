# cython: boundscheck=False, wraparound=False
"""The loops over a text's lines and paragraphs, which leave few of them to Python."""

import cython
from cython.cimports.cpython.unicode import (
    PyUnicode_DATA,
    PyUnicode_FindChar,
    PyUnicode_New,
)
from cython.cimports.libc.string import memset
from cython.cimports.likelier.prose.kernel.characters import Char, Index, Prefiltered
from cython.cimports.likelier.prose.kernel.lines import BLANK


def indent_of(text: str, start: Index, end: Index) -> Index:
    """The width of a line's indent, with a tab stop every 8 columns, or BLANK."""
    width: Index = 0
    at: Index
    for at in range(start, end):
        c: Char = text[at]
        if c != " " and not c.isspace():
            return width
        width += 8 - width % 8 if c == "\t" else 1
    return BLANK


def unplain_rows(text: str, signs: Prefiltered, keywords: frozenset) -> list:
    """The numbers of the lines that may be more than a piece of a paragraph.

    Such a line has a sign, or starts with anything but a word that is no keyword and is not called,
    or stands above a deeper line, or is set off deeper than the paragraph before it.
    """
    rows: list = []
    row: Index = 0
    start: Index = 0
    above: Index = BLANK  # the indents of the last two lines
    two_above: Index = BLANK
    is_listed: cython.bint = False  # the last line
    while start <= len(text):
        end: Index = line_end(text, start)
        depth: Index = indent_of(text, start, end)
        if not is_listed and BLANK < above < depth:
            rows.append(row - 1)
        if is_listed := depth != BLANK:
            last: Index = end
            while text[start] == " " or text[start].isspace():
                start += 1
            while text[last - 1].isspace():
                last -= 1
            is_listed = (
                above == BLANK < two_above < depth
                or not starts_plainly(text, start, last, keywords)
                or signs.has_literal(text, start, last)
            )
        if is_listed:
            rows.append(row)
        row, start, above, two_above = row + 1, end + 1, depth, above
    return rows


@cython.cfunc
def line_end(text: str, start: Index) -> Index:
    end: Index = PyUnicode_FindChar(text, "\n", start, len(text), 1)
    return len(text) if end < 0 else end


@cython.cfunc
def starts_plainly(text: str, start: Index, end: Index, keywords: frozenset) -> cython.bint:
    at: Index = start
    while at < end and ("a" <= text[at] <= "z" or "A" <= text[at] <= "Z"):
        at += 1
    if at == start or text[start:at] in keywords or (at < end and text[at] in ".)"):  # as in a list
        return False
    while at < end and text[at] not in " ([`":
        at += 1
    return at == end or (text[at] == " " and text[at + 1] != "[")


def by_paragraph(text: str, mask_of) -> str:
    """The masks of a text's paragraphs, with gaps for the blank lines between them."""
    pieces: list = []
    length: Index = len(text)
    start: Index = 0
    at: Index = 0
    while True:
        end: Index = line_end(text, at)
        resumed: Index = length
        if end < length:
            at = resumed = end + 1
            while at < length and text[at].isspace():
                at += 1
                resumed = at if text[at - 1] == "\n" else resumed
            if resumed == end + 1:
                continue
        piece: str = text[start:end]
        pieces.append(gap(end - start) if piece.isspace() else mask_of(piece))
        if end == length:
            return "".join(pieces)
        pieces.append(gap(resumed - end))
        start = resumed


def joined(length: Index, parts) -> tuple:
    """The mask and the guards of `masks.assemble`."""
    pieces: list = []
    guards: list = []
    done: Index = 0
    start: Index
    mask: str
    for start, part in parts:
        mask, own = cython.cast(tuple, part)
        pieces.append(gap(start - done))
        pieces.append(mask)
        for guard in own:
            guards.append(guard.moved(start))
        done = start + len(mask)
    pieces.append(gap(length - done))
    return "".join(pieces), tuple(guards)


def gap(length: Index) -> str:
    """Blank space that no sentence crosses."""
    if length <= 0:
        return ""
    blanks: str = PyUnicode_New(length, ord(" "))
    cython.cast(cython.p_char, memset(PyUnicode_DATA(blanks), ord(" "), length))[0] = ord("\n")
    return blanks
