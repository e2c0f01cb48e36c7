"""Infers how a text was written, and from that the prior odds that a word in it is an error.

A learner's essay has a typo in fifteen words, and an annual report one in ten thousand.
"""

import cython
from cython.cimports.libc.math import log, log1p
from cython.cimports.likelier.spelling.kernel.common import AMERICAN, BRITISH, KNOWN, PLAIN_TYPO
from cython.cimports.likelier.spelling.kernel.distance import shared_start
from cython.cimports.likelier.spelling.kernel.places import Place, Reading
from cython.cimports.likelier.spelling.rescoring.style import Style
from cython.cimports.likelier.spelling.rescoring.usage import Usage
from cython.cimports.likelier.spelling.rescoring.weights import RateWeights

# For each word of mixed English text. A rate's floor is what any one passage may still have.
USUAL_RARITY = cython.declare(cython.double, 7)
USUAL_FLUENCY = cython.declare(cython.double, 1)
USUAL_TYPOS = cython.declare(cython.double, 0.005)
LEAST_TYPOS = cython.declare(cython.double, 0.002)
USUAL_NEW = cython.declare(cython.double, 0.02)
LEAST_NEW = cython.declare(cython.double, 0.01)
# A prior counts as this many words. Rates of rare events need more than means do.
MEAN_WORDS = cython.declare(cython.double, 4)
RATE_WORDS = cython.declare(cython.double, 50)
DOCUMENT_WORDS = cython.declare(cython.double, 100)


def infer(place: Place, usage: Usage) -> Style:
    """The style around a place. Its own word is left out: that is what is to be explained.

    Each field is a posterior mean at two levels: the document's counts update what is usual, and
    the passage's update that.
    """
    a, b, typed = cython.address(place.seen), cython.address(usage.census), place.reading(0)
    typo: float = typed.traits & PLAIN_TYPO != 0
    novelty: float = not (typed.traits & KNOWN or typo) and typed.word.islower()
    typos: float = typo
    if typo and not typed.traits & KNOWN:
        typos = usage.use(typed.word).times or 1
    return Style(
        rate(a.typos - typo, a.words, b.typos - typos, b.words, USUAL_TYPOS, LEAST_TYPOS),
        rate(a.unknown - novelty, a.words, b.unknown - novelty, b.words, USUAL_NEW, LEAST_NEW),
        mean(a.informality, a.known, b.informality, b.known, 0),
        mean(a.rarity, a.known, b.rarity, b.known, USUAL_RARITY),
        mean(a.fluency, a.known, b.fluency, b.known, USUAL_FLUENCY),
        log1p(a.codes),
    )


@cython.cfunc
@cython.exceptval(check=False)
def rate(
    here: float, words: float, everywhere: float, all_words: float, usual: float, least: float
) -> float:
    prior = (max(everywhere, 0) + DOCUMENT_WORDS * usual) / (all_words + DOCUMENT_WORDS)
    posterior = (max(here, 0) + RATE_WORDS * (prior + least)) / (words + RATE_WORDS)
    return log(posterior / (usual + least))


@cython.cfunc
@cython.exceptval(check=False)
def mean(here: float, words: float, everywhere: float, all_words: float, usual: float) -> float:
    prior = (everywhere + DOCUMENT_WORDS * usual) / (all_words + DOCUMENT_WORDS)
    return (here + MEAN_WORDS * prior) / (words + MEAN_WORDS) - usual


def set_error_rate(place: Place, style: Style, w: cython.pointer[cython.const[RateWeights]]):
    """Every reading but the word as typed needs an error to have happened."""
    shift: float = (
        w.base
        + w.typo_rate * style.typo_rate
        + w.novelty_rate * style.novelty_rate
        + w.informality * style.informality
        + w.rarity * style.rarity
        + w.fluency * style.fluency
        + w.codes * style.codes
    )
    reading: Reading
    for reading in place.readings[1:]:
        reading.likelihood += shift


def follow_dialect(place: Place, usage: Usage, refused: cython.int):
    """Respell corrections of a `refused` dialect, or else of the one that the text uses less."""
    line, whole = cython.address(place.seen), cython.address(usage.census)
    lead: float = line.british + whole.british - line.american - whole.american
    other: cython.int = refused or (AMERICAN if lead > 0 else BRITISH if lead < 0 else 0)
    respelled: cython.bint = False
    reading: Reading
    for reading in place.readings[1:]:
        has_twin: cython.bint = reading.traits & other and reading.twin
        if has_twin and (refused or mark(reading) not in place.reading(0).word.lower()):
            reading.word, reading.twin, respelled = reading.twin, reading.word, True
    if respelled:
        place.merge()


@cython.cfunc
def mark(reading: Reading) -> str:
    """The letters that show a spelling's dialect. A typo that has them was meant in it."""
    at = shared_start(reading.word, reading.twin)
    return reading.word[max(at - 1, 0) : at + 2].lower()
