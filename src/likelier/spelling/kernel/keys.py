"""A table of counts by hash. No key is 0."""

import cython
from cython.cimports.cpython.mem import PyMem_RawFree
from cython.cimports.libc.stdint import uint8_t, uint64_t
from cython.cimports.likelier.spelling.kernel.common import zeroed
from cython.cimports.likelier.spelling.kernel.keys import Slot


class KeyTable:
    def __init__(self, keys: int) -> None:
        """With room for so many at first."""
        if not self.resize((keys + keys // 4 + 2).bit_length()):
            raise MemoryError

    def __dealloc__(self) -> None:
        PyMem_RawFree(self.slots)

    def resize(self, bits: cython.int) -> cython.bint:
        old: cython.pointer[Slot] = self.slots
        size: cython.size_t = self.size
        count: cython.size_t = cython.cast(cython.size_t, 1) << bits
        new = cython.cast(cython.pointer[Slot], zeroed(count, cython.sizeof(Slot) + 1))
        if not new:
            return False
        self.slots, self.sieve = new, cython.cast(cython.pointer[uint8_t], new + count)
        self.size, self.used, self.shift = count, 0, 64 - bits
        i: cython.size_t
        for i in range(size):
            if old[i].key:
                self.add(old[i].key)[0] = old[i]
        PyMem_RawFree(old)
        return True

    def add(self, key: uint64_t) -> cython.pointer[Slot]:
        """A key's slot, which may be new, or NULL if memory ran out. Other slots may move."""
        if 5 * (self.used + 1) > 4 * self.size and not self.resize(65 - self.shift):
            return cython.NULL
        at: cython.size_t = key >> self.shift
        self.sieve[at] |= 1 << (key >> (self.shift - 3) & 7)
        while self.slots[at].key and self.slots[at].key != key:
            at = (at + 1) & (self.size - 1)
        self.used += not self.slots[at].key
        self.slots[at].key = key
        return self.slots + at

    def claim(self, key: uint64_t) -> cython.pointer[Slot]:
        """The same, for a caller that holds the GIL."""
        if not (slot := self.add(key)):
            raise MemoryError
        return slot
