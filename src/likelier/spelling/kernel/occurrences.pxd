from libc.stdint cimport uint8_t, uint32_t, uint64_t

from likelier.spelling.kernel.flags cimport Block

cdef extern from "Python.h":
    bint Py_UNICODE_ISDECIMAL(uint32_t character) noexcept nogil
    uint32_t Py_UNICODE_TOLOWER(uint32_t character) noexcept nogil

cdef enum:
    LONGEST_TOKEN = 200  # a longer one is data
    MULTIPLIER = 1000003

# The codes of what is no letter, and is not ASCII.
cdef enum:
    OTHER_DIGIT = 129, OTHER_APOSTROPHE = 130, OTHER_MARK = 131

# Flags: first of kinds, and then of parts.
cdef enum:
    NOTABLE = 1, START = 1, END = 2, TOKEN = 4, LINE = 8, EVENT = 16

cdef bint is_in_name(uint8_t code) noexcept nogil
cdef Py_ssize_t next_parts(Block* block, Py_ssize_t* tokens) noexcept nogil
cdef uint32_t small(uint32_t c) noexcept nogil
cdef uint64_t key_of(str word)
