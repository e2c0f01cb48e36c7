"""Splits names, as in HTTP|Server|_|count, and all other words of any text, into parts.

A part is a run of 2 to 24 English letters. Addresses, encoded data and escapes have none.
"""

import cython
from cython.cimports.libc.stdint import uint8_t, uint32_t
from cython.cimports.libc.string import memchr, memset
from cython.cimports.likelier.spelling.kernel.common import (
    APOSTROPHE,
    BLANK,
    Bytes,
    Py_UNICODE_ISALPHA,
    Span,
    Text,
    Vectorised,
    is_apostrophe,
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
    key_at,
    kind_of,
    kind_unless,
    next_block,
    release,
    rewind,
    token_at,
)
from cython.cimports.likelier.spelling.kernel.keys import KeyTable, find
from cython.cimports.likelier.spelling.kernel.names import (
    ADDRESS,
    END,
    FEWEST_SWITCHES,
    NOTABLE,
    START,
    SWITCH,
)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def narrow(c: uint32_t) -> uint8_t:
    if c >= 0x2000 and not (0xD800 <= c <= 0xDFFF or c == 0xFFFD):  # those are undecodable bytes
        return APOSTROPHE if is_apostrophe(c) else BLANK
    return FOREIGN_LETTER if c >= 0x300 or Py_UNICODE_ISALPHA(c) else BLANK


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def flag_tokens(
    codes: Bytes,
    kinds: cython.pointer[uint8_t],
    flags: cython.pointer[uint8_t],
    n: cython.Py_ssize_t,
) -> Vectorised:
    """Set the kinds, and flag each switch of kind and each sign of an address."""
    i: cython.Py_ssize_t
    c: uint8_t
    for i in range(n):
        c = codes[i]
        gap: uint8_t = (c <= 32) | (c == 127) | (c == ord("(")) | (c == ord(")")) | (c == ord(","))
        gap |= (c == ord('"')) | (c == ord("'")) | (c == ord("`")) | (c | 2 == ord(">"))
        kinds[i] = kind_unless(gap, c)
    for i in range(n):
        c = codes[i]
        last: uint8_t = kinds[i - 1]
        kind: uint8_t = kinds[i]
        switch: uint8_t = (last > MARK) & (kind > MARK) & (last != kind)
        switch &= (last != BIG) | (kind != SMALL)
        address: uint8_t = (c == ord(":")) & (codes[i + 1] == ord("/")) & (codes[i + 2] == ord("/"))
        address |= (c == ord("@")) & (last > MARK) & (kinds[i + 1] > MARK)
        address |= (c == ord(".")) & (codes[i - 1] == ord("w")) & (codes[i - 3] == ord("w"))
        flags[i] = (SWITCH | NOTABLE if switch else 0) | (ADDRESS | NOTABLE if address else 0)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def drop_data(block: cython.pointer[Block]) -> cython.void:
    """Take the letters out of addresses, of data, and of a manual page's fonts, as in \\fB."""
    codes, kinds, flags, notable = block.codes, block.kinds, block.flags, block.starts
    count: cython.Py_ssize_t = flagged(block, NOTABLE, notable)
    end: cython.Py_ssize_t = 0  # of the last token that was judged
    i: cython.Py_ssize_t
    for i in range(count):
        at: cython.Py_ssize_t = notable[i]
        last: cython.Py_ssize_t = i + FEWEST_SWITCHES - 1
        if at >= end and (
            flags[at] & ADDRESS
            or (last < count and not memchr(kinds + at, GAP, notable[last] - at))
        ):
            end = judge_token(block, at)
        if codes[at - 2] == ord("\\") and codes[at - 1] == ord("f") and kinds[at] == BIG:
            kinds[at - 1] = kinds[at] = MARK


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def judge_token(block: cython.pointer[Block], at: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """Of the token around an offset. Returns its end."""
    token: Span = token_at(block, at)
    switches: cython.Py_ssize_t = 0
    letters: cython.Py_ssize_t = 0
    seen: uint8_t = 0
    for at in range(token.start, token.end):
        letters += kind_of(block.codes[at]) != 0
        switches += block.flags[at] & SWITCH
        seen |= block.flags[at]
    if seen & ADDRESS or (switches >= FEWEST_SWITCHES and 4 * switches > letters):
        memset(block.kinds + token.start, MARK, token.end - token.start)
    return token.end


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def flag_parts(
    codes: Bytes,
    kinds: cython.pointer[uint8_t],
    flags: cython.pointer[uint8_t],
    n: cython.Py_ssize_t,
) -> Vectorised:
    """The last of several capitals starts a part, unless the s of a plural follows."""
    i: cython.Py_ssize_t
    for i in range(n):
        plural: uint8_t = (codes[i] == ord("s")) & (kinds[i + 1] != SMALL)
        flags[i] = MARK if plural & (kinds[i - 1] == BIG) & (kinds[i - 2] == BIG) else kinds[i]
    for i in range(n):
        kinds[i] = flags[i]
    for i in range(n + 1):
        last: uint8_t = kinds[i - 1]
        kind: uint8_t = kinds[i]
        was: uint8_t = last & LETTER != 0
        now: uint8_t = kind & LETTER != 0
        anew: uint8_t = (kind == BIG) & ((last & LOWER_CASE != 0) | (kinds[i + 1] == SMALL))
        flags[i] = (START if now & (anew | was ^ 1) else 0) | (END if was & (anew | now ^ 1) else 0)


def next_parts(block: cython.pointer[Block]) -> cython.Py_ssize_t:
    """Move to the next block, and list its parts. Returns their number, or -1 at the end."""
    if not next_block(block, narrow):
        return -1
    codes, kinds, starts, ends = block.codes, block.kinds, block.starts, block.ends
    length: cython.Py_ssize_t = block.end - block.start
    flag_tokens(codes, kinds, block.flags, length)
    drop_data(block)
    flag_parts(codes, kinds, block.flags, length)
    flagged(block, END, ends)
    has_foreign: cython.bint = memchr(kinds, FOREIGN, length) != cython.NULL
    count: cython.Py_ssize_t = 0
    i: cython.Py_ssize_t
    for i in range(flagged(block, START, starts)):
        start: cython.Py_ssize_t = starts[i]
        end: cython.Py_ssize_t = ends[i]
        lead: uint8_t = codes[start - 1]
        plain: cython.bint = (end - start >= 2) & (end - start <= KEY_LENGTH)
        plain &= (lead != ord("%")) & (lead != ord("\\")) | (kinds[start] != SMALL)
        plain &= (codes[end] != APOSTROPHE) | (codes[end + 1] | 32 != ord("t"))
        if has_foreign and memchr(kinds + start - 1, FOREIGN, end - start + 1):
            plain = False
        starts[count], ends[count] = start, end
        count += plain
    return count


def key_of(part: str) -> Key:
    """One that no text has, unless it is a part."""
    letters = cython.declare(uint8_t[KEY_LENGTH])
    memset(letters, 0, KEY_LENGTH)
    length: cython.Py_ssize_t = 0
    c: cython.Py_UCS4
    for c in part:
        if length == KEY_LENGTH or not ("a" <= c <= "z" or "A" <= c <= "Z"):
            return key_at(letters, 0)
        letters[length], length = c, length + 1
    return key_at(letters, length)


def find_parts(text: str, parts: list) -> list:
    """The spans at which a text has any of these parts."""
    view: Text = text_of(text)
    wanted: KeyTable = KeyTable(16 * len(parts))  # so that its sieve lets few others through
    for part in parts:
        wanted.claim(hashed(key_of(part)) | 1)
    found: list = []
    block = cython.declare(Block)
    rewind(cython.address(block), cython.address(view))
    count: cython.Py_ssize_t
    i: cython.Py_ssize_t
    try:
        while (count := next_parts(cython.address(block))) >= 0:
            for i in range(count):
                start: cython.Py_ssize_t = block.starts[i]
                end: cython.Py_ssize_t = block.ends[i]
                if find(wanted, hashed(key_at(block.codes + start, end - start)) | 1):
                    found.append((block.start + start, block.start + end))
    finally:
        release(cython.address(block))
    if block.failed:
        raise MemoryError
    return found
