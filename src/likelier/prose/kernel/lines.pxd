from likelier.prose.kernel.characters cimport Index, Prefiltered

cdef enum:
    BLANK = -1  # the indent of a line that has nothing else

cdef Index indent_of(str text, Index start, Index end) noexcept
cpdef list unplain_rows(str text, Prefiltered signs, frozenset keywords)
cpdef str by_paragraph(str text, mask_of)
cpdef str gap(Index length)
