cimport cython

from likelier.spelling.kernel.common cimport Tallies

# As in likelier.spelling.lattice.Error.
cdef enum:
    HOMOPHONE_ERROR = 2, MIX_UP_ERROR, APOSTROPHE_ERROR, NUMBER_ERROR, TENSE_ERROR, DERIVATION_ERROR

# places.pyi says what each field means.
@cython.final
@cython.no_gc
cdef class Reading:
    cdef public str word, twin
    cdef public double prior, likelihood, context, document, neural
    cdef public double capitals, stakes, other_context
    cdef public int traits, error
    cdef public object features

    cdef Reading copy(self)
    cpdef double score(self) noexcept

@cython.final
@cython.no_gc
cdef class Place:
    cdef public Py_ssize_t start, end
    cdef public list readings
    cdef public str before, after, language
    cdef public double foreign, respaced, contest
    cdef public bint is_quoted, is_final
    cdef Tallies seen  # `passage`

    cdef Reading reading(self, Py_ssize_t index)
    cdef double total(self, double* best) except? -1
    cdef double posterior(self, Py_ssize_t index) except? -1
    cpdef merge(self)

cdef Reading new_reading(str word, double prior, double likelihood, double context, int traits)
cdef object as_census(const Tallies* seen)
cdef Tallies as_tallies(object census) except *
