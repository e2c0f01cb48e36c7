cimport cython
from libc.stdint cimport uint8_t, uint64_t

from likelier.spelling.kernel.common cimport Spans, Text
from likelier.spelling.kernel.flags cimport Block, Key
from likelier.spelling.kernel.keys cimport KeyTable
from likelier.spelling.kernel.lexicon cimport Lexicon, Typed
from likelier.spelling.kernel.search cimport Search

cdef enum:
    MOST_NEAR = 1400  # parts that are one slip from another
    SURE_LISTED = 6  # letters; a shorter listed typo may be an abbreviation
    FILTER_BITS = 19

cdef enum Status:
    EMPTY, NEW, WORD, LISTED_SLIP, STRANGE

cdef struct Entry:
    Key key
    int times, files
    int joined  # times that it touches another part
    int last_text  # the number of the last call that met it
    Status status

# A text's different parts: the unknown ones, and the number of the others.
cdef struct Tally:
    Text text
    Spans unknown
    Py_ssize_t known

@cython.final
cdef class PartIndex:
    cdef Search search
    cdef Lexicon lexicon
    cdef Entry* entries
    cdef KeyTable pairs  # of parts that follow each other in a name
    cdef size_t capacity, size
    cdef int calls
    cdef uint8_t met[1 << (FILTER_BITS - 3)]  # a bit for the hash of each part, which fits in a cache
    cdef readonly long long tokens, words, slips

    cdef inline Entry* slot(self, Key key, uint64_t code) noexcept nogil
    cdef Entry* entry(self, str part)
    cdef int neighbours(self, Key own, int length, Entry** found) noexcept nogil
    cpdef dict near(self, str part)
    cdef bint make_room(self) noexcept nogil
    cdef void spell(self, Block* block, Py_ssize_t part, Typed* typed) noexcept nogil
    cdef Status status_of(self, Block* block, Py_ssize_t part) noexcept nogil
    cdef Py_ssize_t count_uses(self, Block* block, Py_ssize_t count, int sign) noexcept nogil
    cdef bint tally(self, Block* block, int sign, Tally* job) noexcept nogil
