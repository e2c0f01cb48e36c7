cimport cython
from libc.stdint cimport uint32_t, uint64_t

from likelier.spelling.kernel.common cimport Bytes, Letters
from likelier.spelling.kernel.lexicon cimport Lexicon

cdef enum:
    MAX_KEYS = 64  # a word's keys, in all tables
    PRIORS = 256  # in tenths of a nat
    WORD_MASK = 0x3FFFFF  # an entry holds a word's number, and ten bits of its key above that

# Rings of candidates around a typed word, searched outwards.
cdef enum Ring:
    ONE_EDIT, TWO_EDITS, SAME_SOUND, NEAR_SOUND

@cython.final
cdef class Keys:
    cdef object view
    cdef Bytes sounds
    cdef int classes

    cdef uint64_t skeleton(self, Letters letters, int length) noexcept nogil
    cdef int probes(self, Letters letters, int length, int ring, uint64_t* keys) noexcept nogil
    cdef int filed(self, Lexicon lexicon, int word, Bytes unit_sounds, int units, uint64_t* keys) noexcept nogil

@cython.final
cdef class Index:
    cdef object arrays
    cdef readonly Lexicon lexicon
    cdef const uint32_t* starts
    cdef const uint32_t* entries
    cdef const uint32_t* outlines
    cdef const float* best_priors
    cdef uint32_t rarest[PRIORS]  # the last word whose prior costs no more
    cdef uint32_t bucket_count, entry_count

cdef uint32_t outline(Letters letters, int length) noexcept nogil

cdef inline uint32_t bucket_of(uint64_t key, uint32_t buckets) noexcept nogil:
    return ((key >> 32) * buckets) >> 32

cdef inline uint32_t tag_of(uint64_t key) noexcept nogil:
    return <uint32_t>key & ~<uint32_t>WORD_MASK
