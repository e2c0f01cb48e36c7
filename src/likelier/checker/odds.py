"""What a document and its project add to the corrector's odds that a word is a typo.

Each piece of evidence is a likelihood ratio, P(seen | right as typed) / P(seen | a typo). The
constants were chosen on the findings in 21 Python packages, with model-labelled typos.
"""

from functools import cache
from typing import NamedTuple

from likelier.checker.recurrence import Usage
from likelier.spelling import Corrector, Finding


class Caution(NamedTuple):
    """Technical writing has fewer typos and far more jargon than the corrector expects."""

    ratio: float
    power: float  # on how far-fetched the slip is


CAUTION = {"text": Caution(1, 0), "markup": Caution(4, 1), "source": Caution(20, 1.5)}

# Values of P(typed | meant). The typos that survive in edited text are the easy slips.
EASY_SLIP = 0.1
MISSING_SPACE = 0.04  # beside a short word, as in "onthe"
COMPOUND = 1e-5  # between two longer ones, as in "bytearray"
SHORT_WORD = 3
MOST_CAUTION = 1e5

PER_USE = 10.0  # each further sentence that has the word
PER_NAME = 30.0  # each different name in code that holds it
# People repeat a popular misspelling. Where P(meant) × P(typed | meant) is this high, as for
# "recieve", repeating is no evidence. The bound on it grows with the cube of the slip's rarity.
POPULAR = 2e-3
MOST_EVIDENCE = 1e7
UBIQUITOUS = 4e-3  # beyond this, as for "teh", a slip is as much at home in code as anywhere


class Scales:
    """Weighs one corrector's findings in one project."""

    def __init__(self, corrector: Corrector, usage: Usage) -> None:
        self._corrector, self._usage = corrector, usage
        self._ratio = cache(self._likelihood_ratio)

    def weigh(self, finding: Finding, kind: str) -> Finding:
        """The finding after Bayes' rule, in a file of a `kind` that CAUTION names."""
        meant = finding.suggestions[0].word if finding.suggestions else ""
        ratio = self._ratio(finding.word.lower(), meant.lower().replace("’", "'"), kind)
        total = finding.probability + (1 - finding.probability) * ratio
        suggestions = [s._replace(probability=s.probability / total) for s in finding.suggestions]
        return finding._replace(probability=finding.probability / total, suggestions=suggestions)

    def _likelihood_ratio(self, word: str, meant: str, kind: str) -> float:
        caution = CAUTION[kind]
        # That a known word occurs elsewhere says nothing about whether it is right here.
        known = word in self._corrector
        uses, names = (1.0, 0) if known else self._usage.counts(word)
        evidence = PER_USE ** max(uses - 1, 0) * PER_NAME**names
        if evidence == caution.ratio == 1:
            return 1
        prior, likelihood = self._slip(word, meant)
        far_fetched = min(max(EASY_SLIP / likelihood, 1) ** caution.power, MOST_CAUTION)
        if known:
            return float(far_fetched * caution.ratio)
        frequency = prior * likelihood
        least = max(caution.ratio * min(UBIQUITOUS / frequency, 1), 1)
        if len(word) <= SHORT_WORD and frequency < UBIQUITOUS:
            least *= caution.ratio  # technical writing is full of abbreviations
        # Even a popular misspelling is a term if many names hold it, like `lst` or `addr`.
        most = min(max(POPULAR / frequency, 1) ** 3 * max(names**2 / 2, 1), MOST_EVIDENCE)
        return float(far_fetched * max(least, min(caution.ratio * evidence, most)))

    def _slip(self, word: str, meant: str) -> tuple[float, float]:
        """P(meant) and P(typed | meant)."""
        prior = likelihood = 1e-30
        for row in self._corrector.explain(word):
            if row.word.lower().replace("’", "'") == meant:
                prior, likelihood = max(row.prior, prior), max(row.likelihood, likelihood)
        if " " in meant:
            short = min(map(len, meant.split())) <= SHORT_WORD
            likelihood = MISSING_SPACE if short else COMPOUND
        return prior, likelihood
