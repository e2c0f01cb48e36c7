from libc.stdint cimport uint64_t

from likelier.spelling.kernel.common cimport Letters
from likelier.spelling.kernel.lexicon cimport Spelling

# For each symbol, the places where the typed word has it.
cdef struct Pattern:
    uint64_t places[64]
    int length

cdef void mark(Pattern* pattern, Letters letters, int length) noexcept nogil
cdef int alignment_distance(const Pattern* pattern, Spelling word) noexcept nogil
cdef int damerau_distance(Spelling a, Spelling b) noexcept nogil
cpdef Py_ssize_t shared_start(str a, str b) except -1
cpdef bint is_one_slip(str typed, str meant) except -1
