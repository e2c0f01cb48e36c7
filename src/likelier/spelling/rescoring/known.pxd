from likelier.spelling.kernel.places cimport Place, Reading
from likelier.spelling.rescoring.usage cimport Usage
from likelier.spelling.rescoring.weights cimport KnownWeights

cdef double SMALL_WORD

cdef weigh_known(Place place, Usage usage, double informality, const KnownWeights* w, double power)
cpdef tuple pair_of(Reading typed, Reading meant)
cpdef tuple after_word(Place place, tuple pair)
