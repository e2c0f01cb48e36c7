# cython: boundscheck=False, wraparound=False
"""What rescoring asks of strings most often, with no new string where none is needed."""

import cython

from likelier.spelling.language import folded


@cython.cfunc
@cython.exceptval(check=False)
def is_plain(word: str) -> cython.bint:
    """Whether it is ASCII with no capital."""
    c: cython.Py_UCS4
    for c in word:  # noqa: SIM110 (a generator is slow)
        if c > "\x7f" or "A" <= c <= "Z":
            return False
    return True


def lowered(word: str) -> str:
    return word if is_plain(word) else word.lower()


def fold(word: str) -> str:
    """As `folded`."""
    return word if is_plain(word) else word.lower() if word.isascii() else folded(word)


def at(text: str, index: cython.Py_ssize_t) -> cython.Py_UCS4:
    """A character, counted from the end if the index is negative. Outside the text it is NUL."""
    index += len(text) * (index < 0)
    return text[index] if 0 <= index < len(text) else "\0"


def first_mark(text: str) -> cython.Py_UCS4:
    """The first character that is no space, or NUL."""
    i: cython.Py_ssize_t = 0
    while at(text, i).isspace():
        i += 1
    return at(text, i)


def last_mark(text: str) -> cython.Py_UCS4:
    i: cython.Py_ssize_t = -1
    while at(text, i).isspace():
        i -= 1
    return at(text, i)
