from likelier.spelling.kernel.places cimport Place
from likelier.spelling.rescoring.usage cimport Usage
from likelier.spelling.rescoring.weights cimport RateWeights

# How a passage differs from the usual. All are logarithms, and 0 is no difference.
cdef struct Style:
    double typo_rate
    double novelty_rate  # of unknown words that are no plain typos
    double informality, rarity, fluency, codes

cpdef Style infer(Place place, Usage usage) except *
cdef set_error_rate(Place place, Style style, const RateWeights* w)
cdef follow_dialect(Place place, Usage usage, int refused)
