cimport cython

from likelier.spelling.kernel.common cimport Bytes, Scalars
from likelier.spelling.kernel.lexicon cimport Lexicon, Typed

@cython.final
cdef class Novelty:
    cdef object arrays
    cdef Lexicon lexicon
    cdef Scalars weights
    cdef int classes
    cdef double surprise
    cdef Bytes quadgrams, heads, tails
    cdef double case_costs[5][256]

    cdef double letter_cost(self, const Typed* typed) noexcept nogil
    cdef double formed_cost(self, const Typed* typed) noexcept nogil
    cdef double cost(self, const Typed* typed, int word, double limit) noexcept nogil
