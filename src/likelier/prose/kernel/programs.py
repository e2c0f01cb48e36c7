# cython: boundscheck=False, wraparound=False
"""The loops over a program's comments and strings, and the markers of its comments."""

import cython
from cython.cimports.cpython.mem import PyMem_Free
from cython.cimports.cpython.unicode import (
    PyUnicode_AsUCS4Copy,
    PyUnicode_DATA,
    PyUnicode_FromKindAndData,
    PyUnicode_KIND,
)
from cython.cimports.libc.string import memset
from cython.cimports.likelier.prose.kernel.characters import Char, Index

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
