from likelier.prose.kernel.characters cimport Index
from likelier.prose.markup.rest cimport RestReader

cdef class CommentReader(RestReader):
    cdef enter_item(self, Index row, Index length)
    cdef bint is_adornment(self, Index row) except -1
    cdef Index code(self, Index row) except -1
    cdef Index end_of_verbatim(self, Index first) except -1
    cdef bint is_set_off(self, Index row) except -1
