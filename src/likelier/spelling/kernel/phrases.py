"""Counts chosen phrases in a stream of words, by their hashes.

The table also holds every ending of a chosen phrase, so most words take one look-up.
"""

import cython
from cython.cimports.libc.stdint import uint64_t
from cython.cimports.likelier.spelling.kernel.common import mixed
from cython.cimports.likelier.spelling.kernel.phrases import LONGEST_PHRASE, Slot


class PhraseTable:
    def __init__(self, phrases: int) -> None:
        """With room for so many."""
        bits = (2 * LONGEST_PHRASE * phrases + 2).bit_length()
        self.memory, self.shift = bytearray(cython.sizeof(Slot) << bits), 64 - bits
        self.slots = cython.cast(cython.pointer[Slot], cython.cast(cython.p_char, self.memory))

    def find(self, key: uint64_t) -> cython.pointer[Slot]:
        """The slot that has a key, or else the one for it."""
        at: uint64_t = key
        while self.slots[at >> self.shift].key and self.slots[at >> self.shift].key != key:
            at += cython.cast(uint64_t, 1) << self.shift
        return self.slots + (at >> self.shift)

    def push(self, word: uint64_t) -> cython.void:
        i: cython.int
        for i in range(LONGEST_PHRASE - 1, 0, -1):
            self.recent[i] = self.recent[i - 1]
        self.recent[0], self.length = word, min(self.length + 1, LONGEST_PHRASE)

    def enter(self) -> cython.pointer[Slot]:
        """Choose the phrase that was pushed since `length` was 0. One word is no phrase."""
        key: uint64_t = mixed(self.recent[0])
        slot: cython.pointer[Slot] = cython.NULL
        i: cython.int
        for i in range(1, self.length):
            key = mixed(key + self.recent[i]) | 1
            slot = self.find(key)
            slot.key = key
        return slot

    def count(self) -> cython.void:
        """Count the phrases that end at the last word."""
        key: uint64_t = mixed(self.recent[0])
        i: cython.int
        for i in range(1, self.length):
            key = mixed(key + self.recent[i]) | 1
            slot = self.find(key)
            if not slot.key:
                break
            slot.count += 1
