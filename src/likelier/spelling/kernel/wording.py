"""The words and phrases of a place, by whose counts in a document it is judged."""

import cython
from cython.cimports.likelier.spelling.kernel.common import KNOWN
from cython.cimports.likelier.spelling.kernel.places import Place, Reading
from cython.cimports.likelier.spelling.kernel.strings import at, fold, lowered


@cython.cfunc
@cython.exceptval(check=False)
def past_neighbour(text: str, start: cython.Py_ssize_t, step: cython.int) -> cython.Py_ssize_t:
    """Past some blanks and a word, either way. It stays at `start` unless both are there."""
    word: cython.Py_ssize_t = start
    while at(text, word) == " ":
        word += step
    end: cython.Py_ssize_t = word
    while "a" <= (c := at(text, end)) <= "z" or "A" <= c <= "Z" or c == "'":
        end += step
    return end if start != word != end else start


def neighbours(before: str, after: str) -> tuple:
    """The two words on each side of a place, in order, with the spaces toward it.

    They are in lower case. One is empty if punctuation or code comes first.
    """
    left: cython.Py_ssize_t = past_neighbour(before, -1, -1)
    first: cython.Py_ssize_t = past_neighbour(before, left, -1)
    first, left = first + 1 + len(before), left + 1 + len(before)
    right: cython.Py_ssize_t = past_neighbour(after, 0, 1)
    last: cython.Py_ssize_t = past_neighbour(after, right, 1)
    return (
        lowered(before[first:left]),
        lowered(before[left:]),
        lowered(after[:right]),
        lowered(after[right:last]),
    )


def wording(places) -> tuple:
    """All the readings of some places, the unknown words typed there, and the readings' phrases.

    A phrase may come twice: a set of them is slow to make and to read.
    """
    readings: set = set()
    unknown: set = set()
    phrases: list = []
    place: Place
    reading: Reading
    left: str
    right: str
    for place in places:
        typed: Reading = place.reading(0)
        for reading in place.readings:
            readings.add(fold(reading.word))
        if not typed.traits & KNOWN:
            unknown.add(fold(typed.word))
        if not typed.other_context:  # only the weights that go with a network weigh phrases
            continue
        far_left, left, right, far_right = neighbours(place.before, place.after)
        if far_left or far_right:
            phrases.append(f"{far_left}{left}{lowered(typed.word)}{right}{far_right}")
        for reading in place.readings if left or right else []:
            word: str = lowered(reading.word)
            phrases.append(f"{left}{word}{right}")
            if left and right:
                phrases.append(left + word)
                phrases.append(word + right)
    return readings, unknown, phrases
