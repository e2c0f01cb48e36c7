# cython: boundscheck=False, wraparound=False
"""The loops over a text's comments, lines and paragraphs, which leave few of them to Python."""

import cython
from cython.cimports.cpython.mem import PyMem_Free
from cython.cimports.cpython.unicode import (
    PyUnicode_AsUCS4Copy,
    PyUnicode_DATA,
    PyUnicode_FindChar,
    PyUnicode_FromKindAndData,
    PyUnicode_KIND,
    PyUnicode_New,
)
from cython.cimports.libc.string import memset
from cython.cimports.likelier.prose.kernel.characters import Char, Index, Prefiltered
from cython.cimports.likelier.prose.kernel.lines import BLANK

Chars = cython.typedef(cython.pointer[cython.Py_UCS4])  # which end in a zero

BRACKETS = cython.declare(cython.schar[128], [(c in b"([{") - (c in b")]}") for c in range(128)])
_new = tuple.__new__  # twice as quick as a named tuple's constructor
WIDEST_INDENT = cython.declare(cython.Py_ssize_t, 200)


def scanned(scanner, text: str, at: Index, openers: str, search, rules: dict, span_type) -> list:
    """The loop of a `Scanner`. With `openers`, its pattern is tried only from one of those on."""
    opens = cython.declare(cython.uchar[256])  # by a character's low byte
    memset(opens, not openers, 256)
    c: Char
    for c in openers:
        opens[cython.cast(cython.uchar, c)] = True
    opens[0] = True  # as after the last character
    width: Index = PyUnicode_KIND(text)
    lows = cython.cast(cython.p_uchar, PyUnicode_DATA(text))
    spans: list = []
    while 0 <= at <= len(text):
        while not opens[lows[at * width]]:
            at += 1
        if (token := search(text, at)) is None:
            break
        rule: tuple = rules[token.lastgroup]
        (start, end), kind = token.span(), rule[0]
        if len(rule) > 2 and not (end := rule[2](scanner, token, 0)):
            end, kind = len(text), "other"
        spans.append(_new(span_type, (start, end, kind)))
        at = end
    return spans


def bracket_balance(text: str, spans: list, first: Index, last: Index) -> Index:
    """Opening brackets less closing ones, in the code before each span from `first` to `last`."""
    balance: Index = 0
    at: Index
    for first in range(first, min(last + 1, len(spans))):  # noqa: B020
        start: Index = cython.cast(tuple, spans[first - 1])[1] if first else 0
        end: Index = min(cython.cast(tuple, spans[first])[0], len(text))
        for at in range(start, end):
            balance += BRACKETS[min(cython.cast(cython.uint, text[at]), 127)]
    return balance


def prose_blocks(text: str, spans) -> list:
    """The spans that may hold prose and have a word. Comments on successive lines are one."""
    blocks: list = []
    first: Index = 0
    last: Index = 0
    start: Index
    end: Index
    held = None
    for span in spans:
        start, end, kind = cython.cast(tuple, span)
        if kind == held == "comment":
            at: Index = last + (last < start and text[last] == "\n")
            while at < start and text[at] in " \t":
                at += 1
            if at == start:
                last = end
                continue
        if kind != "string" and kind != "other":
            if has_word(text, first, last):
                blocks.append((first, last, held))
            first, last, held = start, end, kind
            if start == 0 and text.startswith("#!"):
                first = min(len(text.partition("\n")[0]), end)
    if has_word(text, first, last):
        blocks.append((first, last, held))
    return blocks


@cython.cfunc
def has_word(text: str, start: Index, end: Index) -> cython.bint:
    letters: cython.int = 0
    at: Index
    for at in range(start, min(end, len(text))):
        c: Char = text[at]
        letters = letters + 1 if c.isalnum() and not c.isdecimal() else 0
        if letters == 2:
            return True
    return False


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def starts(text: Chars, literal: cython.p_const_char) -> Index:
    """The length of the literal, if the text starts with it."""
    at: Index = 0
    while literal[at]:
        if text[at] != cython.cast(Char, literal[at]):
            return 0
        at += 1
    return at


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def past(text: Chars, at: Index, c: Char) -> Index:
    while text[at] == c:
        at += 1
    return at


@cython.cfunc
@cython.exceptval(check=False)
def opener(text: Chars, rest: Index) -> Index:
    """The length of the marker with which a line of a comment starts, in any language."""
    c: Char = text[0]
    n: Index = past(text, 0, c) if c in "#*-;%!" else 0
    if c == "#":
        return n + (text[n] in ":!'|=")
    if c == "*":
        return n * (n == rest or text[n].isspace())
    if c == "-":
        return starts(text, "--[[") or n * (n > 1)
    if n:
        return n
    if starts(text, "//"):
        n = 2 + (text[2] in "/!")
        return n + (text[n] == "<")
    if c in "/(" and text[1] == "*":
        n = past(text, 1, "*")
        return n + (c == "/" and text[n] == "!")
    if c in "'\"":
        return text[1] == " "
    is_rem: cython.bint = c in "rR" and text[1] in "eE" and text[2] in "mM"
    if n := 3 * is_rem or starts(text, "=begin") or starts(text, "=end"):
        return 0 if text[n].isalnum() or text[n] == "_" else n
    return starts(text, "<!--") or starts(text, "<#") or starts(text, "{-")


@cython.cfunc
@cython.exceptval(check=False)
def closer(text: Chars, rest: Index) -> Index:
    """The length of a marker that closes a comment here. Only Julia's may stand within a line."""
    n: Index = starts(text, "*/") or starts(text, "*)") or starts(text, "#>")
    end: Index = (n := n or starts(text, "-->") or starts(text, "-}"))
    while n and text[end] in " \t":
        end += 1
    return n if n and (end == rest or text[end] == "\n") else starts(text, "=#")


def indented(text: str, start: Index, end: Index, bare: cython.bint = False) -> str:
    """A span, after blank space as wide as what stands before it on its line.

    With `bare` it is a comment, and its markers are blank too.
    """
    if not 0 <= start <= min(end, len(text)):
        raise ValueError("The span is outside the text.")
    line: Index = start
    while line > max(start - WIDEST_INDENT, 0) and text[line - 1] != "\n":
        line -= 1
    whole: str = text[line:end]
    length: Index = len(whole)
    copy: Chars = PyUnicode_AsUCS4Copy(whole)
    at: Index
    for at in range(start - line):
        copy[at] = "\t" if copy[at] == "\t" else " "
    at = start - line
    blanks: Index = 0  # what is left of a marker
    is_first: cython.bint = True
    while bare and at < length:
        c: Char = copy[at]
        if not (blanks or c == " " or c == "\t"):
            blanks = opener(copy + at, length - at) if is_first else 0
            if not blanks and c in "*#-=":
                blanks = closer(copy + at, length - at)
            is_first = c == "\n"
        if blanks:
            copy[at], blanks = " ", blanks - 1
        at += 1
    try:
        return PyUnicode_FromKindAndData(4, copy, length)
    finally:
        PyMem_Free(copy)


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
