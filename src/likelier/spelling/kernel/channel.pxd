cimport cython
from libc.stdint cimport uint8_t, uint16_t

from likelier.spelling.kernel.common cimport MAX_LENGTH, Bytes, Letters
from likelier.spelling.kernel.lexicon cimport Spelling, Typed

cdef enum:
    MAX_GRAPHEME = 4  # letters that spell one sound, as in "eigh"

# A typed word, prepared once for all of its candidates.
cdef struct Observation:
    Letters letters
    int length
    uint8_t classes[MAX_LENGTH]
    int strays[MAX_LENGTH]  # the cost of each letter standing for no sound
    uint16_t graphemes[MAX_LENGTH][MAX_GRAPHEME]  # those that start at each letter; 0 ends them

@cython.final
cdef class Channel:
    cdef object arrays
    cdef int classes, units, graphemes
    cdef Bytes edits, emissions, strays
    cdef const uint16_t* extensions

    cdef void observe(self, const Typed* typed, Observation* seen) noexcept nogil
    cdef int edit_cost(self, const Observation* seen, Spelling meant) noexcept nogil
    cdef int sound_cost(self, const Observation* seen, Spelling units, int limit) noexcept nogil
