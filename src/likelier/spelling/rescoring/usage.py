"""What a document's own use of a reading says of it."""

import cython
from cython.cimports.libc.math import exp, log, log1p
from cython.cimports.likelier.spelling.kernel.places import Place, Reading, as_tallies
from cython.cimports.likelier.spelling.kernel.strings import fold, lowered
from cython.cimports.likelier.spelling.kernel.wording import neighbours
from cython.cimports.likelier.spelling.rescoring.usage import CACHE_WORDS, Use
from cython.cimports.likelier.spelling.rescoring.weights import PhraseWeights

from likelier.spelling import lattice

RAREST = cython.declare(cython.double, lattice.RAREST)


class Usage:
    """An `Evidence`, in the form that is quick to read."""

    def __init__(self, evidence) -> None:
        self.census, self.tokens = as_tallies(evidence.census), evidence.tokens
        self.uses, self.phrases = evidence.uses, evidence.phrases
        self.vocabulary, self.has_vocabulary = evidence.vocabulary, evidence.vocabulary.tokens

    def use(self, word: str) -> Use:
        use = self.uses.get(fold(word)) if self.uses else None
        return Use(0, 0, 0) if use is None else Use(use[0], use[1], use[2])

    def times(self, phrase: str) -> float:
        return self.phrases.get(phrase, 0)


def document_lift(reading: Reading, usage: Usage, power: float, own: cython.int) -> float:
    """log P(word | the document) / P(word), leaving out `own` uses. Its prior has this power."""
    if not usage.tokens or (use := usage.uses.get(fold(reading.word))) is None:
        return 0
    times: float = use[0]
    usual: float = exp(min(max(reading.prior / power, RAREST), 0))
    here: float = (max(times - own, 0) + CACHE_WORDS * usual) / (usage.tokens + CACHE_WORDS)
    # A word that the document lacks may still come in it.
    return log(0.5 + 0.5 * here / usual)


def weigh_phrases(place: Place, usage: Usage, w: cython.pointer[cython.const[PhraseWeights]]):
    """A project that says "form data" ten times does not mean "from data".

    Only uses in other sentences count, since a sentence is pasted with its typo.
    """
    if not usage.phrases:
        return
    left: str
    right: str
    far_left, left, right, far_right = neighbours(place.before, place.after)
    if not (left or right):
        return
    reading: Reading
    for reading in place.readings:
        word: str = lowered(reading.word)
        before: float = usage.times(left + word if left else word + right)
        after: float = usage.times(word + right) if left and right else before
        if not (before or after):
            continue
        fewer, more = min(before, after), max(before, after)
        triple: float = usage.times(f"{left}{word}{right}") if left and right else 0
        rarer, commoner, whole = w.rarer, w.commoner, w.triple
        if reading is place.reading(0):
            own: float = usage.times(f"{far_left}{left}{word}{right}{far_right}") or 1
            fewer, more, triple = max(fewer - own, 0), max(more - own, 0), max(triple - own, 0)
            rarer, commoner, whole = w.typed_rarer, w.typed_commoner, w.typed_triple
        reading.document += rarer * log1p(fewer) + commoner * log1p(more) + whole * log1p(triple)
