"""Weighs a known word. Its context must speak for a rival, and not just against it."""

from math import log, log1p

from likelier.spelling.evidence import Evidence
from likelier.spelling.kernel.distance import shared_start
from likelier.spelling.language import SHORTEST_STEM, folded
from likelier.spelling.lattice import Error, Place, Reading, Trait
from likelier.spelling.model.weight_files import pair_offsets
from likelier.spelling.model.weights import KnownWeights, PriorWeights
from likelier.spelling.rescoring.style import Style
from likelier.spelling.rescoring.usage import document_lift

# Priors. The commonest words hold a sentence together, and name nothing.
SMALL_WORD, RARE_WORD = -6.5, -11.0
KNEE = 4.0  # nats, past which a lead or a surprise has another slope
LONG = 6  # letters; a shorter word has less room for a slip, but as much for a wrong ending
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
    place: Place, evidence: Evidence, style: Style, w: KnownWeights, prior: PriorWeights
) -> None:
    typed, *others = place.readings
    power = 1 if others[0].error else prior.prior  # the network's priors have none
    for reading in others:
        # Each term is a weight times what the decoder gave, so all are read before any is added.
        likelihood, context = _error_terms(place, reading, style, w) if reading.error else (0, 0)
        if reading.traits & Trait.MIX_UP:
            likelihood += w.mix_up
            context += w.mix_up_context * reading.context
        else:
            likelihood += w.likelihood * reading.likelihood
            likelihood += w.content * (reading.prior < SMALL_WORD)
            context += w.context * reading.context
        if reading.traits & Trait.APOSTROPHE:
            likelihood += w.apostrophe + w.spoken_apostrophe * style.informality
        reading.document += w.cache * document_lift(reading, evidence, power)
        reading.prior += w.prior * reading.prior
        reading.likelihood += likelihood
        reading.context += context
    typed.document += w.cache * document_lift(typed, evidence, power, own=1)
    typed.context += (
        w.typed_context * typed.context
        + w.typed_trigrams * typed.other_context
        + w.contest * log1p(place.contest)
        + w.quoted * place.is_quoted
        + w.length * log(max(place.passage.words, 1))
    )
    typed.prior += (
        w.name * typed.capitals
        + w.typed_prior * typed.prior
        + w.rare * max(RARE_WORD - typed.prior, 0)
    )


def _error_terms(
    place: Place, rival: Reading, style: Style, w: KnownWeights
) -> tuple[float, float]:
    """What to add to the likelihood and the context of a rival that the network proposed."""
    typed, ends_clause = place.readings[0], place.after.lstrip()[:1] in ".,;:!?"
    pair, offsets = pair_of(typed, rival), pair_offsets()
    letters = min(len(typed.word), LONG) if rival.error < Error.NUMBER else LONG
    likelihood = (
        w.homophone * (rival.error == Error.HOMOPHONE)
        + w.number * (rival.error == Error.NUMBER)
        + w.tense * (rival.error == Error.TENSE)
        + w.derivation * (rival.error == Error.DERIVATION)
        + w.dropped * (len(rival.word) > len(typed.word))
        + w.trimmed
        * (ends_clause and rival.error < Error.NUMBER and len(rival.word) < len(typed.word))
        + (w.truncated + w.spoken_truncated * style.informality) * rival.word.startswith(typed.word)
        + w.first_letter * (rival.word[0] != typed.word[0])
        + w.letters * log(letters)
        + w.pair * (offsets.get(pair, 0) + offsets.get(after_word(place, pair), 0))
    )
    context = (
        w.trigrams * rival.other_context
        + w.uncased * (rival.context - typed.context) * (not place.passage.capitals)
        + w.saturation * max(rival.score() - typed.score() - KNEE, 0)
        + w.unexpected * max(-rival.prior - rival.context - KNEE, 0)
    )
    return likelihood, context


def pair_of(typed: Reading, meant: Reading) -> tuple[str, str]:
    """Two words, or only their endings if they are forms of one.

    >>> pair_of(Reading("Allows", 0, 0, 0), Reading("Allowed", 0, 0, 0, error=Error.TENSE))
    ('-s', '-ed')
    """
    a, b = folded(typed.word), folded(meant.word)
    if meant.error < Error.APOSTROPHE or shared_start(a, b) < SHORTEST_STEM:
        return a, b
    return _ending(a), _ending(b)


def after_word(place: Place, pair: tuple[str, str]) -> tuple[str, str]:
    """A pair after the class of the word before it, which may settle an ending: "can -s"."""
    before = folded(place.before.rstrip().removesuffix(" not").rpartition(" ")[2])
    return f"{GOVERNORS.get(before, '')} {pair[0]}", pair[1]


def _ending(word: str) -> str:
    return "-" + next(filter(word.endswith, ENDINGS))
