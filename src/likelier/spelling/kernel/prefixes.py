"""A Bloom filter of how a lexicon's words start, which saves most of the segmenter's look-ups."""

import cython
from cython.cimports.libc.stdint import uint64_t
from cython.cimports.likelier.spelling.kernel.common import Letters, mixed
from cython.cimports.likelier.spelling.kernel.lexicon import Lexicon, Spelling

LONGEST = cython.declare(cython.int, 10)
CHECKED = cython.declare(cython.int, 1 << 5 | 1 << 7 | 1 << 10)  # a bit for each length filed


class Prefixes:
    def __init__(self, lexicon: Lexicon) -> None:
        """A byte for each word leaves about one bit in six set."""
        self.storage, self.size = bytearray(lexicon.size), 8 * lexicon.size
        self.bits = self.storage
        word: cython.int
        i: cython.int
        for word in range(lexicon.size):
            spelling: Spelling = lexicon.spelling(word)
            code: uint64_t = 0
            for i in range(min(spelling.length, LONGEST)):
                code = (code << 6) + code + spelling.letters[i]
                if CHECKED >> (i + 1) & 1:
                    self.bits[self.bit(code) >> 3] |= 1 << (self.bit(code) & 7)

    def bit(self, code: uint64_t) -> uint64_t:
        return ((mixed(code) >> 32) * self.size) >> 32

    def reach(self, letters: Letters, length: cython.int) -> cython.int:
        """No word of the lexicon is longer than this and a prefix of the letters."""
        code: uint64_t = 0
        i: cython.int
        for i in range(min(length, LONGEST)):
            code = (code << 6) + code + letters[i]
            if (
                CHECKED >> (i + 1) & 1
                and not self.bits[self.bit(code) >> 3] >> (self.bit(code) & 7) & 1
            ):
                return i
        return length
