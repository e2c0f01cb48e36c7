cimport cython

from likelier.spelling.kernel.common cimport Letters, Symbol

cdef enum:
    MAX_AFFIXES = 64
    MAX_AFFIX = 8  # letters

@cython.final
cdef class Affixes:
    cdef Symbol letters[MAX_AFFIXES][MAX_AFFIX]
    cdef int lengths[MAX_AFFIXES]
    cdef int count

    cdef int opening(self, Letters letters, int length) noexcept nogil
    cdef bint ends(self, int affix, Letters letters, int length) noexcept nogil
    cdef int stem_length(self, Letters letters, int length) noexcept nogil
