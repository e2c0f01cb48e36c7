cimport cython
from libc.stdint cimport uint32_t

from likelier.spelling.kernel.common cimport Bytes

# The last word, and where the pair that it ends is stored (-1 if nowhere).
cdef struct History:
    int word
    int bigram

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
    cdef double by_class[256]
    cdef double probability[256]

    cdef int bigram(self, int first, int second) noexcept nogil
    cdef bint are_alike(self, int first, int second) noexcept nogil
    cdef double lift(self, History* history, int word) noexcept nogil
