cimport cython

from likelier.spelling.kernel.common cimport Bytes, Letters
from likelier.spelling.kernel.gaps cimport Stretch
from likelier.spelling.kernel.lexicon cimport Lexicon
from likelier.spelling.kernel.novelty cimport Novelty

# likelier.spelling.segmenting.Costs says what each one means.
cdef struct Costs:
    double prior, context, seen, fragment, letter, cut_letter, whole, personal, clitic, suffix, contraction, apostrophe
    double lowered, stray_capital, acronym, shouted, mixed
    double novel, novel_letters, name, name_letters, upper, upper_letter, long_letter, joined, tagged
    double typed, listed, compound, camel, camel_letter
    double verbatim, verbatim_letter, verbatim_mark, random_letter
    double usual_share, usual_cells

@cython.final
cdef class Pricing:
    cdef Lexicon lexicon
    cdef Novelty novelty
    cdef Costs costs
    cdef Bytes foreign
    cdef double case_costs[5][256]

    cdef int contraction(self, int entry, Letters letters, int length) noexcept nogil
    cdef double entry_cost(self, int entry, int length, int case, bint whole) noexcept nogil
    cdef double guess_cost(self, double spelling, int length, int case, bint cased) noexcept nogil
    cdef double compound_cost(self, Letters letters, int length) noexcept nogil
    cdef double typed_cost(self, const Stretch* stretch, int i, int j, int case) noexcept nogil
    cdef double verbatim_cost(self, const Stretch* stretch, int i, int j) noexcept nogil
