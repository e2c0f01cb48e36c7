cimport cython
from libc.stdint cimport int8_t, int16_t, uint32_t

from likelier.spelling.kernel.common cimport Bytes, Range
from likelier.spelling.kernel.symbols cimport Item, Symbols

cdef enum:
    VECTOR = 128
    WIDEST = 2048  # inputs or outputs of a layer
    MAX_LAYERS = 16
    SCREEN_REACH = 3
    SCREEN_VECTOR = 32
    MOST_ROWS = 32  # that the screen scores at once
    LARGEST_INPUT = 8000  # of a layer, in steps: WIDEST of them times 127 fit in 32 bits
    STEPS = 256  # for each unit of a last state
    LARGEST_STATE = 30000

ctypedef const int8_t* Vector

cdef struct Layer:
    const int8_t* weights
    const float* scales  # of each output's weights
    const float* biases
    int inputs, outputs

# What a context says of the word in it.
cdef struct Guess:
    int16_t vector[VECTOR]
    float shared  # a term of every word's lift

@cython.final
cdef class Network:
    cdef readonly Symbols symbols
    cdef readonly str spellings
    cdef object arrays
    cdef Layer layers[MAX_LAYERS]
    cdef int depth, screen_rows
    cdef float screen_scale, screen_vector_scale
    cdef const int8_t* vectors
    cdef const float* vector_scales
    cdef const float* lifts
    cdef const int8_t* screen_inputs
    cdef const int8_t* screen_vectors
    cdef const int8_t* screen_leads
    cdef Bytes priors
    cdef const uint32_t* spelling_starts
    cdef const uint32_t* rival_starts
    cdef const uint32_t* rivals
    cdef uint32_t rival_count

    cdef int row_of(self, int entry, int rows) noexcept nogil
    cdef Range rivals_of(self, int entry) noexcept nogil
    cdef double prior_cost(self, int entry) noexcept nogil
    cdef Vector screen_input(self, const Item* item, int j) noexcept nogil
    cdef void anticipate(self, const Item* item) noexcept nogil
    cdef double screen(self, const Item* item) noexcept nogil
    cdef void guess(self, const Item* before, const Item* after, Guess* guess) noexcept nogil
    cdef double lift(self, const Guess* guess, int row) noexcept nogil
