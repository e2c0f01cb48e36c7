"""Weighs the word as typed against each correction, by what kind of word each is.

The decoder's scores suit everyday text. Elsewhere a missing n-gram says little, and an unknown word
is often a term, so each score gets a fitted power, and the document's own usage gets a say.
"""

from math import exp, log, log1p

from likelier.spelling.evidence import Evidence
from likelier.spelling.language import folded, shared_start
from likelier.spelling.lattice import Place, Reading, Trait
from likelier.spelling.model.weights import KnownWeights, PriorWeights, UnknownWeights
from likelier.spelling.rescoring.style import Style

SHORT = 6  # letters; a shorter listed typo is often someone's abbreviation
CACHE_WORDS = 2000  # the model's frequencies count as this many words of the document
SMALL_WORD = -6.5  # a prior; the commonest words hold a sentence together, and name nothing
RAREST = -40.0  # a prior; past it, more strange letters say nothing more


def weigh_unknown(
    place: Place, evidence: Evidence, style: Style, w: UnknownWeights, prior: PriorWeights
) -> None:
    """A word that the model does not know is a typo, a term, a name or an abbreviation."""
    typed, *others = place.readings
    word, traits = folded(typed.word), typed.traits
    use = evidence.use(word)
    nearest = folded(others[0].word)
    sentences, names = log(max(use.sentences, 1)), log1p(use.names)
    typed.context += w.typed_context * typed.context
    typed.prior += (
        w.typed_prior * max(typed.prior, RAREST)
        + w.letters * log(len(word))
        + w.unseen * (not traits & Trait.SEEN)
        + w.bound * (place.before[-1:] in ("-", "/") or place.after[:1] in ("-", "/"))
        + w.echo * (typed.word in place.before or typed.word in place.after)
        + w.length * log(place.passage.words)
    )
    if traits & Trait.LISTED:
        # People repeat a popular misspelling, so that says less than repeating any other word.
        typed.prior += w.listed_uses * (sentences + names)
    else:
        typed.prior += w.sentences * sentences + w.names * names
    if traits & Trait.TERM and (len(word) < SHORT or not traits & Trait.LISTED):
        typed.prior += w.term + w.spoken_term * style.informality
    for reading in others:
        meant = folded(reading.word)
        reading.context += w.context * reading.context
        reading.prior += w.cache * _cache(reading, evidence, prior)
        reading.likelihood += w.spoken_slip * style.informality * reading.likelihood
        if reading.traits & Trait.APOSTROPHE:
            continue  # nobody coins a term by dropping an apostrophe
        if traits & Trait.LISTED:
            reading.likelihood += w.listed_short * max(SHORT - len(word), 0)
        # What a list says of a typo's meaning holds however far off that is.
        if not is_one_slip(word, nearest if traits & Trait.LISTED else meant):
            reading.likelihood += w.far
        # A first letter that is split off leaves its word, as a stray one does.
        reading.likelihood += w.first_letter * (meant[:1] != word[:1] or meant[1:2] == " ")
        reading.likelihood += w.last_letter * (meant[-1:] != word[-1:])


def weigh_known(
    place: Place, evidence: Evidence, style: Style, w: KnownWeights, prior: PriorWeights
) -> None:
    """A known word is wrong only if its context speaks for a rival, and not just against it."""
    typed, *others = place.readings
    typed.context += w.typed_context * typed.context
    typed.prior += w.name * typed.capitals + w.cache * _cache(typed, evidence, prior, own=1)
    for reading in others:
        if reading.traits & Trait.MIX_UP:
            reading.likelihood += w.mix_up
            reading.context += w.mix_up_context * reading.context
        else:
            reading.likelihood += w.likelihood * reading.likelihood
            reading.likelihood += w.content * (reading.prior < SMALL_WORD)
            reading.context += w.context * reading.context
        reading.prior += w.prior * reading.prior + w.cache * _cache(reading, evidence, prior)
        if reading.traits & Trait.APOSTROPHE:
            reading.likelihood += w.apostrophe + w.spoken_apostrophe * style.informality


def is_one_slip(typed: str, meant: str) -> bool:
    same = shared_start(typed, meant)
    a, b = typed[same:], meant[same:]
    return a[1:] in (b, b[1:]) or a == b[1:] or (a[2:] == b[2:] and a[:2] == b[1::-1])


def _cache(reading: Reading, evidence: Evidence, prior: PriorWeights, own: int = 0) -> float:
    """log P(word | the document) / P(word), leaving out `own` uses."""
    if not evidence.tokens or (use := evidence.uses.get(folded(reading.word))) is None:
        return 0
    usual = exp(min(max(reading.prior / prior.prior, RAREST), 0))
    here = (max(use.times - own, 0) + CACHE_WORDS * usual) / (evidence.tokens + CACHE_WORDS)
    # A word that the document lacks may still come in it.
    return log(0.5 + 0.5 * here / usual)
