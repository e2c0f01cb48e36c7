cimport cython

from likelier.spelling.kernel.common cimport Text
from likelier.spelling.kernel.lexicon cimport Lexicon
from likelier.spelling.kernel.network cimport Network
from likelier.spelling.kernel.ngrams cimport Ngrams
from likelier.spelling.kernel.paths cimport Token
from likelier.spelling.kernel.search cimport Search
from likelier.spelling.kernel.symbols cimport Item, Line

@cython.final
cdef class Scorer:
    cdef Network network
    cdef Search search
    cdef Lexicon lexicon
    cdef Ngrams ngrams
    cdef Text letters, spellings
    cdef double screen, screen_fit, screen_noise, good_fit, reach, beam

    cdef Item item_of(self, int word, int case) noexcept nogil
    cdef int word_of(self, int entry) noexcept nogil
    cdef double ngram_lift(self, const Token* tokens, int i, int count, int word) noexcept nogil
    cdef bint are_one_word(self, const Token* first) noexcept nogil
    cdef bint is_screened(self, const Token* token) noexcept nogil
    cdef void lift_readings(self, Token* token, const Line* line) noexcept nogil
    cdef void challenge(self, Token* tokens, int i, int count, const Line* line) noexcept nogil
    cdef void explain_away(self, Token* tokens, int i, int count, Line* line) noexcept nogil
    cdef void score(self, Token* tokens, int count, Line* line) noexcept nogil
