from likelier.spelling.kernel.places cimport Place

cpdef mark_apostrophes(Place place)
cpdef keep_whole_words(Place place)
cdef move_apostrophe(Place place, str possessive)
