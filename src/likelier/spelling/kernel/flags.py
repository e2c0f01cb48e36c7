"""Reads a text a block at a time, for rules that flag all of a block's characters at once.

A loop that stops at the end of each word is mispredicted there. One that sets a byte of flags for
every character has no branch, and is compiled to vector instructions.
"""

import cython
from cython.cimports.libc.stdint import uint8_t, uint16_t, uint32_t, uint64_t
from cython.cimports.libc.stdlib import free, malloc
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.likelier.spelling.kernel.common import (
    ASCII,
    BLANK,
    LINE_FEED,
    Bytes,
    Span,
    Text,
    Vectorised,
    character,
)
from cython.cimports.likelier.spelling.kernel.flags import (
    BLOCK,
    LONGEST_LINE,
    MARGIN,
    ROOM,
    Block,
    Narrow,
    low_bits,
    word_at,
)

# For each byte, the numbers of its bits that are set, and how many those are.
OFFSETS = cython.declare(uint32_t[2048])
COUNTS = cython.declare(uint8_t[256])
byte = cython.declare(cython.int)
place = cython.declare(cython.int)
for byte in range(256):
    for place in range(8):
        OFFSETS[8 * byte + COUNTS[byte]] = place
        COUNTS[byte] += byte >> place & 1


def rewind(block: cython.pointer[Block], text: cython.pointer[cython.const[Text]]) -> cython.void:
    """Put a new or released block before the start of a text."""
    memset(block, 0, cython.sizeof(Block))
    block.text = text


def next_block(block: cython.pointer[Block], narrow: Narrow) -> cython.bint:
    """Move on, if there is more. `narrow` gives the code of a character that is not ASCII."""
    text: cython.pointer[cython.const[Text]] = block.text
    start: cython.Py_ssize_t = block.end
    end: cython.Py_ssize_t = min(start + BLOCK, text.length)
    c: uint32_t
    while (c := character(text, end)) != LINE_FEED and (c != BLANK or end - start < LONGEST_LINE):
        end += 1
    length: cython.Py_ssize_t = end - start
    if not length or (length > block.room and not make_room(block, length)):
        return False
    block.start, block.end = start, end
    is_wide: cython.bint = False
    clamp(text, start, length, block.codes, cython.address(is_wide))
    i: cython.Py_ssize_t
    for i in range(length if is_wide else 0):
        if block.codes[i] >= ASCII:
            block.codes[i] = narrow(character(text, start + i))
    memset(block.codes + length, BLANK, MARGIN)
    memset(block.kinds + length, 0, MARGIN)
    memset(block.flags + length, 0, MARGIN)
    return True


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def clamp(
    text: cython.pointer[cython.const[Text]],
    start: cython.Py_ssize_t,
    length: cython.Py_ssize_t,
    codes: cython.pointer[uint8_t],
    is_wide: cython.pointer[cython.bint],
) -> Vectorised:
    """Copy some characters to bytes, and say if any is beyond ASCII."""
    data: cython.p_char = cython.cast(cython.p_char, text.data) + start * text.kind
    i: cython.Py_ssize_t
    if text.kind == 1:
        memcpy(codes, data, length)
    elif text.kind == 2:
        for i in range(length):
            codes[i] = min(cython.cast(cython.pointer[uint16_t], data)[i], 128)
    else:
        for i in range(length):
            codes[i] = min(cython.cast(cython.pointer[uint32_t], data)[i], 128)
    seen: uint8_t = 0
    for i in range(length):
        seen |= codes[i]
    is_wide[0] = seen >= ASCII


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def make_room(block: cython.pointer[Block], length: cython.Py_ssize_t) -> cython.bint:
    release(block)
    block.room = min(length + BLOCK // 8, block.text.length)
    size: cython.Py_ssize_t = block.room + 2 * MARGIN
    block.keys = cython.cast(cython.pointer[uint64_t], malloc(size * ROOM))
    block.failed = not block.keys
    if block.keys:
        block.starts = cython.cast(cython.pointer[uint32_t], block.keys + size)
        block.ends, block.tokens = block.starts + size, block.starts + 2 * size
        block.lines, block.chosen = block.starts + 3 * size, block.starts + 4 * size
        block.codes = cython.cast(cython.pointer[uint8_t], block.chosen + size) + MARGIN
        block.kinds, block.flags = block.codes + size, block.codes + 2 * size
        memset(block.codes - MARGIN, BLANK, MARGIN)
        memset(block.kinds - MARGIN, 0, MARGIN)
        memset(block.flags - MARGIN, 0, MARGIN)
    return not block.failed


def release(block: cython.pointer[Block]) -> cython.void:
    free(block.keys)
    block.keys, block.room = cython.NULL, 0


def token_at(block: cython.pointer[cython.const[Block]], at: cython.Py_ssize_t) -> Span:
    """That around an offset in a block, which is empty at a gap."""
    token: Span = Span(at, at)
    while block.kinds[token.end]:
        token.end += 1
    while token.end > at and block.kinds[token.start - 1]:
        token.start -= 1
    return token


def flagged(
    block: cython.pointer[cython.const[Block]], flag: cython.int, offsets: cython.pointer[uint32_t]
) -> cython.Py_ssize_t:
    """List the offsets, up to the block's very end, that have a flag. Returns their number."""
    flags: Bytes = block.flags
    shift: cython.int = OFFSETS[8 * flag]
    count: cython.Py_ssize_t = 0
    some = cython.declare(uint32_t[8])
    at: cython.Py_ssize_t
    i: cython.int
    for at in range(0, block.end - block.start + 1, 8):
        found: cython.int = low_bits(word_at(flags + at) >> shift)
        for i in range(8):
            some[i] = cython.cast(uint32_t, at) + OFFSETS[8 * found + i]
        memcpy(offsets + count, some, cython.sizeof(some))
        count += COUNTS[found]
    return count
