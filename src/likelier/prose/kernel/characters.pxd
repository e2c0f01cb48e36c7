cimport cython

ctypedef Py_ssize_t Index
ctypedef Py_UCS4 Char
ctypedef unsigned long long Bits

cdef enum:
    STRETCH = 8  # characters that are passed over at once

@cython.final
cdef class Prefiltered:
    cdef readonly str pattern
    cdef readonly tuple literals
    cdef object match
    cdef bint is_anchored, skips_blanks
    # For a character's low byte, a bit for each literal that may have it first, or second.
    # Literals that are 64 apart share one.
    cdef Bits firsts[256]
    cdef Bits seconds[256]

    cdef Index find(self, str text, Index at, Index stop, Index* end) noexcept
    cdef inline Index length_at(self, str text, Index at, Index stop, Bits bits) noexcept
    cdef inline Bits may_start(self, unsigned char* lows, Index width) noexcept
    cdef bint has_literal(self, str text, Index start, Index stop) noexcept
    cpdef search(self, str text, Index start=*)
    cpdef str sub(self, replace, str text)

cpdef str merge_objects(str mask)
cpdef str join_lines(str text, Index shortest, Index longest)
