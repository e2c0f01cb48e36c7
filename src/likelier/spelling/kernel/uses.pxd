from libc.stdint cimport uint32_t, uint64_t

cdef extern from "Python.h":
    bint Py_UNICODE_ISDECIMAL(uint32_t character) noexcept nogil
    uint32_t Py_UNICODE_TOLOWER(uint32_t character) noexcept nogil

cdef enum:
    LONGEST_TOKEN = 200  # a longer one is data
    MOST_PARTS = 256
    LONGEST_PHRASE = 5  # words
    RING = 8
    MOST_CONTEXTS = 50  # sentences or names for one word, past which more change nothing
    MULTIPLIER = 1000003

cdef struct Span:
    Py_ssize_t start, end

cdef struct Part:
    Span span
    uint64_t key

# Those of a token.
cdef struct Parts:
    size_t count
    Part each[MOST_PARTS]

# The hashes of a line's last words, in a ring.
cdef struct Recent:
    size_t length
    uint64_t words[RING]
