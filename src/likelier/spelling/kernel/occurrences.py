"""Lists the tokens of any text, and the occurrences of words in them, as in HTTP|Server.

A token is a run between spaces, and a line end is a token too. Markup and the syntax of strings
part tokens as well, since they would make a word of a sentence look like code.
"""

import cython
from cython.cimports.libc.stdint import uint8_t, uint32_t, uint64_t
from cython.cimports.libc.string import memchr, memset
from cython.cimports.likelier.spelling.kernel.common import (
    APOSTROPHE,
    ASCII,
    BLANK,
    DASH,
    LINE_FEED,
    QUOTE,
    Bytes,
    Py_UNICODE_ISALNUM,
    Py_UNICODE_ISSPACE,
    Span,
    Text,
    Vectorised,
    character,
    is_apostrophe,
    mixed,
    text_of,
)
from cython.cimports.likelier.spelling.kernel.flags import (
    BIG,
    FOREIGN,
    FOREIGN_LETTER,
    GAP,
    KEY_LENGTH,
    LETTER,
    LOWER_CASE,
    MARK,
    SMALL,
    Block,
    Key,
    flagged,
    hashed,
    is_ascii,
    key_at,
    kind_of,
    kind_unless,
    next_block,
    token_at,
    within,
)
from cython.cimports.likelier.spelling.kernel.occurrences import (
    END,
    EVENT,
    LINE,
    LONGEST_TOKEN,
    MULTIPLIER,
    NOTABLE,
    OTHER_APOSTROPHE,
    OTHER_DIGIT,
    OTHER_MARK,
    START,
    TOKEN,
    Py_UNICODE_ISDECIMAL,
    Py_UNICODE_TOLOWER,
)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def narrow(c: uint32_t) -> uint8_t:
    if c == DASH or Py_UNICODE_ISSPACE(c):
        return BLANK
    if Py_UNICODE_ISALNUM(c):
        return OTHER_DIGIT if Py_UNICODE_ISDECIMAL(c) else FOREIGN_LETTER
    return OTHER_APOSTROPHE if is_apostrophe(c) else OTHER_MARK


def is_in_name(code: uint8_t) -> cython.bint:
    return kind_of(code) or code in (ord("_"), OTHER_DIGIT)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_quote(code: uint8_t) -> uint8_t:
    return (code == QUOTE) | (code == APOSTROPHE)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def set_kinds(
    codes: Bytes,
    kinds: cython.pointer[uint8_t],
    flags: cython.pointer[uint8_t],
    n: cython.Py_ssize_t,
) -> Vectorised:
    """All but those of tags and of a word's apostrophes, whose first characters are flagged."""
    i: cython.Py_ssize_t
    c: uint8_t
    after: uint8_t
    for i in range(n):  # the gaps of two characters: an escape, and what leads to a string's prefix
        c, after = codes[i], codes[i + 1]
        escape: uint8_t = (c == ord("\\")) & ((after == ord("n")) | (after == ord("t")))
        leads: uint8_t = (c == ord("(")) | (c == ord("="))
        flags[i] = escape | leads & within(after, ord("a"), ord("z")) & is_quote(codes[i + 2])
    for i in range(n):
        c, after = codes[i], codes[i + 1]
        gap: uint8_t = flags[i] | flags[i - 1] | within(c, 9, 13) | within(c, 28, BLANK)
        gap |= ((c == ord("(")) | (c == ord("="))) & is_quote(after)
        gap |= (c == ord(">")) & is_quote(codes[i - 1])  # the end of a tag with attributes
        gap |= (c == ord("]")) & (after == ord("("))  # before a link's target
        kinds[i] = kind_unless(gap, c)
    for i in range(n):
        c = codes[i]
        follows: uint8_t = kinds[i + 1] == SMALL
        inner: uint8_t = ((c == APOSTROPHE) | (c == OTHER_APOSTROPHE)) & follows
        inner &= kinds[i - 1] & LOWER_CASE != 0
        flags[i] = inner | (c == ord("<")) & (follows | (codes[i + 1] == ord("/")))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def finish_kinds(block: cython.pointer[Block]) -> cython.void:
    """A plain tag is a gap, an apostrophe is a letter unless it is in 's, and data has none."""
    codes, kinds = block.codes, block.kinds
    i: cython.Py_ssize_t
    at: cython.Py_ssize_t
    end: cython.Py_ssize_t
    for i in range(flagged(block, NOTABLE, block.starts)):
        at = block.starts[i]
        end = at + 1 + (codes[at + 1] == ord("/"))
        if codes[at] != ord("<"):
            if codes[at + 1] != ord("s") or is_in_name(codes[at + 2]):
                kinds[at] = SMALL
        elif kind_of(codes[end]) == SMALL:
            while is_in_name(codes[end]):
                end += 1
            if codes[end] == ord(">"):
                memset(kinds + at, GAP, end + 1 - at)
    at = 0
    while at + LONGEST_TOKEN // 2 <= block.end - block.start:
        if memchr(kinds + at, GAP, LONGEST_TOKEN // 2):
            at += LONGEST_TOKEN // 2
            continue
        token: Span = token_at(block, at)
        if token.end - token.start > LONGEST_TOKEN:
            memset(kinds + token.start, MARK, token.end - token.start)
        at = token.end


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def flag_parts(
    codes: Bytes, kinds: Bytes, flags: cython.pointer[uint8_t], n: cython.Py_ssize_t
) -> Vectorised:
    """Parts are as in HTTP|Server. Tokens and line feeds are flagged too."""
    i: cython.Py_ssize_t
    for i in range(n + 1):
        last: uint8_t = kinds[i - 1]
        kind: uint8_t = kinds[i]
        was: uint8_t = last & LETTER != 0
        now: uint8_t = kind & LETTER != 0
        anew: uint8_t = (kind == BIG) & ((last != BIG) | (kinds[i + 1] == SMALL))
        anew |= (kind == FOREIGN) & (last == BIG) & (kinds[i - 2] == BIG)
        flags[i] = (
            (START | EVENT if now & (anew | was ^ 1) else 0)
            | (END if was & (anew | now ^ 1) else 0)
            | (TOKEN | EVENT if (kind != GAP) & (last == GAP) else 0)
            | (TOKEN | LINE | EVENT if codes[i] == LINE_FEED else 0)
        )


def next_parts(
    block: cython.pointer[Block], tokens: cython.pointer[cython.Py_ssize_t]
) -> cython.Py_ssize_t:
    """Move to the next block, list its parts, and add to the number of `tokens`.

    Returns the number of parts, or -1 at the end. Lines are counted from the block's start, and
    the last is listed after the parts'.
    """
    if not next_block(block, narrow):
        return -1
    length: cython.Py_ssize_t = block.end - block.start
    set_kinds(block.codes, block.kinds, block.flags, length)
    finish_kinds(block)
    flag_parts(block.codes, block.kinds, block.flags, length)
    flagged(block, END, block.ends)
    flags, starts, tokens_of, lines = block.flags, block.starts, block.tokens, block.lines
    count: cython.Py_ssize_t = 0
    token: uint32_t = 0
    line: uint32_t = 0
    i: cython.Py_ssize_t
    for i in range(flagged(block, EVENT, starts)):
        at: uint32_t = starts[i]
        flag: uint8_t = flags[at]
        token += flag & TOKEN != 0
        line += flag & LINE != 0
        starts[count], tokens_of[count], lines[count] = at, token, line
        count += flag & START
    tokens[0] += token
    lines[count] = line
    for i in range(count):
        block.keys[i] = part_key(block, i)
    return count


def small(c: uint32_t) -> uint32_t:
    """A letter or an apostrophe as it is folded. Both small sigmas are one."""
    if c < ASCII:
        return c | 32
    return APOSTROPHE if is_apostrophe(c) else 0x3C3 if c == 0x3C2 else Py_UNICODE_TOLOWER(c)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def span_key(text: cython.pointer[cython.const[Text]], span: Span) -> uint64_t:
    """It is the same in either case."""
    codes = cython.declare(uint8_t[KEY_LENGTH])
    memset(codes, 0, KEY_LENGTH)
    length: cython.Py_ssize_t = span.end - span.start
    value: uint64_t = 0
    seen: uint32_t = 0
    i: cython.Py_ssize_t
    for i in range(length):
        c: uint32_t = small(character(text, span.start + i))
        value, seen, codes[i % KEY_LENGTH] = value * MULTIPLIER + c, seen | c, c
    is_plain: cython.bint = seen < ASCII and length <= KEY_LENGTH
    return (hashed(key_at(codes, length)) if is_plain else mixed(value)) | 1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def part_key(block: cython.pointer[cython.const[Block]], part: cython.Py_ssize_t) -> uint64_t:
    """The `span_key` of one of a block's parts, for which its codes are mostly enough."""
    start: cython.Py_ssize_t = block.starts[part]
    length: cython.Py_ssize_t = block.ends[part] - start
    key: Key = key_at(block.codes + start, length)
    if is_ascii(key) and length <= KEY_LENGTH:
        return hashed(key) | 1
    return span_key(block.text, Span(block.start + start, block.start + start + length))


def key_of(word: str) -> uint64_t:
    text: Text = text_of(word)
    return span_key(cython.address(text), Span(0, text.length))
