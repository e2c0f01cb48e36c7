cimport cython
from libc.stdint cimport uint32_t

from likelier.spelling.kernel.common cimport Bytes

# The last word, and where the pair that it ends is stored (-1 if nowhere).
cdef struct History:
    int word
    int bigram

ctypedef const uint32_t* Entries

cdef enum:
    LOOKUPS = 2048  # at once: two for each reading of each token in a window
    CHAINED = -2  # in a Lookup's history, for the pair of the lookup before it

# A binary search under way. It has ended when its size is 1, or 0 for an empty row.
cdef struct Bisection:
    uint32_t at, size, word

ctypedef Bisection* Going[LOOKUPS]

# A word after a history, and where that pair and that triple are stored (-1 if nowhere).
cdef struct Lookup:
    History history
    int word, pair, triple
    Bisection search

@cython.final
cdef class Ngrams:
    cdef object arrays
    cdef const float* priors
    cdef int known
    cdef const uint32_t* bigram_starts
    cdef const uint32_t* bigrams
    cdef const uint32_t* trigram_starts
    cdef const uint32_t* trigrams
    cdef Bytes word_backoffs, bigram_backoffs, leading, following, class_lifts
    cdef uint32_t bigram_count, trigram_count
    cdef double unigram
    cdef double probability[256]

    cdef int bigram(self, int first, int second) noexcept nogil
    cdef bint are_alike(self, int first, int second) noexcept nogil
    cdef void look_up(self, Lookup* lookups, int count) noexcept nogil
    cdef double lift_of(self, const Lookup* lookup) noexcept nogil
    cdef int seen_as(self, int word) noexcept nogil
    cdef double lift(self, History* history, int word) noexcept nogil
