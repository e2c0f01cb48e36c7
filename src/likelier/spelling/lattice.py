"""The seam between decoding and deciding: each doubtful place in a text, with its readings.

A rescorer is any function that adjusts the readings' scores in the light of what it knows.
"""

from dataclasses import dataclass
from math import exp, log1p


@dataclass(slots=True)
class Reading:
    """A word that may have been meant. The scores are logarithms, and add up to its weight."""

    word: str
    prior: float  # P(word)
    likelihood: float  # P(typed | word)
    context: float  # P(its neighbours | word) / P(its neighbours)


@dataclass(slots=True)
class Place:
    """A span of text that may be wrong. The first reading is the word as typed."""

    start: int
    end: int
    readings: list[Reading]
    known: bool  # the word as typed is in the vocabulary
    foreign: float  # the odds that its neighbours are in another language

    def posteriors(self) -> list[float]:
        """Bayes' rule over the readings.

        >>> from math import log
        >>> typed, meant = Reading("teh", log(1e-6), 0, 0), Reading("the", log(0.03), log(1e-4), 0)
        >>> [round(share, 2) for share in Place(0, 3, [typed, meant], False, 0).posteriors()]
        [0.25, 0.75]
        """
        scores = [r.prior + r.likelihood + r.context for r in self.readings]
        best = max(scores)
        weights = [exp(score - best) for score in scores]
        evidence = sum(weights)
        return [weight / evidence for weight in weights]


def spare_other_languages(place: Place) -> None:
    """Rescore for the hypothesis that the word is right, in another language."""
    place.readings[0].context += log1p(place.foreign / max(place.posteriors()[0], 1e-300))
