from likelier.spelling.kernel.finder cimport Finder
from likelier.spelling.kernel.paths cimport Token

cdef double respacing_odds(Finder finder, const Token* tokens, int i, int count) noexcept nogil
