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
    prior, times = reading.prior / power, use.times - own  # min and max would double the time
    usual = exp(RAREST if prior < RAREST else prior) if prior < 0 else 1
    here = ((times if times > 0 else 0) + CACHE_WORDS * usual) / (evidence.tokens + CACHE_WORDS)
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
    times, typed = evidence.phrases.get, place.readings[0]
    for reading in place.readings:
        word = reading.word.lower()
        before = times(left + word, 0) if left else times(word + right, 0)
        after = times(word + right, 0) if left and right else before
        if not (before or after):
            continue
        fewer, more = (before, after) if before < after else (after, before)
        triple = times(f"{left}{word}{right}", 0) if left and right else 0
        if reading is typed:
            own = times(f"{far_left}{left}{word}{right}{far_right}") or 1
            fewer, more, triple = max(fewer - own, 0), max(more - own, 0), max(triple - own, 0)
        rarer, commoner, whole = w[:3] if reading is typed else w[3:]
        reading.document += rarer * log1p(fewer) + commoner * log1p(more) + whole * log1p(triple)
