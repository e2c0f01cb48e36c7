cimport cython
from libc.stdint cimport uint8_t, uint32_t, uint64_t

cdef struct Slot:
    uint64_t key  # 0 if it is empty
    uint32_t count
    uint8_t is_unknown
    uint8_t contexts[2]  # the different sentences and names that hold an unknown word

@cython.final
cdef class KeyTable:
    cdef Slot* slots
    cdef uint8_t* sieve  # a bit for each key, which spares most look-ups a miss in the cache
    cdef size_t size, used
    cdef int shift

    cdef bint resize(self, int bits) noexcept nogil
    cdef Slot* add(self, uint64_t key) noexcept nogil
    cdef Slot* claim(self, uint64_t key) except NULL

cdef inline bint may_have(KeyTable table, uint64_t key) noexcept nogil:
    return table.sieve[key >> table.shift] >> (key >> (table.shift - 3) & 7) & 1

cdef inline Slot* find(KeyTable table, uint64_t key) noexcept nogil:
    """The slot that has a key, if any."""
    cdef size_t at = key >> table.shift
    if not may_have(table, key):
        return NULL
    while table.slots[at].key != key:
        if not table.slots[at].key:
            return NULL
        at = (at + 1) & (table.size - 1)
    return table.slots + at
