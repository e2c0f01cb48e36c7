"""From a place's posteriors to what is reported, and what is written.

Let a typo that stays cost 1. Breaking a right word costs more, say B: it puts a fault where there
was none. Writing a correction then pays when it is B times as likely as the word as typed, which
is a confidence of B / (B + 1). Mistakes that are harder to notice cost a power of B, which
rescoring/stakes.py sets. So a confidence of 0.5 is always the best guess.
"""

import cython
from cython.cimports.libc.math import INFINITY, pow
from cython.cimports.likelier.spelling.kernel.places import Place, Reading

from likelier.errors import LikelierError
from likelier.spelling.results import Finding, Suggestion

BREAKING = 4.0
WRONG_WORD = 1.0 / 3  # the share of B - 1 that a wrong word adds to the cost of a typo
CONFIDENCE = BREAKING / (BREAKING + 1)
BEST_GUESS = 0.5
SUGGESTIONS = 5
# Stakes: powers of the cost of breaking a word.
NEW_GRAMMAR = 1.5  # 8: one small word becomes another
NEW_MEANING = 2.0  # 16: the text reads well, and says something else
NEW_NAME = 3.25  # 90: the text speaks of another person, drug, product or function

_new = tuple.__new__  # twice as quick as a named tuple's constructor


def decide(place: Place, confidence: float):
    """A finding if the word is more likely wrong than right, with a correction if that pays."""
    if (right := place.posterior(0)) > BEST_GUESS:
        return None
    shares: list = place.posteriors()
    ranks: list = sorted(range(1, len(shares)), key=shares.__getitem__, reverse=True)
    best: float = shares[ranks[0]]
    meant: Reading = place.reading(ranks[0])
    _, loss = costs(right, best, meant.stakes, confidence)
    del ranks[SUGGESTIONS:]
    suggestions = [_new(Suggestion, (place.reading(i).word, shares[i])) for i in ranks]
    word, correction = place.reading(0).word, meant.word if best > loss else None
    return _new(Finding, (place.start, place.end, word, suggestions, 1 - right, correction))


@cython.ccall
def costs(right: float, best: float, stakes: float, confidence: float) -> tuple:
    """The cost of breaking a word, and the expected loss of writing its `best` correction.

    >>> [round(cost, 2) for cost in costs(right=0.1, best=0.9, stakes=1, confidence=0.8)]
    [4.0, 0.4]
    """
    if confidence == 1:
        return INFINITY, INFINITY
    usual = confidence / (1 - confidence)
    cost = pow(usual, stakes)
    return cost, cost * right + (usual - 1) * WRONG_WORD * (1 - right - best)


def checked_confidence(confidence: object):
    """The value, if it is a confidence."""
    if isinstance(confidence, bool) or not (
        isinstance(confidence, int | float) and BEST_GUESS <= confidence <= 1
    ):
        raise LikelierError(f"confidence must be a number from 0.5 to 1, not {confidence!r}.")
    return float(confidence)
