cimport cython

from likelier.spelling.kernel.places cimport Place
from likelier.spelling.rescoring.usage cimport Usage
from likelier.spelling.rescoring.weights cimport (
    DialectWeights, KnownWeights, PhraseWeights, RateWeights, UnknownWeights
)

@cython.final
cdef class Rescorer:
    cdef object language, search
    cdef str possessive
    cdef list variants
    cdef double prior, foreign_start
    cdef KnownWeights known
    cdef UnknownWeights unknown
    cdef RateWeights known_rate, unknown_rate
    cdef PhraseWeights known_phrases, unknown_phrases
    cdef DialectWeights dialect

    cpdef weigh(self, Place place, Usage usage)
