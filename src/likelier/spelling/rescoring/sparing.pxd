from likelier.spelling.kernel.places cimport Place
from likelier.spelling.rescoring.usage cimport Usage
from likelier.spelling.rescoring.weights cimport DialectWeights

cdef spare_other_languages(Place place, Usage usage, double start_cost)
cdef spare_dialect(Place place, Usage usage, const DialectWeights* w)
cdef spare_spaces(Place place)
cdef spare_surnames(Place place)
cdef spare_misplaced_spaces(Place place)
cdef weigh_variants(Place place, list variants, int refused)
cdef spare_forms(Place place, bint is_rare)
cdef spare_mentions(Place place, language)
