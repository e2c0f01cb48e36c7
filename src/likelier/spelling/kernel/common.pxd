# Types and one-line helpers that the whole kernel shares.
from cpython.mem cimport PyMem_RawMalloc
from cpython.memoryview cimport PyMemoryView_GET_BUFFER
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport realloc
from libc.string cimport memcmp, memset

ctypedef uint16_t Symbol  # a letter's rank in the model's alphabet; 0 is the edge of a word
ctypedef const Symbol* Letters
ctypedef const uint8_t* Bytes

cdef enum:
    MAX_LENGTH = 48  # letters in a word; the longest in English dictionaries has 45
    BOUNDARY = 0  # the word that stands between sentences
    UNKNOWN = -1  # a word that the lexicon lacks
    NOVEL = -3  # such a word in text, which the language model treats as a rare one
    TENTHS = 10  # a cost stored in one byte counts tenths of a nat
    LISTED_TYPO = 45  # only the entries of listed typos have a dearer prior
    IMPOSSIBLE = 1000000  # a cost above every real one
    PROPER = 255  # the share of capitals of a word that always has one
    FIFTIETHS = 50  # informality is stored in these

# As in likelier.spelling.lattice.Trait. A model stores the first four.
cdef enum:
    AMERICAN = 1, BRITISH = 2, TERM = 4, NAME = 8, LISTED = 16, KNOWN = 32, SEEN = 64
    PLAIN_TYPO = 128, MIX_UP = 256, ADDS_APOSTROPHE = 512, INFLECTED = 1024

# The characters that the kernel looks for.
cdef enum:
    LINE_FEED = 10, RETURN = 13, BLANK = 32, EXCLAMATION = 33, QUOTE = 34, AMPERSAND = 38
    APOSTROPHE = 39, BRACKET = 40, COMMA = 44, HYPHEN = 45, DOT = 46, COLON = 58, SEMICOLON = 59
    QUESTION = 63, ASCII = 128, ACUTE = 0xB4, MIDDLE_DOT = 0xB7, DANDA = 0x964
    TRUE_HYPHEN = 0x2010, DASH = 0x2014, OPENING_QUOTE = 0x2018, CURLY_APOSTROPHE = 0x2019
    CURLY_QUOTE = 0x201D, PRIME = 0x2032, SLASH = 47, ZERO = 48, FILLER = 0xFFFC

# How a word was typed. OPENING is a capital that only starts a sentence.
cdef enum Case:
    LOWER, OPENING, CAPITAL, UPPER, MIXED

ctypedef int Grid[MAX_LENGTH + 1][MAX_LENGTH + 1]  # for aligning two words

cdef struct Range:
    uint32_t start
    uint32_t end

cdef struct Span:
    Py_ssize_t start, end

# A list that grows. Free its `each`.
cdef struct Spans:
    Span* each
    Py_ssize_t count, room

# A str's storage, which can be read without the GIL while the str is alive.
cdef struct Text:
    int kind
    void* data
    Py_ssize_t length

# likelier.spelling.census.Census says what each one counts.
cdef struct Tallies:
    double words, known, typos, unknown, codes, capitals, lapses, rarity, fluency, informality
    double american, british, foreign, suspects, quoted, quoted_suspects

# The flat form of likelier.spelling.weights, which says what each one means.
cdef struct Scalars:
    double prior, context, unigram, lowered_name, stray_capital
    double edit_scale, edit_base, sound_scale, sound_base, blend, further_edit, length
    double floor_one, floor_two, floor_far, floor_step, floor_distant, floor_letter
    double joined, coinage, misplaced, split, listed
    double listed_doubt, letter_cap, name_scale, letter_scale, formed, stem, attested
    double novel, novel_opening, novel_name, novel_upper
    double alone, alone_name, mistaken, tolerance, intolerance, guess, guess_rarity
    double threshold, typo, far_fetched, renamed, brevity, reach, beam
    double real_apostrophe, real_mix_up, real_homophone, real_slip, real_scale
    double least_homophone, least_mix_up, least_slip, real_reach, good_fit, best_fit
    double foreign_start, foreign_switch, foreign_novel, foreign_slip, foreign_rare, foreign_most

cdef extern from *:
    """
    #if defined(__GNUC__)
    #define likelier_prefetch(p) __builtin_prefetch(p)
    #else
    #define likelier_prefetch(p) ((void)0)
    #endif
    """
    void prefetch "likelier_prefetch"(const void* address) noexcept nogil

cdef extern from *:
    """
    #if defined(__x86_64__) && defined(__GLIBC__) && defined(__GNUC__) && !defined(__clang__)
    #if __GNUC__ >= 12
    #define likelier_clones target_clones("arch=x86-64-v4", "avx2", "default")
    #else
    #define likelier_clones target_clones("avx2", "default")
    #endif
    // Reassociation turns tests of a character into one of a bit, which no vector can do.
    #define likelier_vectorised __attribute__((likelier_clones, optimize("O3,no-tree-reassoc"))) void
    #else
    #define likelier_vectorised void
    #endif
    """
    # As a return type, it also compiles a function for AVX. Integer sums are the same either way.
    ctypedef void Vectorised "likelier_vectorised"

cdef extern from "Python.h":
    int PyUnicode_KIND(object text)
    void* PyUnicode_DATA(object text)
    Py_ssize_t PyUnicode_GetLength(object text) except -1
    uint32_t PyUnicode_READ(int kind, const void* data, Py_ssize_t index) noexcept nogil
    bint Py_UNICODE_ISALPHA(uint32_t character) noexcept nogil
    bint Py_UNICODE_ISALNUM(uint32_t character) noexcept nogil
    bint Py_UNICODE_ISSPACE(uint32_t character) noexcept nogil
    bint Py_UNICODE_ISUPPER(uint32_t character) noexcept nogil

cdef inline void* address(object view):
    """Where a memoryview's data lies. The caller keeps the view alive."""
    return PyMemoryView_GET_BUFFER(view).buf

cdef inline Text text_of(object text) except *:
    cdef Py_ssize_t length = PyUnicode_GetLength(text)
    return Text(PyUnicode_KIND(text), PyUnicode_DATA(text), length)

cdef inline uint32_t character(const Text* text, Py_ssize_t at) noexcept nogil:
    """The character at a place, or a line feed outside the text."""
    return PyUnicode_READ(text.kind, text.data, at) if 0 <= at < text.length else LINE_FEED

cdef inline Py_ssize_t past_blanks(const Text* text, Py_ssize_t at) noexcept nogil:
    """Most of a mask is blank, so eight bytes are compared at a time."""
    cdef uint64_t blanks = 0x2020202020202020ULL if text.kind == 1 else 0x0020002000200020ULL
    cdef Py_ssize_t step = 8 if text.kind == 1 else 4
    while text.kind < 4 and at + step <= text.length:
        if memcmp(<char*> text.data + at * text.kind, &blanks, 8):
            break
        at += step
    while character(text, at) == BLANK:
        at += 1
    return at

cdef inline bint add_span(Spans* spans, Py_ssize_t start, Py_ssize_t end) noexcept nogil:
    """False if memory ran out."""
    cdef void* grown
    if spans.count == spans.room:
        grown = realloc(spans.each, (2 * spans.room + 32) * sizeof(Span))
        if not grown:
            return False
        spans.each, spans.room = <Span*> grown, 2 * spans.room + 32
    spans.each[spans.count] = Span(start, end)
    spans.count += 1
    return True

cdef inline bint is_apostrophe(uint32_t code) noexcept nogil:
    return code == APOSTROPHE or code == CURLY_APOSTROPHE

cdef inline Range clamped(const uint32_t* starts, size_t row, uint32_t size) noexcept nogil:
    """A row of a ragged array, kept inside the array whatever `starts` holds."""
    cdef Range found
    found.end = min(starts[row + 1], size)
    found.start = min(starts[row], found.end)
    return found

cdef inline uint64_t mixed(uint64_t key) noexcept nogil:
    """Fibonacci hashing: 2^64 over the golden ratio. The high bits are the good ones."""
    return (key ^ (key >> 29)) * 0x9E3779B97F4A7C15ULL

cdef inline int bit_count(uint32_t bits) noexcept nogil:
    bits -= (bits >> 1) & 0x55555555U
    bits = (bits & 0x33333333U) + ((bits >> 2) & 0x33333333U)
    return (((bits + (bits >> 4)) & 0x0F0F0F0FU) * 0x01010101U) >> 24

cdef inline void* zeroed(size_t count, size_t size) noexcept nogil:
    """As calloc, whose pages fault twice if they are read first. Free it with PyMem_RawFree."""
    cdef void* memory = PyMem_RawMalloc(count * size)
    return memset(memory, 0, count * size) if memory else NULL
