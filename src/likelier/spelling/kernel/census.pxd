from likelier.spelling.kernel.lexicon cimport Lexicon
from likelier.spelling.kernel.paths cimport Token

# likelier.spelling.lattice.Census says what each one counts.
cdef struct Tallies:
    double words, known, typos, unknown, codes, capitals, lapses, rarity, fluency, informality
    double american, british, foreign

cdef bint is_plain_typo(Lexicon lexicon, const Token* token) noexcept nogil
cdef Tallies take_census(Lexicon lexicon, const Token* tokens, int count) noexcept nogil
cdef void add(Tallies* total, const Tallies* part) noexcept nogil
