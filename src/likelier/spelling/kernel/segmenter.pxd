cimport cython

from likelier.spelling.kernel.affixes cimport Affixes
from likelier.spelling.kernel.common cimport ASCII
from likelier.spelling.kernel.gaps cimport CELLS, Stretch
from likelier.spelling.kernel.lexicon cimport Lexicon
from likelier.spelling.kernel.ngrams cimport History, Ngrams
from likelier.spelling.kernel.novelty cimport Novelty
from likelier.spelling.kernel.prefixes cimport Prefixes
from likelier.spelling.kernel.pricing cimport Pricing
from likelier.spelling.kernel.search cimport Search

cdef enum:
    STATES = 7  # of damage
    CLEAN = 0
    SOLID = STATES - 2  # the state with no spaces
    VERBATIM = STATES - 1  # the state of code and of other languages, which nothing changes
    KEPT = 2  # paths, for each state at each gap
    PATHS = STATES * KEPT

# The costs of a state of likelier.spelling.segmenting.STATES.
cdef struct Damage:
    double lost, kept  # of a space that was meant
    double stray, tight  # of a gap that was meant to have none
    double opening  # of a line starting in it
    double changes[STATES]  # of each state following it

# The best way found to end a token at some gap.
cdef struct Path:
    double cost
    History history
    short start  # the token's first cell
    unsigned char back  # the path that ends there
    bint spaced  # a space comes before the token

# A path that goes on from a gap, with the gap's cost paid.
cdef struct Departure:
    double cost
    History history
    int slot
    bint spaced

cdef struct Trellis:
    Stretch stretch
    Path paths[CELLS][PATHS]
    Departure departures[PATHS]
    int count  # of departures
    int furthest  # gap that a path has reached
    double credits[STATES]  # the log odds that the text so far gives each state
    bint spaces[CELLS]

@cython.final
cdef class Trail:
    cdef History history
    cdef int state
    cdef bint midline  # the history and state are those of an unfinished line
    cdef bint tagged  # a hashtag comes next
    cdef double cells[STATES]  # the recent characters that were in each state

@cython.final
cdef class Segmenter:
    cdef Search search
    cdef Lexicon lexicon
    cdef Ngrams ngrams
    cdef Novelty novelty
    cdef Prefixes prefixes
    cdef Affixes suffixes
    cdef Pricing pricing
    cdef Damage damage[STATES]
    cdef float gap_costs[ASCII][ASCII][2]  # by the kinds beside a gap: of no space, and of one

    cdef void change_state(self, Trellis* trellis, int i) noexcept nogil
    cdef void depart(self, Trellis* trellis, int i, bint attached) noexcept nogil
    cdef void arrive(self, Trellis* trellis, int i, int j, int word, double cost, int strays) noexcept nogil
    cdef void add_words(self, Trellis* trellis, int i) noexcept nogil
    cdef void add_typed(self, Trellis* trellis, int i) noexcept nogil
    cdef void add_verbatim(self, Trellis* trellis, int i) noexcept nogil
    cdef void add_endings(self, Trellis* trellis, int i, Affixes endings, double cost) noexcept nogil
    cdef void set_out(self, Trellis* trellis, Trail trail) noexcept nogil
    cdef void search_stretch(self, Trellis* trellis) noexcept nogil
    cdef int walk_back(self, Trellis* trellis, Trail trail) noexcept nogil
