"""What a document's own use of a reading says of it."""

from math import exp, log, log1p

from likelier.spelling.evidence import Evidence
from likelier.spelling.kernel.uses import neighbours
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
    far_left, left, right, far_right = neighbours(place.before, place.after)
    if not (left or right):
        return
    times = evidence.phrases.get
    for reading in place.readings:
        word, is_typed = reading.word.lower(), reading is place.readings[0]
        before = times(left + word, 0) if left else None
        after = times(word + right, 0) if right else None
        if not (before or after):
            continue
        both = left + word + right
        own = max(times(far_left + both + far_right, 0), 1) if is_typed else 0
        pairs = [log1p(max(count - own, 0)) for count in (before, after) if count is not None]
        triple = log1p(max(times(both, 0) - own, 0)) if left and right else 0
        rarer, commoner, whole = w[:3] if is_typed else w[3:]
        reading.document += rarer * min(pairs) + commoner * max(pairs) + whole * triple
