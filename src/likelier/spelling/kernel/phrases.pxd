cimport cython
from libc.stdint cimport uint8_t, uint64_t

cdef enum:
    LONGEST_PHRASE = 5  # words

cdef struct Slot:
    uint64_t key  # 0 if it is empty
    Py_ssize_t count

@cython.final
cdef class PhraseTable:
    cdef Slot* slots
    cdef uint8_t* sieve  # a bit for each key, which spares most look-ups a miss in the cache
    cdef size_t size, used
    cdef int shift, length
    cdef uint64_t recent[LONGEST_PHRASE]  # the hashes of the last `length` words, latest first

    cdef int resize(self, int bits) except -1
    cdef Slot* find(self, uint64_t key) noexcept nogil
    cdef int add(self, uint64_t key) except -1
    cdef void push(self, uint64_t word) noexcept nogil
    cdef uint64_t enter(self) except? 0
    cdef void count(self) noexcept nogil
