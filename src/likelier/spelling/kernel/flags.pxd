from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from likelier.spelling.kernel.common cimport Bytes, Span, Text, mixed

cdef enum:
    BLOCK = 8192  # characters, whose flags stay in the processor's cache
    LONGEST_LINE = 1 << 20  # a longer one is cut at a blank
    MARGIN = 32  # blanks on each side of a block
    ROOM = 8 + 5 * 4 + 3  # bytes for each character of a block
    KEY_LENGTH = 24

# The kinds of character. A gap parts tokens.
cdef enum:
    GAP = 0, MARK = 1, DIGIT = 2, SMALL = 4, BIG = 8, FOREIGN = 16
    LOWER_CASE = 20, LETTER = 28

cdef enum:
    FOREIGN_LETTER = 128  # as a code

# Some lines of a text, from `start` to `end`, with room to work on them.
cdef struct Block:
    const Text* text
    Py_ssize_t start, end, room
    bint failed  # for want of memory
    # A byte for each character.
    uint8_t* codes
    uint8_t* kinds
    uint8_t* flags
    # For each part, the offsets of its ends, and the numbers of its token and line.
    uint32_t* starts
    uint32_t* ends
    uint32_t* tokens
    uint32_t* lines
    uint64_t* keys  # and its hash
    uint32_t* chosen  # the numbers of some parts

# The codes of a part in lower case, and then zeros.
cdef struct Key:
    uint64_t words[3]

ctypedef uint8_t (*Narrow)(uint32_t) noexcept nogil

cdef void rewind(Block* block, const Text* text) noexcept nogil
cdef bint next_block(Block* block, Narrow narrow) noexcept nogil
cdef void release(Block* block) noexcept nogil
cdef Span token_at(const Block* block, Py_ssize_t at) noexcept nogil
cdef Py_ssize_t flagged(const Block* block, int flag, uint32_t* offsets) noexcept nogil

cdef inline uint64_t word_at(Bytes start) noexcept nogil:
    cdef uint64_t word
    memcpy(&word, start, sizeof(word))
    return word

cdef inline int low_bits(uint64_t word) noexcept nogil:
    """The lowest bit of each byte, gathered in one."""
    return (word & 0x0101010101010101ULL) * 0x0102040810204080ULL >> 56

cdef inline uint64_t folded_word(Bytes codes, Py_ssize_t length) noexcept nogil:
    cdef int half = 4 * max(0, min(length, 8))  # a shift by all 64 bits is undefined
    return (word_at(codes) | 0x2020202020202020ULL) & ((1ULL << half << half) - 1)

cdef inline Key key_at(Bytes codes, Py_ssize_t length) noexcept nogil:
    cdef Key key
    key.words[0] = folded_word(codes, length)
    key.words[1] = folded_word(codes + 8, length - 8)
    key.words[2] = folded_word(codes + 16, length - 16)
    return key

cdef inline bint is_ascii(Key key) noexcept nogil:
    return not (key.words[0] | key.words[1] | key.words[2]) & 0x8080808080808080ULL

cdef inline uint64_t hashed(Key key) noexcept nogil:
    return mixed(mixed(mixed(key.words[2]) + key.words[1]) + mixed(key.words[0]))

cdef inline uint8_t within(uint8_t c, uint8_t first, uint8_t last) noexcept nogil:
    return <uint8_t> (c - first) <= <uint8_t> (last - first)

cdef inline uint8_t kind_of(uint8_t c) noexcept nogil:
    """That of a letter or a digit, and otherwise 0."""
    cdef uint8_t small = -within(c, 97, 122), big = -within(c, 65, 90), digit = -within(c, 48, 57)
    cdef uint8_t foreign = -(c == FOREIGN_LETTER)
    return small & SMALL | big & BIG | digit & DIGIT | foreign & FOREIGN

cdef inline uint8_t kind_unless(uint8_t is_gap, uint8_t c) noexcept nogil:
    cdef uint8_t kind = kind_of(c)
    return <uint8_t> (kind | (kind == 0)) & <uint8_t> (is_gap - 1)
