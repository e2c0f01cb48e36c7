"""The written form of each correction, which must leave nothing broken beside it."""

import cython
from cython.cimports.likelier.spelling.kernel.common import ADDS_APOSTROPHE
from cython.cimports.likelier.spelling.kernel.places import Place, Reading
from cython.cimports.likelier.spelling.kernel.strings import at, lowered

from likelier.runtime.regex import lazy_regex

_OPEN_QUOTE = lazy_regex(r"(?<!\w)['‘`]\w")


def mark_apostrophes(place: Place):
    """Mark the readings that only give the word as typed an apostrophe."""
    typed: str = lowered(place.reading(0).word)
    reading: Reading
    for reading in place.readings[1:]:
        if lowered(reading.word).replace("'", "").replace("’", "") == typed:
            reading.traits |= ADDS_APOSTROPHE


def keep_whole_words(place: Place):
    """Of two words that ran together, neither is a slip: "hehad" is never "had"."""
    halves: list = []
    reading: Reading
    for reading in place.readings:
        if " " in reading.word and min(map(len, pair := reading.word.split())) > 1:
            halves += pair
    if halves:
        place.readings[1:] = [other for other in place.readings[1:] if other.word not in halves]


def move_apostrophe(place: Place, possessive: str):
    """Take in the apostrophe of "childrens'", whose place depends on the word that was meant."""
    first: cython.Py_UCS4 = at(place.after, 0)
    if first not in "'’" or at(place.after, 1).isalpha():
        return
    typed, mark, ending = place.reading(0), place.after[:1], possessive[1:]
    if not (ending and typed.word.endswith(ending)):
        return
    if _OPEN_QUOTE.search(place.before + typed.word):
        return
    place.end += 1
    typed.word += mark
    reading: Reading
    for reading in place.readings[1:]:
        stem = reading.word.replace(mark, "'").removesuffix(possessive)
        reading.word = stem + mark + ("" if stem.endswith(ending) else ending)
        reading.twin = ""
    place.merge()
