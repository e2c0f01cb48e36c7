"""Cuts text into words and what stands between them.

A chunk is a run of characters between spaces. One sign of code makes the whole chunk opaque, which
covers numbers, URLs, addresses, hashes, paths, flags and identifiers. When unsure, it is no word.
"""

import cython
from cython.cimports.libc.stdint import uint8_t, uint32_t
from cython.cimports.likelier.spelling.kernel.common import (
    ACUTE,
    AMPERSAND,
    ASCII,
    BLANK,
    BRACKET,
    COLON,
    COMMA,
    DANDA,
    DASH,
    DOT,
    EXCLAMATION,
    FILLER,
    HYPHEN,
    LINE_FEED,
    MIDDLE_DOT,
    OPENING_QUOTE,
    PRIME,
    QUESTION,
    RETURN,
    SEMICOLON,
    SLASH,
    TRUE_HYPHEN,
    ZERO,
    Py_UNICODE_ISALNUM,
    Py_UNICODE_ISALPHA,
    Py_UNICODE_ISSPACE,
    Text,
    character,
    is_apostrophe,
    past_blanks,
    text_of,
)
from cython.cimports.likelier.spelling.kernel.tokens import (
    END,
    LEAD,
    LINE,
    OPAQUE,
    PAUSE,
    STOP,
    WORD,
    Kind,
    Scanner,
)

# The roles of characters.
OTHER = cython.declare(cython.int, 0)
LETTER = cython.declare(cython.int, 1)
SPACE = cython.declare(cython.int, 2)
DIGIT = cython.declare(cython.int, 3)
CODE = cython.declare(cython.int, 4)  # never touches a word in prose
JOINER = cython.declare(cython.int, 5)  # never has a letter on both sides in prose

LONGEST_NUMBER = cython.declare(cython.int, 3)  # digits; a longer one is a year or a code

ROLES = cython.declare(uint8_t[128])
for code in range(128):
    ascii_ = chr(code)
    ROLES[code] = LETTER if ascii_.isalpha() else DIGIT if ascii_.isdigit() else OTHER
    if ascii_.isspace():
        ROLES[code] = SPACE
    elif ascii_ in "_/\\@#=$%{}~^+`<>&" or not ascii_.isprintable():
        ROLES[code] = CODE
    elif ascii_ in ".:()[]*|?":
        ROLES[code] = JOINER


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def role(c: uint32_t) -> cython.int:
    if c < ASCII:
        return ROLES[c]
    if is_ideograph(c):
        return SPACE
    if Py_UNICODE_ISALPHA(c) or clings(c):
        return LETTER
    if Py_UNICODE_ISSPACE(c):
        return SPACE
    if Py_UNICODE_ISALNUM(c) or c == FILLER:
        return DIGIT
    # An accent or a prime stands in for an apostrophe, and a middle dot joins Catalan letters.
    return JOINER if c in (ACUTE, MIDDLE_DOT, OPENING_QUOTE, PRIME) else OTHER


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def is_ideograph(c: uint32_t) -> cython.bint:
    """Chinese and Japanese need no space before a word of another script."""
    return (
        0x3040 <= c <= 0x30FF  # kana
        or 0x3400 <= c <= 0x9FFF
        or 0xF900 <= c <= 0xFAFF
        or 0x20000 <= c <= 0x3FFFF
    )


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def number_length(text: cython.pointer[cython.const[Text]], start: cython.Py_ssize_t) -> cython.int:
    """The length of a number and its hyphen, as in "3-sided" but not "01-intro", or 0."""
    length: cython.int = 0
    while length < LONGEST_NUMBER and role(character(text, start + length)) == DIGIT:
        length += 1
    tied: cython.bint = character(text, start + length) == HYPHEN and length > 0
    tied &= ZERO < character(text, start) < ASCII
    return length + 1 if tied and role(character(text, start + length + 1)) == LETTER else 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def clings(c: uint32_t) -> cython.bint:
    """What belongs to the word around it without being a letter."""
    return (
        0x300 <= c <= 0x36F  # combining accents
        or 0x591 <= c <= 0x5BD  # Hebrew points
        or 0x64B <= c <= 0x65F  # Arabic vowels
        or 0x900 <= c <= 0x963  # Indic vowel signs, on either side of the dandas and digits
        or 0x971 <= c <= 0xDFF
        or 0xD800 <= c <= 0xDFFF  # an undecodable byte, most often an accented letter
        or c in (0xAD, 0x200B, 0x200C, 0x200D, 0x2060, 0xFFFD)
    )


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def judge_chunk(scanner: cython.pointer[Scanner]) -> Kind:
    """Find where the chunk at the scanner ends, and whether it may hold words."""
    text = scanner.text
    at: cython.Py_ssize_t = scanner.at
    letters: cython.bint = False
    coded: cython.bint = False
    glued: cython.bint = False  # a joiner has come since the last letter
    slashes: cython.int = 0
    before: uint32_t = BLANK
    earlier: uint32_t = BLANK
    while True:
        c: uint32_t = character(text, at)
        kind: cython.int = role(c)
        if kind == SPACE:
            break
        if kind == LETTER:
            if not letters:  # -flag, .suffix, :role:
                coded |= before in (HYPHEN, COLON) or (before == DOT and earlier != DOT)
            elif glued:  # an ellipsis is prose
                coded |= not (before == DOT and earlier == DOT)
            letters, glued = True, False
        elif kind == JOINER:
            coded |= c == BRACKET and role(before) == LETTER  # a call
            glued = True
        elif c == SLASH and role(before) == LETTER == role(character(text, at + 1)):
            slashes += 1  # one may part two alternatives, and more make a path
            coded |= slashes > 1
        elif kind != OTHER:
            coded = True
            letters |= kind == DIGIT
        earlier, before = before, c
        at += 1
    scanner.chunk_end = at
    return OPAQUE if coded and letters else WORD


def advance(scanner: cython.pointer[Scanner]) -> Kind:
    """Move past the next token, and say what it is."""
    text = scanner.text
    while scanner.at < text.length:
        scanner.start = scanner.at
        c: uint32_t = character(text, scanner.at)
        if c == BLANK:
            scanner.at += 1
            if character(text, scanner.at) == BLANK:
                scanner.at = past_blanks(text, scanner.at)
            continue
        kind: cython.int = role(c)
        opens: cython.bint = kind != SPACE and scanner.at >= scanner.chunk_end
        if opens and kind == DIGIT:
            scanner.at += number_length(text, scanner.at)
        if opens and judge_chunk(scanner) == OPAQUE:
            c = character(text, scanner.chunk_end - 1)
            scanner.at = scanner.chunk_end - (c in (EXCLAMATION, DOT, COLON, QUESTION))
            return OPAQUE
        if scanner.at > scanner.start:
            return OPAQUE  # the number before a word
        scanner.at += 1
        if kind == LETTER:
            return finish_word(scanner)
        if c in (LINE_FEED, RETURN):
            return LINE
        if c in (EXCLAMATION, DOT, QUESTION, DANDA):
            return STOP
        if c in (AMPERSAND, COMMA, SEMICOLON):
            return PAUSE
        if is_ideograph(c):
            return LEAD
        if kind != SPACE:
            inner: cython.bint = role(character(text, scanner.start - 1)) == LETTER
            if not (c in (HYPHEN, SLASH) and inner and role(character(text, scanner.at)) == LETTER):
                return PAUSE if inner and c not in (HYPHEN, COLON, DASH) else LEAD
    return END


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def finish_word(scanner: cython.pointer[Scanner]) -> Kind:
    text = scanner.text
    at: cython.Py_ssize_t = scanner.at
    c: uint32_t = character(text, at)
    while role(c) == LETTER or (is_apostrophe(c) and role(character(text, at + 1)) == LETTER):
        at += 1
        c = character(text, at)
    scanner.at = at
    if c in (HYPHEN, TRUE_HYPHEN) and role(character(text, at + 1)) == SPACE:
        return OPAQUE  # half a word, as in "pre- and post-war"
    return WORD


def split(text: str) -> list:
    """The words of a text, with "." where a sentence ends and "" for any other interruption.

    A capital that only opens a sentence says nothing of the word, so "^" goes before such a word.
    """
    view: Text = text_of(text)
    scanner: Scanner = Scanner(cython.address(view), 0, 0, 0)
    tokens = []
    opening: cython.bint = True
    while True:
        kind: Kind = advance(cython.address(scanner))
        if kind == END:
            return tokens
        if kind == WORD:
            word = text[scanner.start : scanner.at]
            tokens.append("^" + word if opening else word)
        else:
            tokens.append("." if kind == STOP else "")
        opening = kind >= LEAD or (opening and kind == PAUSE)
