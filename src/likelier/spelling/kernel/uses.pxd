from libc.stdint cimport uint32_t

cdef extern from "Python.h":
    bint Py_UNICODE_ISDECIMAL(uint32_t character) noexcept nogil

cdef struct Span:
    Py_ssize_t start, end

# A token that needs Python, with its neighbours.
cdef struct Notable:
    Span before, token, after
    bint is_counted
