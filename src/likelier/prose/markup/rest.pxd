from likelier.prose.kernel.characters cimport Char, Index

cdef class RestReader:
    cdef str text
    cdef list source, lines, indents, starts, guards
    cdef Index count

    cpdef read(self, list rows, mask_of)
    cdef str line(self, Index row)
    cdef Index indent(self, Index row) except -2
    cdef Index start(self, Index row) except -1
    cdef Index block(self, Index row) except -1
    cdef holding_prose(self, Index row)
    cdef Index code(self, Index row) except -1
    cdef enter_item(self, Index row, Index length)
    cdef bint is_adornment(self, Index row) except -1
    cdef Index adornment(self, Index row) except -1
    cdef Index table(self, Index row) except -1
    cdef Index end_of_literal(self, Index row) except -1
    cdef Index end_of_paragraph(self, Index row) except -1
    cdef Index end_of_indented(self, Index row, Index depth) except -1
    cdef Index erase(self, Index row, Index end) except -1
    cdef erase_start(self, Index row, Index length)

cdef Char first_mark(str line) noexcept
