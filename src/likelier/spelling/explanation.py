"""Why a finding was made, in the very numbers that decided it."""

from collections.abc import Iterable
from itertools import repeat
from math import exp
from typing import NamedTuple

from likelier.spelling.decision import costs
from likelier.spelling.lattice import Place, Reading
from likelier.spelling.results import Finding, Suggestion

LEAST_LOG = -300.0  # the product of two such factors still fits a float


class Factors(NamedTuple):
    """A reading. Its posterior is its share of prior × likelihood × context × document."""

    word: str
    prior: float  # P(word)
    likelihood: float  # P(typed | word)
    context: float  # how many times likelier its neighbours make it
    document: float  # the same, for the rest of its document or project
    posterior: float


class Explanation(NamedTuple):
    """A finding, its readings from the likeliest down, and the costs that decided.

    Costs count typos that stay. The likeliest correction is written if `gain > loss`.
    """

    start: int
    end: int
    word: str
    suggestions: list[Suggestion]
    probability: float
    correction: str | None
    readings: list[Factors]  # the word as typed is one
    cost: float  # of writing that correction over a right word
    gain: float  # expected of writing it: the chance that it mends a typo
    loss: float  # expected of writing it: of breaking a right word, or choosing a wrong one

    @property
    def finding(self) -> Finding:
        return Finding(*self[:6])


def explanations(
    findings: Iterable[Finding], places: Iterable[Place], confidence: float
) -> list[Explanation]:
    """Explain findings by the places that were judged for them, at this confidence.

    One that a place did not decide, such as a user's own correction, is left out.
    """
    judged = {(place.start, place.end): place for place in places}
    return [
        _explanation(finding, place, confidence)
        for finding in findings
        if (place := judged.get((finding.start, finding.end)))
        and finding.suggestions[:1] == [_best(place)]
    ]


def _best(place: Place) -> Suggestion:
    offers = map(
        Suggestion, (reading.word for reading in place.readings[1:]), place.posteriors()[1:]
    )
    return max(offers, key=lambda offer: offer.probability)


def _explanation(finding: Finding, place: Place, confidence: float) -> Explanation:
    shares = place.posteriors()
    best = max(range(1, len(shares)), key=shares.__getitem__)
    cost, loss = costs(shares[0], shares[best], place.readings[best].stakes, confidence)
    # The classic channels all but rule out unknown words, which takes every score below a float.
    top = max(place.readings, key=Reading.score)
    scale = top.context if top.score() < 2 * LEAST_LOG else 0
    rows = map(_factors, place.readings, shares, repeat(scale))
    readings = sorted(rows, key=lambda row: -row.posterior)
    return Explanation(*finding, readings, cost, shares[best], loss)


def _factors(reading: Reading, posterior: float, scale: float) -> Factors:
    """The context is the rest of the score, so it holds a neural model's part too."""
    prior, likelihood = max(reading.prior, LEAST_LOG), max(reading.likelihood, LEAST_LOG)
    context = reading.score() - scale - prior - likelihood - reading.document
    logs = prior, likelihood, context, reading.document
    return Factors._make((reading.word, *map(exp, logs), posterior))
