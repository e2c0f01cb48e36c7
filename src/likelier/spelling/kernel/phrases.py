"""Counts chosen phrases in a stream of words, by their hashes.

The table also holds every ending of a chosen phrase, so most words take one look-up.
"""

import cython
from cython.cimports.libc.stdint import uint8_t, uint64_t
from cython.cimports.libc.stdlib import calloc, free
from cython.cimports.likelier.spelling.kernel.common import mixed
from cython.cimports.likelier.spelling.kernel.phrases import LONGEST_PHRASE, Slot


class PhraseTable:
    def __init__(self, keys: int) -> None:
        """With room for so many at first."""
        self.resize((keys + keys // 4 + 2).bit_length())

    def resize(self, bits: cython.int) -> cython.int:
        old: cython.pointer[Slot] = self.slots
        size: cython.size_t = self.size
        count: cython.size_t = cython.cast(cython.size_t, 1) << bits
        new = cython.cast(cython.pointer[Slot], calloc(count, cython.sizeof(Slot) + 1))
        if not new:
            raise MemoryError
        self.slots, self.sieve = new, cython.cast(cython.pointer[uint8_t], new + count)
        self.size, self.used, self.shift = count, 0, 64 - bits
        i: cython.size_t
        for i in range(size):
            if old[i].key:
                self.add(old[i].key)
        free(old)
        return 0

    def __dealloc__(self) -> None:
        free(self.slots)

    def find(self, key: uint64_t) -> cython.pointer[Slot]:
        """The slot that has a key, if any."""
        at: uint64_t = key
        if not self.sieve[key >> self.shift] >> (key >> (self.shift - 3) & 7) & 1:
            return cython.NULL
        while self.slots[at >> self.shift].key != key:
            if not self.slots[at >> self.shift].key:
                return cython.NULL
            at += cython.cast(uint64_t, 1) << self.shift
        return self.slots + (at >> self.shift)

    def add(self, key: uint64_t) -> cython.int:
        """Choose a key, before anything is counted. None is 0."""
        if 5 * (self.used + 1) > 4 * self.size:
            self.resize(65 - self.shift)
        at: uint64_t = key
        self.sieve[key >> self.shift] |= 1 << (key >> (self.shift - 3) & 7)
        while self.slots[at >> self.shift].key and self.slots[at >> self.shift].key != key:
            at += cython.cast(uint64_t, 1) << self.shift
        self.used += not self.slots[at >> self.shift].key
        self.slots[at >> self.shift].key = key
        return 0

    def push(self, word: uint64_t) -> cython.void:
        i: cython.int
        for i in range(LONGEST_PHRASE - 1, 0, -1):
            self.recent[i] = self.recent[i - 1]
        self.recent[0], self.length = word, min(self.length + 1, LONGEST_PHRASE)

    def enter(self) -> uint64_t:
        """Choose the phrase of several words that was pushed since `length` was 0.

        Returns its key.
        """
        key: uint64_t = mixed(self.recent[0])
        i: cython.int
        for i in range(1, self.length):
            key = mixed(key + self.recent[i]) | 1
            self.add(key)
        return key

    def count(self) -> cython.void:
        """Count the phrases that end at the last word."""
        key: uint64_t = mixed(self.recent[0])
        i: cython.int
        for i in range(1, self.length):
            key = mixed(key + self.recent[i]) | 1
            if not (slot := self.find(key)):
                break
            slot.count += 1
