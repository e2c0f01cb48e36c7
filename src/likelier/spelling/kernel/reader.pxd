cimport cython

from likelier.spelling.kernel.affixes cimport Affixes
from likelier.spelling.kernel.common cimport Letters, Text
from likelier.spelling.kernel.paths cimport Token
from likelier.spelling.kernel.lexicon cimport Lexicon, Typed
from likelier.spelling.kernel.search cimport Search
from likelier.spelling.kernel.symbols cimport Line, Symbols
from likelier.spelling.kernel.tokens cimport Scanner

cdef enum:
    MAX_TITLES = 64

@cython.final
cdef class Reader:
    cdef Search search
    cdef Lexicon lexicon
    cdef Symbols symbols
    cdef Affixes clipped_ends, clipped_starts, elisions
    cdef int titles[MAX_TITLES]
    cdef int title_count

    cdef void look_up_all(self, const Text* text, Token* tokens, int first, int end) noexcept nogil
    cdef void look_up(self, Token* token) noexcept nogil
    cdef bint is_half(self, const Text* text, const Token* token) noexcept nogil
    cdef bint are_halves(self, const Typed* left, const Typed* right) noexcept nogil
    cdef bint is_fragment(self, const Typed* typed) noexcept nogil
    cdef int traits(self, Letters letters, int length) noexcept nogil
    cdef bint is_clipped(self, const Text* text, const Token* token) noexcept nogil
    cdef bint drop_elision(self, const Text* text, Token* token) noexcept nogil
    cdef bint is_title(self, const Token* token) noexcept nogil
    cdef void judge_capitals(self, Token* tokens, int count) noexcept nogil
    cdef int read(self, Scanner* scanner, Token* tokens, Line* line) noexcept nogil
