from likelier.spelling.kernel.common cimport Text

# OPAQUE stands in a sentence but is no word: a number, a path, an identifier.
# LEAD is a pause after which a capital is no sign of a name, such as a colon or a quote.
cdef enum Kind:
    WORD, OPAQUE, PAUSE, LEAD, STOP, LINE, END

# The last token runs from `start` to `at`.
cdef struct Scanner:
    const Text* text
    Py_ssize_t start, at, chunk_end

cdef Kind advance(Scanner* scanner) noexcept nogil
