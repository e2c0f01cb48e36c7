"""What a corrector returns."""

from collections.abc import Iterable
from typing import NamedTuple


class Suggestion(NamedTuple):
    """A word that may have been meant, and its posterior probability."""

    word: str
    probability: float


class Hypothesis(NamedTuple):
    """A row of Bayes' rule: the posterior is proportional to prior × likelihood."""

    word: str
    prior: float
    likelihood: float
    posterior: float
    known: bool


class Finding(NamedTuple):
    """A word that is more likely wrong than right: `text[start:end] == word`.

    `probability` is the posterior that it is wrong. The suggestions, best first, share it.
    """

    start: int
    end: int
    word: str
    suggestions: list[Suggestion]
    probability: float

    @property
    def correction(self) -> str | None:
        """The best suggestion, if it is likelier than the word as typed."""
        if self.suggestions and self.suggestions[0].probability > 1 - self.probability:
            return self.suggestions[0].word
        return None


def corrected(text: str, findings: Iterable[Finding]) -> str:
    """The text with the corrections of its findings, which are in order of position."""
    parts: list[str] = []
    at = 0
    for finding in findings:
        if correction := finding.correction:
            parts += text[at : finding.start], correction
            at = finding.end
    return "".join([*parts, text[at:]])
