cimport cython
from libc.stdint cimport uint16_t, uint32_t, uint64_t

from likelier.spelling.kernel.common cimport Text
from likelier.spelling.kernel.tokens cimport Kind, Scanner

# The first entries have no spelling. GAP stands for no word at all.
cdef enum:
    EDGE, GAP, CODE, NUMBER, PROPER_NAME, MARK, RARE, UNSPELLED

cdef enum:
    REACH = 8  # symbols on each side that the network reads
    LINE_ROOM = 384  # symbols in a line, or in some sentences of a long one
    INITIALS = 27  # a to z, and any other
    SHAPES = 4 * INITIALS

cdef struct Item:
    uint16_t entry
    uint16_t row  # of the network's tables: the entry itself, or else its class
    uint16_t shape  # its case, and its first letter if it has only a class

# Item REACH is the first. Those before it and after the last are edges.
cdef struct Line:
    int end
    Item items[LINE_ROOM + 2 * REACH]

@cython.final
cdef class Symbols:
    cdef object arrays
    cdef const uint16_t* slots
    cdef const uint32_t* keys
    cdef const uint16_t* classes
    cdef uint32_t slot_count
    cdef int one  # the entry of that word
    cdef readonly int size, rows

    cdef int find(self, uint64_t code) noexcept nogil
    cdef Item word(self, const Text* text, Py_ssize_t start, Py_ssize_t end) noexcept nogil
    cdef void add_mark(self, Line* line, uint32_t mark) noexcept nogil
    cdef int add(self, Line* line, const Scanner* scanner, Kind kind) noexcept nogil

cdef void begin(Line* line) noexcept nogil
cdef void finish(Line* line) noexcept nogil
