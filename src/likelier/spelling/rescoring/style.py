"""Infers how a text was written, and from that the prior odds that a word in it is an error.

A learner's essay has a typo in fifteen words, and an annual report one in ten thousand. Each
quantity is a posterior mean at two levels: a document's counts update what is usual, and the
counts of the place's own passage update that.
"""

from math import log, log1p
from operator import mul
from typing import NamedTuple

from likelier.spelling.evidence import Evidence
from likelier.spelling.language import shared_start
from likelier.spelling.lattice import Place, Reading, Trait
from likelier.spelling.model.weights import RateWeights

# For each word of mixed English text. A rate's floor is what any one passage may still have.
USUAL_RARITY, USUAL_FLUENCY = 7.0, 1.0
USUAL_TYPOS, LEAST_TYPOS = 0.005, 0.002
USUAL_NOVELTY, LEAST_NOVELTY = 0.02, 0.01
# A prior counts as this many words. Rates of rare events need more than means do.
MEAN_WORDS, RATE_WORDS, DOCUMENT_WORDS = 4, 50, 100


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

    own_uses = 1 if typed.traits & Trait.KNOWN else max(evidence.use(typed.word).times, 1)

    def rate(here: float, everywhere: float, usual: float, least: float) -> float:
        prior = (max(everywhere, 0) + DOCUMENT_WORDS * usual) / (whole.words + DOCUMENT_WORDS)
        posterior = (max(here, 0) + RATE_WORDS * (prior + least)) / (line.words + RATE_WORDS)
        return log(posterior / (usual + least))

    def mean(here: float, everywhere: float, usual: float) -> float:
        prior = (everywhere + DOCUMENT_WORDS * usual) / (whole.known + DOCUMENT_WORDS)
        return (here + MEAN_WORDS * prior) / (line.known + MEAN_WORDS) - usual

    return Style(
        rate(line.typos - own_typo, whole.typos - own_typo * own_uses, USUAL_TYPOS, LEAST_TYPOS),
        rate(line.unknown - own_novelty, whole.unknown - own_novelty, USUAL_NOVELTY, LEAST_NOVELTY),
        mean(line.informality, whole.informality, 0),
        mean(line.rarity, whole.rarity, USUAL_RARITY),
        mean(line.fluency, whole.fluency, USUAL_FLUENCY),
        log1p(line.codes),
    )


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
