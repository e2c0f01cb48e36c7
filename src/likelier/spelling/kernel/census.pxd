from likelier.spelling.kernel.common cimport Tallies, Text
from likelier.spelling.kernel.lexicon cimport Lexicon
from likelier.spelling.kernel.paths cimport Token

cdef bint is_plain_typo(Lexicon lexicon, const Token* token) noexcept nogil
cdef bint mark_quotes(const Text* text, Token* tokens, int count, Py_ssize_t start, bint quoted) noexcept nogil
cdef Tallies take_census(Lexicon lexicon, const Token* tokens, int count) noexcept nogil
cdef void add(Tallies* total, const Tallies* part) noexcept nogil
