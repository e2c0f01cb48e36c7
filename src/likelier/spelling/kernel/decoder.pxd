cimport cython

from likelier.spelling.kernel.common cimport Tallies, Bytes, Text, Scalars
from likelier.spelling.kernel.finder cimport Finder
from likelier.spelling.kernel.paths cimport ROOM, WINDOW, Step, Token
from likelier.spelling.kernel.lexicon cimport Lexicon
from likelier.spelling.kernel.ngrams cimport LOOKUPS, Lookup, Ngrams
from likelier.spelling.kernel.places cimport Place
from likelier.spelling.kernel.reader cimport Reader
from likelier.spelling.kernel.repeats cimport Doubt, Doubts, Repeats
from likelier.spelling.kernel.scorer cimport Scorer
from likelier.spelling.kernel.search cimport Search
from likelier.spelling.kernel.spacing cimport Respacing
from likelier.spelling.kernel.symbols cimport Line
from likelier.spelling.kernel.tokens cimport Scanner

# A rival that context may favour. Its two lookups are of itself and of the word after it.
cdef struct Challenge:
    int token
    double prior, cost, limit

cdef struct Workspace:
    Token tokens[WINDOW]
    Line line
    bint quoted  # at the end of the last window
    Step steps[WINDOW + 1]
    double odds[WINDOW]  # that a token is in another language, given those before it
    double ratios[WINDOW]
    Respacing pairs[WINDOW]  # of each token and the next
    Lookup lookups[LOOKUPS]
    Challenge challenges[ROOM * WINDOW]
    int challenged
    Tallies in_line
    Tallies* total
    Doubts doubts

@cython.final
cdef class Decoder:
    cdef object arrays
    cdef Search search
    cdef Finder finder
    cdef Reader reader
    cdef Repeats repeats
    cdef Scorer scorer
    cdef Lexicon lexicon
    cdef Ngrams ngrams
    cdef Scalars weights
    cdef Bytes foreign
    cdef const unsigned int* twins
    cdef int refused

    cdef void propose(self, Token* token) noexcept nogil
    cdef int twin(self, int word) noexcept nogil
    cdef bint respell(self, Token* token) noexcept nogil
    cdef void challenge(self, Workspace* work, int i, int count) noexcept nogil
    cdef void admit_rivals(self, Workspace* work) noexcept nogil
    cdef void set_lifts(self, Workspace* work, int count) noexcept nogil
    cdef bint is_mix_up(self, int word, int rival) noexcept nogil
    cdef void pair_up(self, Token* token, int other) noexcept nogil
    cdef double foreign_ratio(self, const Token* token) noexcept nogil
    cdef bint is_borrowed(self, const Token* token) noexcept nogil
    cdef double find_other_languages(self, Workspace* work, int count) noexcept nogil
    cdef Tallies decode_window(self, Workspace* work, const Text* text, int count) noexcept nogil
    cdef bint decode_text(self, Workspace* work, const Text* text, Py_ssize_t number) noexcept nogil
    cdef bint decode_line(self, Workspace* work, Scanner scanner, Py_ssize_t end, Py_ssize_t number) noexcept nogil
    cdef list corrections(self, const Doubt* doubt, str text)
    cdef Place place(self, const Doubt* doubt, str text)
