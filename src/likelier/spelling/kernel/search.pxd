cimport cython

from likelier.spelling.kernel.affixes cimport MAX_AFFIXES, Affixes
from likelier.spelling.kernel.common cimport Letters, Symbol, Text, Scalars
from likelier.spelling.kernel.finder cimport Finder, Rule
from likelier.spelling.kernel.lexicon cimport Lexicon, Typed
from likelier.spelling.kernel.shortlist cimport Candidate, Shortlist

cdef enum:
    MOST_COMPOUNDS = 64

cdef struct Job:
    Text text
    Candidate best
    int case

@cython.final
cdef class Search:
    cdef Finder finder
    cdef Lexicon lexicon, personal
    cdef Scalars weights
    cdef Rule rule
    cdef Affixes endings
    cdef Symbol replaced[MAX_AFFIXES]  # the stem's last letter that each ending takes the place of
    cdef char* taboo  # by a candidate's number
    cdef int compounds[MOST_COMPOUNDS]  # their numbers

    cdef double withhold(self, Shortlist* found) noexcept nogil
    cdef bint is_personal(self, Letters letters, int length) noexcept nogil
    cdef bint inflects_personal(self, const Typed* typed) noexcept nogil
    cdef bint is_compound(self, int word) noexcept nogil
    cdef bint lists(self, Letters letters, int length) noexcept nogil
    cdef bint accepts(self, const Typed* typed, int word) noexcept nogil
    cdef bint doubts(self, const Typed* typed, int word) noexcept nogil
    cdef double own_cost(self, const Typed* typed, int word) noexcept nogil
    cdef int rank(self, const Text* text, Shortlist* found) noexcept nogil
    cdef str text(self, const Candidate* candidate, int case, bint curly, bint proper)
