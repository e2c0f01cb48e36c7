from likelier.spelling.kernel.common cimport Text
from likelier.spelling.kernel.lexicon cimport Lexicon
from likelier.spelling.kernel.paths cimport Token
from likelier.spelling.kernel.search cimport Search

# The logarithms that a reading of likelier.spelling.lattice has.
cdef struct Scores:
    double prior, likelihood, context

# The best other place for the space between two tokens.
cdef struct Respacing:
    double odds  # against all the readings of both tokens
    Py_ssize_t end  # of the second token
    int shift  # letters by which the space moves right, or 0 if it goes
    int stranger  # the entry of the token that is less of a word
    Scores typed, meant

cdef bint respace(Search search, const Text* text, const Token* tokens, int i, int count, Respacing* best) noexcept nogil
cdef list respacings(Lexicon lexicon, const Respacing* pair, str text, Py_ssize_t start, Py_ssize_t space)
