"""Weighs a word that the model does not know: a typo, a term, a name or an abbreviation.

The decoder's scores suit everyday text. Elsewhere a missing n-gram says little, and an unknown word
is often a term, so each score gets a fitted power, and the document's own usage gets a say.
"""

import cython
from cython.cimports.libc.math import log, log1p
from cython.cimports.likelier.spelling.kernel.common import (
    ADDS_APOSTROPHE,
    INFLECTED,
    LISTED,
    SEEN,
    TERM,
)
from cython.cimports.likelier.spelling.kernel.distance import is_one_slip, shared_start
from cython.cimports.likelier.spelling.kernel.places import Place, Reading
from cython.cimports.likelier.spelling.kernel.strings import at, first_mark, fold, last_mark
from cython.cimports.likelier.spelling.rescoring.usage import CACHE_WORDS, Usage, document_lift
from cython.cimports.likelier.spelling.rescoring.weights import UnknownWeights

from likelier.spelling import language, lattice
from likelier.spelling.evidence import other_forms

SHORT = cython.declare(cython.double, 6)  # letters; a shorter listed typo is often an abbreviation
RAREST = cython.declare(cython.double, lattice.RAREST)
SHORTEST_STEM = cython.declare(cython.int, language.SHORTEST_STEM)


def weigh_unknown(
    place: Place,
    usage: Usage,
    informality: float,
    w: cython.pointer[cython.const[UnknownWeights]],
    power: float,
):
    """The priors have this `power`."""
    weigh_typed(place, usage, informality, w)
    typed: Reading = place.reading(0)
    word, nearest = fold(typed.word), fold(place.reading(1).word)
    is_listed: cython.bint = typed.traits & LISTED
    slip_power: float = w.spoken_slip * informality + w.long_slip * log(len(word) / SHORT)
    reading: Reading
    for reading in place.readings[1:]:
        meant: str = fold(reading.word)
        reading.context += w.context * reading.context + w.network * reading.other_context
        reading.document += w.cache * document_lift(reading, usage, power, 0)
        reading.likelihood += slip_power * reading.likelihood
        if len(meant) < len(word) and not is_listed:
            reading.likelihood += w.shorter
        if typed.traits & INFLECTED and shared_start(word, meant) < len(word) - SHORTEST_STEM:
            reading.likelihood += w.other_stem
        if reading.traits & ADDS_APOSTROPHE:
            continue  # nobody coins a term by dropping an apostrophe
        if is_listed and len(word) < SHORT:
            reading.likelihood += w.listed_short * (SHORT - len(word))
        # What a list says of a typo's meaning holds however far off that is.
        if not is_one_slip(word, nearest if is_listed else meant):
            reading.likelihood += w.far
        # A first letter that is split off leaves its word, as a stray one does.
        if at(meant, 0) != at(word, 0) or at(meant, 1) == " ":
            reading.likelihood += w.first_letter
        if at(meant, -1) != at(word, -1):
            reading.likelihood += w.last_letter


@cython.cfunc
def weigh_typed(
    place: Place, usage: Usage, informality: float, w: cython.pointer[cython.const[UnknownWeights]]
):
    typed: Reading = place.reading(0)
    word, traits, following = fold(typed.word), typed.traits, first_mark(place.after)
    is_bound: cython.bint = at(place.before, -1) in "-/" or at(place.after, 0) in "-/"
    opens: cython.bint = last_mark(place.before) in "\0.!?"
    is_before_code: cython.bint = not (following.isalpha() or following in "\0.,!?")
    recurs: cython.bint = typed.word in place.before or typed.word in place.after
    typed.context += w.typed_context * typed.context + w.typed_network * typed.other_context
    typed.prior += (
        w.typed_prior * max(typed.prior, RAREST)
        + w.letters * log(len(word))
        + w.unseen * (not traits & SEEN)
        + w.inflected * (traits & INFLECTED != 0)
        + w.bound * is_bound
        + w.opening * opens
        + w.before_code * is_before_code
        + w.echo * recurs
        + w.length * log(max(place.seen.words, 1))
        + w.quoted * place.is_quoted
        + w.alone * CACHE_WORDS / (usage.tokens + CACHE_WORDS) * (not traits & LISTED)
    )
    if traits & TERM and (len(word) < SHORT or not traits & LISTED):
        typed.prior += w.term + w.spoken_term * informality
    if not usage.tokens:
        return
    use = usage.use(word)
    sentences, names = log(max(use.sentences, 1)), log1p(use.names)
    if traits & LISTED:
        # People repeat a popular misspelling, so that says less than repeating any other word.
        typed.document += w.listed_uses * (sentences + names)
        return
    forms: set = set(other_forms(word))
    reading: Reading
    for reading in place.readings[1:]:
        forms.discard(fold(reading.word))
    times: float = 0
    for form in forms:
        times += usage.use(form).times
    typed.document += w.sentences * sentences + w.names * names
    typed.document += w.forms * log1p(times)
