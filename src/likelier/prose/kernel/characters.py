# cython: boundscheck=False, wraparound=False
"""Searching for patterns by their literals, merging objects, and joining wrapped lines."""

import re

import cython
from cython.cimports.cpython.mem import PyMem_Free
from cython.cimports.cpython.unicode import (
    PyUnicode_AsUCS4Copy,
    PyUnicode_DATA,
    PyUnicode_FromKindAndData,
    PyUnicode_KIND,
)
from cython.cimports.libc.string import memcmp
from cython.cimports.likelier.prose.kernel.characters import STRETCH, Bits, Char, Index

OBJECT = cython.declare(cython.Py_UCS4, "\ufffc")  # as in likelier.prose.masks
SEAM = cython.declare(cython.Py_UCS4, "\ufffb")
STRAY_BLANKS = cython.declare(cython.Py_ssize_t, 2)  # at a line's end; more stand for masked code


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def is_word(c: Char) -> cython.bint:
    r"""As \w in a pattern."""
    if c < "\x80":
        return "a" <= c <= "z" or "A" <= c <= "Z" or "0" <= c <= "9" or c == "_"
    return c.isalnum()


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def is_han(c: Char) -> cython.bint:
    return "\u3400" <= c <= "\u9fff"


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def is_letter(c: Char) -> cython.bint:
    """Chinese has no spaces, so what one of its characters touches is another word."""
    return is_word(c) and not is_han(c)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def is_blank(stretch: cython.p_uchar, width: Index) -> cython.bint:
    """As most of a mask is."""
    if width == 1:
        return not memcmp(stretch, cython.cast(cython.p_char, b"        "), 8)
    return width == 2 and not memcmp(
        stretch, cython.cast(cython.p_char, b" \0 \0 \0 \0 \0 \0 \0 \0"), 16
    )


class Prefiltered:
    """A pattern that is tried only near its literals, and is not compiled until one turns up.

    Each match must start inside one of the `literals`, or with ^ on a line that has one, or before
    one with no space between. In the last case it cannot start in the middle of a word.
    The pattern is read with `re.MULTILINE`.
    """

    def __init__(self, pattern: str, *literals) -> None:
        self.pattern, self.literals = pattern, literals
        self.is_anchored = "^" in pattern.replace("[^", "")  # a false yes only costs time
        i: Index
        low: Index
        for i in range(len(literals)):
            literal: str = literals[i]
            bit: Bits = cython.cast(Bits, 1) << i % 64
            self.firsts[ord(literal[0]) & 255] |= bit
            first: Index = ord(literal[1]) & 255 if len(literal) > 1 else 0
            for low in range(first, first + 1 if len(literal) > 1 else 256):
                self.seconds[low] |= bit
        self.skips_blanks = not self.firsts[ord(" ")] & self.seconds[ord(" ")]

    def find(self, text: str, at: Index, stop: Index, end: cython.pointer[Index]) -> Index:
        """The start of the next literal that ends by `stop`, or -1. Its end is left in `end`."""
        width: Index = PyUnicode_KIND(text)
        # The machine is little-endian, and a zero follows the last character.
        lows = cython.cast(cython.p_uchar, PyUnicode_DATA(text))
        while at < stop:
            low: cython.p_uchar = lows + at * width
            if self.skips_blanks and at + STRETCH < stop and is_blank(low, width):
                at += STRETCH - 1
                continue
            if at + STRETCH < stop and not (
                self.may_start(low, 1) if width == 1 else self.may_start(low, width)
            ):
                at += STRETCH
                continue
            for at in range(at, min(at + STRETCH, stop)):  # noqa: B020
                bits: Bits = self.firsts[lows[at * width]] & self.seconds[lows[(at + 1) * width]]
                if bits and (length := self.length_at(text, at, stop, bits)):
                    end[0] = at + length
                    return at
            at += 1
        return -1

    def length_at(self, text: str, at: Index, stop: Index, bits: Bits) -> Index:
        """The length of a literal that is there, of those that have one of the `bits`, or 0."""
        bit: Index = 0
        while bits:
            while not bits & 255:
                bits, bit = bits >> 8, bit + 8
            i: Index
            for i in range(bit, len(self.literals) if bits & 1 else 0, 64):
                literal: str = cython.cast(str, self.literals[i])
                n: Index = 0
                while n < min(len(literal), stop - at) and text[at + n] == literal[n]:
                    n += 1
                if n == len(literal):
                    return n
            bits, bit = bits >> 1, bit + 1
        return 0

    def may_start(self, lows: cython.p_uchar, width: Index) -> Bits:
        """The literals that may start in a stretch. Most have none, which takes no branch."""
        bits: Bits = 0
        i: Index
        for i in range(0, STRETCH, 2):
            a, b, c = lows[i * width], lows[(i + 1) * width], lows[(i + 2) * width]
            bits |= self.firsts[a] & self.seconds[b] | self.firsts[b] & self.seconds[c]
        return bits

    def has_literal(self, text: str, start: Index, stop: Index) -> cython.bint:
        end: Index = 0
        return self.find(text, start, stop, cython.address(end)) >= 0

    def may_match(self, text: str) -> bool:
        """Whether a text has any of the literals."""
        return self.has_literal(text, 0, len(text))

    def search(self, text: str, start: Index = 0):
        """The first match from `start` on, or None."""
        end: Index = 0
        at: Index = max(start - 1, 0)
        while (at := self.find(text, at, len(text), cython.address(end))) >= 0:
            if self.match is None:
                self.match = re.compile(self.pattern, re.MULTILINE).match
            first: Index = max(at, start)
            while first > start and not text[first - 1].isspace():
                first -= 1
            line: Index = first
            while self.is_anchored and line > start and text[line - 1] != "\n":
                line -= 1
            opens: cython.bint = line < first and (line == 0 or text[line - 1] == "\n")
            if opens and (found := self.match(text, line)) is not None:
                return found
            i: Index
            for i in range(first, end):
                inside: cython.bint = 0 < i < at and is_word(text[i]) and is_word(text[i - 1])
                if not inside and (found := self.match(text, i)) is not None:
                    return found
            start, at = max(start, end), at + 1
        return None

    def sub(self, replace, text: str) -> str:
        """As `re.sub` with a function. No match may be empty."""
        pieces: list = []
        done: Index = 0
        while (found := self.search(text, done)) is not None:
            start: Index = found.start()
            pieces += text[done:start], replace(found)
            done = found.end()
        return "".join(pieces) + text[done:] if pieces else text


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def is_attached(c: Char) -> cython.bint:
    return c != " " and (c == OBJECT or c in "'’" or is_letter(c))


@cython.cfunc
@cython.exceptval(check=False)
def resumes_word(after: cython.pointer[Char]) -> cython.bint:
    """Whether a word goes on after a seam, or a name such as **main**.py does."""
    if after[0] not in "'’./":
        return after[0] == OBJECT or is_letter(after[0])
    after += 1
    while after[0] == SEAM:
        after += 1
    return is_letter(after[0])


@cython.cfunc
@cython.exceptval(check=False)
def is_participle(word: cython.pointer[Char]) -> cython.bint:
    """As in `,`-separated. Any other word after an object and a hyphen may be part of a name."""
    n: Index = 0
    while "a" <= word[n] <= "z":
        n += 1
    if n < 6 or word[n + (word[n] in ",.")] != " ":
        return False
    a, b, c = word[n - 3], word[n - 2], word[n - 1]
    is_long: cython.bint = (a == "i" and b == "n" and c == "g") or (
        a == "b" and b == "l" and c == "e"
    )
    return 7 <= n <= 33 if is_long else n <= 32 and b == "e" and c == "d"


def merge_objects(mask: str) -> str:
    """Make one object of each run of them, with the letters that touch it, as in `join`ed.

    A word that a seam splits is an object too. Any other seam is a space.
    """
    if mask.isascii():
        return mask
    length: Index = len(mask)
    text = PyUnicode_AsUCS4Copy(mask)  # it ends in a zero
    at: Index = 0
    start: Index
    i: Index
    while at < length:
        start, at = at, at + 1
        if text[start] == SEAM:
            while text[at] == SEAM:
                at += 1
            inner: cython.bint = start and is_attached(text[start - 1]) and resumes_word(text + at)
            for i in range(start, at):
                text[i] = OBJECT if inner else " "
    at = 0
    while at < length:
        start, at = at, at + 1
        if text[start] == OBJECT:
            while start and is_attached(text[start - 1]):
                start -= 1
            while is_attached(text[at]):
                at += 1
            if text[at - 1] == OBJECT and text[at] == "-" and is_participle(text + at + 1):
                at += 1
            text[start] = OBJECT
            for i in range(start + 1, at):
                text[i] = " "
    try:
        return PyUnicode_FromKindAndData(4, text, length)
    finally:
        PyMem_Free(text)


@cython.cfunc
@cython.exceptval(check=False)
def goes_on(last: Char, first: Char) -> cython.bint:
    """Whether a sentence or a paragraph may go on, by the characters around a line end."""
    if last in ".,;:!?":
        return is_word(first)
    if is_han(first):
        return is_han(last) or last in "，、"
    is_small: cython.bint = "a" <= first <= "z" or "ß" <= first <= "ÿ" or "а" <= first <= "я"
    return is_small and not last.isspace()


def join_lines(text: str, shortest: Index, longest: Index) -> str:
    """Put a space for the end of each line of such a length that the next one continues."""
    pieces: list = []
    length: Index = len(text)
    done: Index = 0
    start: Index = 0
    end: Index
    c: Char
    for end, c in enumerate(text):
        if c == "\n":
            if max(shortest, 1) <= end - start <= longest:
                first: Index = end + 1
                while first < length and text[first] == " ":
                    first += 1
                last: Index = end - 1
                while last > max(start, end - 1 - STRAY_BLANKS) and text[last] in " \t":
                    last -= 1
                if first < length and goes_on(text[last], text[first]):
                    pieces.append(text[done:end])
                    done = end + 1
            start = end + 1
    if not pieces:
        return text
    pieces.append(text[done:])
    return " ".join(pieces)
