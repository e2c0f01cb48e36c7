"""Infers how a text was written, and from that the prior odds that a word in it is an error.

A learner's essay has a typo in fifteen words, and an annual report one in ten thousand.
"""

from operator import mul
from typing import NamedTuple

from likelier.spelling.evidence import Evidence
from likelier.spelling.kernel.census import style_of
from likelier.spelling.kernel.distance import shared_start
from likelier.spelling.lattice import Place, Reading, Trait
from likelier.spelling.model.weights import RateWeights


class Style(NamedTuple):
    """How a passage differs from the usual. All are logarithms, and 0 is no difference."""

    typo_rate: float
    novelty_rate: float  # of unknown words that are no plain typos
    informality: float
    rarity: float
    fluency: float
    codes: float


def infer(place: Place, evidence: Evidence) -> Style:
    """The style around a place. Its own word is left out: that is what is to be explained."""
    line, whole, typed = place.passage, evidence.census, place.readings[0]
    own_typo = bool(typed.traits & Trait.PLAIN_TYPO)
    own_novelty = not typed.traits & Trait.KNOWN and not own_typo and typed.word.islower()
    own_uses = int(own_typo)
    if own_typo and not typed.traits & Trait.KNOWN:
        own_uses = evidence.use(typed.word).times or 1
    return Style._make(style_of(line, whole, own_typo, own_uses, own_novelty))


def set_error_rate(place: Place, style: Style, weights: RateWeights) -> None:
    """Every reading but the word as typed needs an error to have happened."""
    shift = sum(map(mul, weights, (1, *style)))
    for reading in place.readings[1:]:
        reading.likelihood += shift


def follow_dialect(place: Place, evidence: Evidence, refused: int = 0) -> None:
    """Respell corrections of a `refused` dialect, or else of the one that the text uses less."""
    line, whole, typed = place.passage, evidence.census, place.readings[0].word.lower()
    lead = line.british + whole.british - line.american - whole.american
    if not (other := refused or (lead and (Trait.AMERICAN if lead > 0 else Trait.BRITISH))):
        return
    for reading in place.readings[1:]:
        if (
            reading.traits & int(other)
            and reading.twin
            and (refused or _mark(reading) not in typed)
        ):
            reading.word, reading.twin = reading.twin, reading.word
    place.merge()


def _mark(reading: Reading) -> str:
    """The letters that show a spelling's dialect. A typo that has them was meant in it."""
    at = shared_start(reading.word, reading.twin)
    return reading.word[max(at - 1, 0) : at + 2].lower()
