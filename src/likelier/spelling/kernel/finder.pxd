cimport cython
from cpython.pythread cimport PyThread_type_lock
from libc.stdint cimport uint32_t, uint64_t

from likelier.spelling.kernel.channel cimport Channel, Observation
from likelier.spelling.kernel.common cimport MAX_LENGTH, Scalars
from likelier.spelling.kernel.distance cimport Pattern
from likelier.spelling.kernel.index cimport MAX_KEYS, Index, Keys
from likelier.spelling.kernel.lexicon cimport Lexicon, Typed
from likelier.spelling.kernel.ngrams cimport Ngrams
from likelier.spelling.kernel.novelty cimport Novelty
from likelier.spelling.kernel.shortlist cimport Candidate, Shortlist

cdef enum:
    VISITS = 256
    QUEUE = 6
    MEMO_BITS = 12
    MEMO_ROOM = 7  # candidates, which is as many as running text asks for

cdef enum Rule:
    LEARNED, NEAREST, FLAT

cdef struct Prospect:
    int word
    double surcharge  # on its floor, for the typed letters that it lacks
    double bound  # the least that it can cost

# The keys of one ring.
cdef struct Probes:
    int count
    uint64_t keys[MAX_KEYS]

cdef struct Query:
    const Typed* typed
    Observation seen
    Pattern pattern
    uint32_t outline
    int visited[VISITS]
    Prospect queue[QUEUE]
    int waiting
    double guess  # what each edit past the second saves

# A search and its result. Text repeats its unknown words, which are mostly names and terms.
cdef struct Memo:
    Typed typed
    int word, room, count
    double limit, beam, last_limit
    Candidate best[MEMO_ROOM]

@cython.final
cdef class Finder:
    cdef Lexicon lexicon
    cdef Index index, personal
    cdef Keys keys
    cdef Channel channel
    cdef Ngrams ngrams
    cdef Novelty novelty
    cdef Scalars weights
    cdef Rule rule
    cdef bint unlisted
    cdef const uint32_t* rival_starts
    cdef const uint32_t* rivals
    cdef uint32_t rival_count
    cdef Memo* memos
    cdef char is_filled[1 << MEMO_BITS]  # so that no page of the memos is read before it is written
    cdef PyThread_type_lock lock  # of the memos. Nobody waits for it.
    cdef double length_costs[MAX_LENGTH + 1]
    cdef double floors[4][2 * MAX_LENGTH + 1]

    cdef double prior_cost(self, const Typed* typed, Lexicon lexicon, int word) noexcept nogil
    cdef double channel_cost(self, Query* query, Lexicon lexicon, int word, int ring, double surcharge, double limit) noexcept nogil
    cdef bint is_promising(self, Index index, int length, int ring, double limit) noexcept nogil
    cdef void enlist(self, Query* query, Index index, int word, int ring, double limit) noexcept nogil
    cdef void examine(self, Query* query, Index index, int ring, Shortlist* found) noexcept nogil
    cdef uint32_t rarest(self, Index index, int ring, double limit) noexcept nogil
    cdef void scan(self, Query* query, Index index, int ring, const Probes* probes, Shortlist* found) noexcept nogil
    cdef void split(self, const Typed* typed, double joined, Shortlist* found) noexcept nogil
    cdef void recall(self, Query* query, int word, Shortlist* found) noexcept nogil
    cdef void search(self, const Typed* typed, int word, double guess, int last_ring, Shortlist* found) noexcept nogil
    cdef void gather(self, const Typed* typed, int word, double guess, Shortlist* found) noexcept nogil
    cdef void anticipate(self, const Typed* typed) noexcept nogil
    cdef void probe(self, const Typed* typed, int ring, Probes* probes) noexcept nogil
