cimport cython
from libc.stdint cimport uint32_t

from likelier.spelling.kernel.channel cimport Channel, Observation
from likelier.spelling.kernel.common cimport MAX_LENGTH, Letters, Text, Weights
from likelier.spelling.kernel.distance cimport Pattern
from likelier.spelling.kernel.index cimport Index, Keys
from likelier.spelling.kernel.lexicon cimport Lexicon, Spelling, Typed
from likelier.spelling.kernel.ngrams cimport Ngrams
from likelier.spelling.kernel.novelty cimport Novelty

cdef enum:
    AS_TYPED = -2  # the candidate that changes nothing
    VISITS = 256

cdef enum Rule:
    LEARNED, NEAREST, FLAT

# Personal words are numbered after the model's own.
cdef struct Candidate:
    int word
    int second  # of two words that were run together; otherwise 0
    double channel  # -log P(typed | meant)
    double cost  # that, with the prior

# The best candidates so far, in order. One is wanted only if it costs at most `limit`.
cdef struct Shortlist:
    Candidate* best
    int count, room
    double limit, beam

cdef struct Job:
    Text text
    Candidate best
    int case

cdef struct Query:
    const Typed* typed
    Observation seen
    Pattern pattern
    uint32_t outline
    int visited[VISITS]

@cython.final
cdef class Search:
    cdef readonly Lexicon lexicon
    cdef Index index, personal
    cdef Keys keys
    cdef Channel channel
    cdef Ngrams ngrams
    cdef Novelty novelty
    cdef Weights weights
    cdef Rule rule
    cdef const uint32_t* rival_starts
    cdef const uint32_t* rivals
    cdef uint32_t rival_count
    cdef double length_costs[MAX_LENGTH + 1]
    cdef double floors[4][2 * MAX_LENGTH + 1]

    cdef double channel_cost(self, Query* query, Lexicon lexicon, int word, int ring, double limit) noexcept nogil
    cdef void scan(self, Query* query, Index index, int offset, int ring, Shortlist* found) noexcept nogil
    cdef void split(self, const Typed* typed, double joined, Shortlist* found) noexcept nogil
    cdef void recall(self, Query* query, int word, Shortlist* found) noexcept nogil
    cdef void gather(self, const Typed* typed, int word, Shortlist* found) noexcept nogil
    cdef bint is_personal(self, Letters letters, int length) noexcept nogil
    cdef bint lists(self, Letters letters, int length) noexcept nogil
    cdef bint doubts(self, const Typed* typed, int word) noexcept nogil
    cdef bint accepts(self, const Typed* typed, int word) noexcept nogil
    cdef double own_cost(self, const Typed* typed, int word) noexcept nogil
    cdef int rank(self, const Text* text, Shortlist* found) noexcept nogil
    cdef str text(self, const Candidate* candidate, int case, bint curly)

cdef void offer(Shortlist* found, Candidate candidate) noexcept nogil
