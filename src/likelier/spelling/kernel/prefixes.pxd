cimport cython
from libc.stdint cimport uint8_t, uint64_t

from likelier.spelling.kernel.common cimport Letters

@cython.final
cdef class Prefixes:
    cdef bytearray storage
    cdef uint8_t* bits
    cdef uint64_t size

    cdef uint64_t bit(self, uint64_t code) noexcept nogil
    cdef int reach(self, Letters letters, int length) noexcept nogil
