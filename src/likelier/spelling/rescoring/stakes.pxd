from likelier.spelling.kernel.places cimport Place, Reading
from likelier.spelling.rescoring.usage cimport Usage

cdef bint is_rare(Reading reading) noexcept
cdef raise_stakes(Place place, Usage usage, bint is_search)
