"""Weighs a word that the model does not know: a typo, a term, a name or an abbreviation.

The decoder's scores suit everyday text. Elsewhere a missing n-gram says little, and an unknown word
is often a term, so each score gets a fitted power, and the document's own usage gets a say.
"""

from math import log, log1p

from likelier.spelling.evidence import Evidence, other_forms
from likelier.spelling.kernel.distance import is_one_slip, shared_start
from likelier.spelling.language import SHORTEST_STEM, folded
from likelier.spelling.lattice import Place, Trait
from likelier.spelling.model.weights import PriorWeights, UnknownWeights
from likelier.spelling.rescoring.style import Style
from likelier.spelling.rescoring.usage import CACHE_WORDS, RAREST, document_lift

SHORT = 6  # letters; a shorter listed typo is often someone's abbreviation


def weigh_unknown(
    place: Place, evidence: Evidence, style: Style, w: UnknownWeights, prior: PriorWeights
) -> None:
    _weigh_typed(place, evidence, style, w)
    typed, *others = place.readings
    word, nearest = folded(typed.word), folded(others[0].word)
    is_listed, is_inflected = typed.traits & Trait.LISTED, bool(typed.traits & Trait.INFLECTED)
    slip_power = w.spoken_slip * style.informality + w.long_slip * log(len(word) / SHORT)
    for reading in others:
        meant = folded(reading.word)
        reading.context += w.context * reading.context + w.network * reading.other_context
        reading.document += w.cache * document_lift(reading, evidence, prior.prior)
        reading.likelihood += slip_power * reading.likelihood
        if len(meant) < len(word) and not is_listed:
            reading.likelihood += w.shorter
        if is_inflected and shared_start(word, meant) < len(word) - SHORTEST_STEM:
            reading.likelihood += w.other_stem
        if reading.traits & Trait.APOSTROPHE:
            continue  # nobody coins a term by dropping an apostrophe
        if is_listed and len(word) < SHORT:
            reading.likelihood += w.listed_short * (SHORT - len(word))
        # What a list says of a typo's meaning holds however far off that is.
        if not is_one_slip(word, nearest if is_listed else meant):
            reading.likelihood += w.far
        # A first letter that is split off leaves its word, as a stray one does.
        if meant[:1] != word[:1] or meant[1:2] == " ":
            reading.likelihood += w.first_letter
        if meant[-1:] != word[-1:]:
            reading.likelihood += w.last_letter


def _weigh_typed(place: Place, evidence: Evidence, style: Style, w: UnknownWeights) -> None:
    typed, *others = place.readings
    word, traits, following = folded(typed.word), typed.traits, place.after.lstrip()[:1]
    typed.context += w.typed_context * typed.context + w.typed_network * typed.other_context
    typed.prior += (
        w.typed_prior * max(typed.prior, RAREST)
        + w.letters * log(len(word))
        + w.unseen * (not traits & Trait.SEEN)
        + w.inflected * bool(traits & Trait.INFLECTED)
        + w.bound * (place.before[-1:] in ("-", "/") or place.after[:1] in ("-", "/"))
        + w.opening * (place.before.rstrip()[-1:] in ".!?")
        + w.before_code * (not (following.isalpha() or following in ".,!?"))
        + w.echo * (typed.word in place.before or typed.word in place.after)
        + w.length * log(place.passage.words)
        + w.quoted * place.is_quoted
        + w.alone * CACHE_WORDS / (evidence.tokens + CACHE_WORDS) * (not traits & Trait.LISTED)
    )
    if traits & Trait.TERM and (len(word) < SHORT or not traits & Trait.LISTED):
        typed.prior += w.term + w.spoken_term * style.informality
    if not evidence.tokens:
        return
    use = evidence.use(word)
    sentences, names = log(max(use.sentences, 1)), log1p(use.names)
    if traits & Trait.LISTED:
        # People repeat a popular misspelling, so that says less than repeating any other word.
        typed.document += w.listed_uses * (sentences + names)
    else:
        forms = set(other_forms(word)).difference(folded(reading.word) for reading in others)
        typed.document += w.sentences * sentences + w.names * names
        typed.document += w.forms * log1p(sum(evidence.use(form).times for form in forms))
