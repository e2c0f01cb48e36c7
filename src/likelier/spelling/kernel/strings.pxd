cdef str lowered(str word)
cdef str fold(str word)
cdef Py_UCS4 at(str text, Py_ssize_t index) noexcept
cdef Py_UCS4 first_mark(str text) noexcept
cdef Py_UCS4 last_mark(str text) noexcept
