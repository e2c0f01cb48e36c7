cimport cython
from cpython.pythread cimport PyThread_type_lock
from libc.stdint cimport uint64_t

from likelier.spelling.kernel.common cimport Tallies, Text

cdef enum:
    REPEAT_BITS = 11

@cython.final
cdef class Repeats:
    cdef uint64_t keys[1 << REPEAT_BITS]
    cdef Tallies* slots
    cdef PyThread_type_lock lock

    cdef bint recall(self, uint64_t key, Tallies* seen) noexcept nogil
    cdef void remember(self, uint64_t key, const Tallies* seen) noexcept nogil

cdef uint64_t line_key(const Text* text, Py_ssize_t start, Py_ssize_t* end) noexcept nogil
