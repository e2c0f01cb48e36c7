"""From a place's posteriors to what is reported, and what is written.

Let a typo that stays cost 1. Breaking a right word costs more, say B: it puts a fault where there
was none. Writing a correction then pays when it is B times as likely as the word as typed, which
is a confidence of B / (B + 1). Mistakes that are harder to notice cost a power of B, which
rescoring/stakes.py sets. So a confidence of 0.5 is always the best guess.
"""

from math import inf

from likelier.errors import LikelierError
from likelier.spelling.lattice import Place
from likelier.spelling.results import Finding, Suggestion

BREAKING = 4.0
WRONG_WORD = 1 / 3  # the share of B - 1 that a wrong word adds to the cost of a typo
CONFIDENCE = BREAKING / (BREAKING + 1)
BEST_GUESS = 0.5
SUGGESTIONS = 5


def decide(place: Place, confidence: float) -> Finding | None:
    """A finding if the word is more likely wrong than right, with a correction if that pays."""
    right, *shares = place.posteriors()
    if right > BEST_GUESS:
        return None
    typed, *others = place.readings
    ranked = sorted(zip(shares, others, strict=True), key=lambda pair: -pair[0])
    best, meant = ranked[0]
    _, loss = costs(right, best, meant.stakes, confidence)
    suggestions = [Suggestion(reading.word, share) for share, reading in ranked[:SUGGESTIONS]]
    correction = meant.word if best > loss else None
    return Finding(place.start, place.end, typed.word, suggestions, 1 - right, correction)


def costs(right: float, best: float, stakes: float, confidence: float) -> tuple[float, float]:
    """The cost of breaking a word, and the expected loss of writing its `best` correction.

    >>> [round(cost, 2) for cost in costs(right=0.1, best=0.9, stakes=1, confidence=0.8)]
    [4.0, 0.4]
    """
    if confidence == 1:
        return inf, inf
    usual = confidence / (1 - confidence)
    return usual**stakes, usual**stakes * right + (usual - 1) * WRONG_WORD * (1 - right - best)


def checked_confidence(confidence: object) -> float:
    """The value, if it is a confidence."""
    if isinstance(confidence, bool) or not (
        isinstance(confidence, int | float) and BEST_GUESS <= confidence <= 1
    ):
        raise LikelierError(f"confidence must be a number from 0.5 to 1, not {confidence!r}.")
    return float(confidence)
