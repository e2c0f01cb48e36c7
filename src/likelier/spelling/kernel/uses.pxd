from libc.stdint cimport uint32_t, uint64_t

cdef extern from "Python.h":
    bint Py_UNICODE_ISDECIMAL(uint32_t character) noexcept nogil
    uint32_t Py_UNICODE_TOLOWER(uint32_t character) noexcept nogil

cdef enum:
    LONGEST_TOKEN = 200  # a longer one is data
    LONGEST_PHRASE = 5  # words
    MOST_CONTEXTS = 50  # sentences or names for one word, past which more change nothing
    MULTIPLIER = 1000003

# The codes of what is no letter, and is not ASCII.
cdef enum:
    OTHER_DIGIT = 129, OTHER_APOSTROPHE = 130, OTHER_MARK = 131

# Flags
cdef enum:
    NOTABLE = 1, START = 1, END = 2, TOKEN = 4, LINE = 8, EVENT = 16
