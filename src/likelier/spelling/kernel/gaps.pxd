from likelier.spelling.kernel.common cimport Symbol, Text
from likelier.spelling.kernel.lexicon cimport Alphabet

cdef enum:
    STRETCH = 512  # characters segmented together
    CELLS = STRETCH + 4  # a ligature is up to three letters, and one cell stands for the end

# The kinds of character that the kernel tells apart. likelier.spelling.typography has them all.
cdef enum:
    SMALL = 97, BIG = 65, ACCENT = 94, DIGIT = 48, FROZEN = 42, TAB = 9, HASH = 35

# A character that is no space, and the gap before it.
cdef struct Cell:
    Py_ssize_t at
    int kind
    bint spaced  # as typed
    bint fixed  # the gap stays as typed
    bint opening  # a capital here is no sign of a name

cdef struct Stretch:
    Cell cells[CELLS]
    Symbol letters[CELLS]
    int count
    Py_ssize_t end
    bint whole  # it reaches the end of its line, or a hashtag
    bint tagged  # it is a hashtag
    bint spaced  # it has a space
    bint cased  # it has both capitals and small letters

cdef inline bint is_letter(int kind) noexcept nogil:
    return kind == SMALL or kind == BIG

cdef inline bint is_edge(const Stretch* stretch, int i) noexcept nogil:
    """Whether the line has spaces, and as typed no word runs over gap i."""
    if not stretch.spaced:
        return False
    if i == 0 or stretch.cells[i].spaced:
        return True
    return not (is_letter(stretch.cells[i - 1].kind) and is_letter(stretch.cells[i].kind))

cdef void read_stretch(Alphabet alphabet, const Text* text, const Text* kinds, Py_ssize_t start, Stretch* stretch) noexcept nogil
