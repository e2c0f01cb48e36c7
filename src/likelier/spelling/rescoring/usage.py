"""What a document's own use of a reading says of it."""

from math import exp, log, log1p

from likelier.spelling.evidence import Evidence, phrases_at
from likelier.spelling.language import folded
from likelier.spelling.lattice import Place, Reading
from likelier.spelling.model.weights import PhraseWeights

CACHE_WORDS = 2000  # the model's frequencies count as this many words of the document
RAREST = -40.0  # a prior; past it, more strange letters say nothing more


def document_lift(reading: Reading, evidence: Evidence, power: float, own: int = 0) -> float:
    """log P(word | the document) / P(word), leaving out `own` uses. Its prior has this power."""
    if not evidence.tokens or (use := evidence.uses.get(folded(reading.word))) is None:
        return 0
    usual = exp(min(max(reading.prior / power, RAREST), 0))
    here = (max(use.times - own, 0) + CACHE_WORDS * usual) / (evidence.tokens + CACHE_WORDS)
    # A word that the document lacks may still come in it.
    return log(0.5 + 0.5 * here / usual)


def weigh_phrases(place: Place, evidence: Evidence, w: PhraseWeights) -> None:
    """A project that says "form data" ten times does not mean "from data".

    Only uses in other sentences count, since a sentence is pasted with its typo.
    """
    if not evidence.phrases:
        return
    for reading, phrases in zip(place.readings, phrases_at(place), strict=True):
        left, right, both, wide = (evidence.phrases.get(phrase, 0) for phrase in phrases)
        is_typed = reading is place.readings[0]
        own = max(wide, 1) * is_typed
        sides = (left, phrases.left), (right, phrases.right)
        pairs = [log1p(max(times - own, 0)) for times, phrase in sides if phrase] or [0]
        triple = log1p(max(both - own, 0)) if len(pairs) == len(sides) else 0
        rarer, commoner, whole = w[:3] if is_typed else w[3:]
        reading.document += rarer * min(pairs) + commoner * max(pairs) + whole * triple
