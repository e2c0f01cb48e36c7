cimport cython
from cpython.pythread cimport PyThread_type_lock
from libc.stdint cimport uint64_t

from likelier.spelling.kernel.common cimport Tallies, Text
from likelier.spelling.kernel.paths cimport Token
from likelier.spelling.kernel.spacing cimport Respacing

cdef enum:
    REPEAT_BITS = 11
    MOST_DOUBTS = 4  # of a line that is remembered

# A token that may be wrong.
cdef struct Doubt:
    Py_ssize_t text, start, end  # the text, and its passage
    bint curly  # the line's apostrophes are typographic
    double respaced
    Respacing pair  # whose end is 0 if the doubt is of the token alone
    Tallies passage
    Token token

cdef struct Doubts:
    Doubt* each
    Py_ssize_t count, room

# A line of the text that has this `number`. It has blanks from `start` to `first`, and `end` is
# past its line feed. Its `key` is a hash of it less the blanks around it, or 0 if it is blank.
cdef struct TextLine:
    uint64_t key
    Py_ssize_t number, start, first, end

cdef struct Repeat:
    TextLine line
    Tallies seen
    Doubt* doubts
    Py_ssize_t count

@cython.final
cdef class Repeats:
    cdef uint64_t keys[1 << REPEAT_BITS]
    cdef Repeat* slots
    cdef PyThread_type_lock lock

    cdef bint recall(self, const TextLine* line, Tallies* seen, Doubts* doubts) noexcept nogil
    cdef void remember(self, const TextLine* line, const Tallies* seen, const Doubt* doubts, Py_ssize_t count) noexcept nogil

cdef TextLine line_at(const Text* text, Py_ssize_t number, Py_ssize_t start) noexcept nogil
cdef bint reserve(Doubts* doubts, Py_ssize_t more) noexcept nogil
