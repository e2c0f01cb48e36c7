cimport cython
from libc.stdint cimport uint16_t, uint32_t, uint64_t

from likelier.spelling.kernel.affixes cimport Affixes
from likelier.spelling.kernel.common cimport MAX_LENGTH, Bytes, Letters, Symbol, Text

# A word as it was typed, in the model's symbols.
cdef struct Typed:
    Symbol letters[MAX_LENGTH]
    int length
    int case  # a Case
    int apostrophes
    bint foreign  # holds a letter that the language hardly uses

cdef struct Spelling:
    Letters letters
    int length

@cython.final
cdef class Alphabet:
    cdef object table
    cdef Letters symbols
    cdef uint32_t characters
    cdef readonly str letters
    cdef readonly object language
    cdef Affixes clitics
    cdef dict capitals
    cdef readonly int native, classes, apostrophe

    cdef Symbol symbol(self, uint32_t code) noexcept nogil
    cdef bint read(self, const Text* text, Py_ssize_t start, Py_ssize_t end, Typed* typed) noexcept nogil
    cdef int stem_length(self, const Typed* typed) noexcept nogil
    cdef str cased(self, str word, int case)

@cython.final
cdef class Lexicon:
    cdef object arrays
    cdef readonly Alphabet alphabet
    cdef readonly int size, known
    cdef const uint32_t* starts
    cdef const uint32_t* slots
    cdef const uint32_t* unit_starts
    cdef const uint16_t* units
    cdef Letters letters
    cdef const float* priors
    cdef Bytes capitals, traits
    cdef const signed char* informality
    cdef uint32_t letter_count, slot_count, unit_count

    cdef Spelling spelling(self, int word) noexcept nogil
    cdef Spelling pronunciation(self, int word) noexcept nogil
    cdef uint32_t slot(self, uint64_t code) noexcept nogil
    cdef void anticipate(self, Letters letters, int length) noexcept nogil
    cdef int find(self, Letters letters, int length) noexcept nogil
    cdef int traits_of(self, int word) noexcept nogil
    cpdef str text(self, int word)
    cpdef int number(self, str word) except -2

cdef uint64_t digest(Letters letters, int length) noexcept nogil
