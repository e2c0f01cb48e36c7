"""Weighs a known word. Its context must speak for a rival, and not just against it."""

import cython
from cython.cimports.libc.math import log, log1p
from cython.cimports.likelier.spelling.kernel.common import ADDS_APOSTROPHE, MIX_UP
from cython.cimports.likelier.spelling.kernel.distance import shared_start
from cython.cimports.likelier.spelling.kernel.places import (
    APOSTROPHE_ERROR,
    DERIVATION_ERROR,
    HOMOPHONE_ERROR,
    NUMBER_ERROR,
    TENSE_ERROR,
    Place,
    Reading,
)
from cython.cimports.likelier.spelling.kernel.strings import at, first_mark, fold
from cython.cimports.likelier.spelling.rescoring.usage import Usage, document_lift
from cython.cimports.likelier.spelling.rescoring.weights import KnownWeights

from likelier.spelling.language import SHORTEST_STEM
from likelier.spelling.model.weight_files import pair_offsets

# Priors. The commonest words hold a sentence together, and name nothing.
SMALL_WORD = -6.5
RARE_WORD = cython.declare(cython.double, -11)
KNEE = cython.declare(cython.double, 4)  # nats, past which a lead or a surprise has another slope
# In letters. A shorter word has less room for a slip, but as much for a wrong ending.
LONG = cython.declare(cython.int, 6)
ENDINGS = "'s", "s", "ed", "ing", "ly", ""
# Words that govern the next one's ending. The first of each class names it.
GOVERNORS = {
    word: words.split()[0]
    for words in (
        "can could may might must shall should will would do does did cannot can't couldn't "
        "shouldn't won't wouldn't don't doesn't didn't",
        "to",
        "be been being is are was were have has had isn't aren't wasn't haven't hasn't",
        "each every a an another",
        "many multiple several these those both two three all",
        "it which that",
    )
    for word in words.split()
}


def weigh_known(
    place: Place,
    usage: Usage,
    informality: float,
    w: cython.pointer[cython.const[KnownWeights]],
    power: float,
):
    """The trigrams' priors have this `power`, and the network's have none."""
    typed: Reading = place.reading(0)
    power = 1 if place.reading(1).error else power
    reading: Reading
    for reading in place.readings[1:]:
        # Each term is a weight times what the decoder gave, so all are read before any is added.
        likelihood: float = error_likelihood(place, reading, informality, w) if reading.error else 0
        context: float = error_context(place, reading, w) if reading.error else 0
        if reading.traits & MIX_UP:
            likelihood += w.mix_up
            context += w.mix_up_context * reading.context
        else:
            likelihood += w.likelihood * reading.likelihood
            likelihood += w.content * (reading.prior < SMALL_WORD)
            context += w.context * reading.context
        if reading.traits & ADDS_APOSTROPHE:
            likelihood += w.apostrophe + w.spoken_apostrophe * informality
        reading.document += w.cache * document_lift(reading, usage, power, 0)
        reading.prior += w.prior * reading.prior
        reading.likelihood += likelihood
        reading.context += context
    typed.document += w.cache * document_lift(typed, usage, power, 1)
    typed.context += (
        w.typed_context * typed.context
        + w.typed_trigrams * typed.other_context
        + w.contest * log1p(place.contest)
        + w.quoted * place.is_quoted
        + w.length * log(max(place.seen.words, 1))
    )
    typed.prior += (
        w.name * typed.capitals
        + w.typed_prior * typed.prior
        + w.rare * max(RARE_WORD - typed.prior, 0)
    )


@cython.cfunc
def error_likelihood(
    place: Place, rival: Reading, informality: float, w: cython.pointer[cython.const[KnownWeights]]
) -> float:
    """What to add to that of a rival that the network proposed."""
    word, meant = place.reading(0).word, rival.word
    pair, offsets = pair_of(place.reading(0), rival), pair_offsets()
    offset: float = offsets.get(pair, 0) + offsets.get(after_word(place, pair), 0)
    ends_clause: cython.bint = first_mark(place.after) in "\0.,;:!?"
    is_ending: cython.bint = rival.error >= NUMBER_ERROR
    extends: cython.bint = shared_start(word, meant) == len(word)
    return (
        w.homophone * (rival.error == HOMOPHONE_ERROR)
        + w.number * (rival.error == NUMBER_ERROR)
        + w.tense * (rival.error == TENSE_ERROR)
        + w.derivation * (rival.error == DERIVATION_ERROR)
        + w.dropped * (len(meant) > len(word))
        + w.trimmed * (ends_clause and not is_ending and len(meant) < len(word))
        + (w.truncated + w.spoken_truncated * informality) * extends
        + w.first_letter * (at(meant, 0) != at(word, 0))
        + w.letters * log(LONG if is_ending else min(len(word), LONG))
        + w.pair * offset
    )


@cython.cfunc
def error_context(
    place: Place, rival: Reading, w: cython.pointer[cython.const[KnownWeights]]
) -> float:
    """Likewise."""
    typed: Reading = place.reading(0)
    return (
        w.trigrams * rival.other_context
        + w.uncased * (rival.context - typed.context) * (not place.seen.capitals)
        + w.saturation * max(rival.score() - typed.score() - KNEE, 0)
        + w.unexpected * max(-rival.prior - rival.context - KNEE, 0)
    )


def pair_of(typed: Reading, meant: Reading) -> tuple:
    """Two words, or only their endings if they are forms of one: "-s" and "-ed"."""
    a, b = fold(typed.word), fold(meant.word)
    if meant.error < APOSTROPHE_ERROR or shared_start(a, b) < SHORTEST_STEM:
        return a, b
    return ending(a), ending(b)


def after_word(place: Place, pair: tuple) -> tuple:
    """A pair after the class of the word before it, which may settle an ending: "can -s"."""
    before = fold(place.before.rstrip().removesuffix(" not").rpartition(" ")[2])
    return f"{GOVERNORS.get(before, '')} {pair[0]}", pair[1]


@cython.cfunc
def ending(word: str) -> str:
    return "-" + next(filter(word.endswith, ENDINGS))
