"""From a place's posteriors to what is reported, and what is written."""

from likelier.spelling.lattice import Place
from likelier.spelling.results import Finding, Suggestion

SUGGESTIONS = 5


def decide(place: Place) -> Finding | None:
    """A finding if the word is more likely wrong than right."""
    right, *shares = place.posteriors()
    if right > 0.5:
        return None
    typed, *others = place.readings
    ranked = [Suggestion(r.word, share) for r, share in zip(others, shares, strict=True)]
    ranked.sort(key=lambda suggestion: -suggestion.probability)
    correction = ranked[0].word if ranked[0].probability > right else None
    return Finding(place.start, place.end, typed.word, ranked[:SUGGESTIONS], 1 - right, correction)
