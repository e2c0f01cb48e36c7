from likelier.spelling.kernel.places cimport Place
from likelier.spelling.rescoring.usage cimport Usage
from likelier.spelling.rescoring.weights cimport UnknownWeights

cdef weigh_unknown(Place place, Usage usage, double informality, const UnknownWeights* w, double power)
