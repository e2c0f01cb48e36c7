cimport cython

from likelier.spelling.kernel.channel cimport Observation
from likelier.spelling.kernel.finder cimport Finder
from likelier.spelling.kernel.lexicon cimport Lexicon, Typed
from likelier.spelling.kernel.shortlist cimport Shortlist

cdef enum:
    MOST_NEARBY = 64

@cython.final
cdef class Nearby:
    cdef Finder finder
    cdef Lexicon lexicon
    cdef double rarest
    cdef int own

    cdef bint read(self, str word, Typed* typed)
    cdef double slip_cost(self, const Observation* seen, const Typed* meant) noexcept nogil
    cdef void try_edit(self, const Typed* typed, const Observation* seen, int at, int edit, Shortlist* found) noexcept nogil
    cdef bint edited(self, const Typed* typed, int at, int edit, Typed* meant) noexcept nogil
