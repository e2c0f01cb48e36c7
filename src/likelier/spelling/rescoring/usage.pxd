cimport cython

from likelier.spelling.kernel.common cimport Tallies
from likelier.spelling.kernel.places cimport Place, Reading
from likelier.spelling.rescoring.weights cimport PhraseWeights

cdef enum:
    CACHE_WORDS = 2000  # the model's frequencies count as this many words of the document

cdef struct Use:
    double times, sentences, names

@cython.final
cdef class Usage:
    cdef Tallies census
    cdef double tokens
    cdef dict uses, phrases
    cdef object vocabulary
    cdef bint has_vocabulary

    cdef Use use(self, str word) except *
    cdef double times(self, str phrase) except -1

cdef double document_lift(Reading reading, Usage usage, double power, int own) except? -1
cdef weigh_phrases(Place place, Usage usage, const PhraseWeights* w)
