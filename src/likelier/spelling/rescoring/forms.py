"""The written form of each correction, which must leave nothing broken beside it."""

import re

from likelier.spelling.language import Language
from likelier.spelling.lattice import Place, Trait

_OPEN_QUOTE = re.compile(r"(?<!\w)['‘`]\w")


def mark_apostrophes(place: Place) -> None:
    """Mark the readings that only give the word as typed an apostrophe."""
    typed = place.readings[0].word.lower()
    for reading in place.readings[1:]:
        if reading.word.lower().replace("'", "").replace("’", "") == typed:
            reading.traits |= Trait.APOSTROPHE


def keep_whole_words(place: Place) -> None:
    """Of two words that ran together, neither is a slip: "hehad" is never "had"."""
    pairs = [reading.word.split() for reading in place.readings if " " in reading.word]
    if halves := {word for pair in pairs if min(map(len, pair)) > 1 for word in pair}:
        place.readings[1:] = [r for r in place.readings[1:] if r.word not in halves]


def move_apostrophe(place: Place, language: Language) -> None:
    """Take in the apostrophe of "childrens'", whose place depends on the word that was meant."""
    typed, *others = place.readings
    mark, ending = place.after[:1], language.possessive[1:]
    if not (ending and mark in ("'", "’") and typed.word.endswith(ending)):
        return
    if place.after[1:2].isalpha() or _OPEN_QUOTE.search(place.before + typed.word):
        return
    place.end += 1
    typed.word += mark
    for reading in others:
        stem = reading.word.replace(mark, "'").removesuffix(language.possessive)
        reading.word = stem + mark + ("" if stem.endswith(ending) else ending)
        reading.twin = ""
    place.merge()
