from likelier.spelling.kernel.flags cimport Block, Key

cdef enum:
    FEWEST_SWITCHES = 4  # of case or to digits, which make a token data

# Flags: first of tokens, and then of parts.
cdef enum:
    SWITCH = 1, ADDRESS = 2, NOTABLE = 4, START = 1, END = 2

cdef Py_ssize_t next_parts(Block* block) noexcept nogil
cdef Key key_of(str part)
