"""What a corrector returns, and putting it into a text."""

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
    correction: str | None  # what `fix` writes, if anything


class Edit(NamedTuple):
    """Replace a span with `text`."""

    start: int
    end: int
    text: str


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """`text` after edits that are given in order."""
    pieces: list[str] = []
    done = 0
    for edit in edits:
        pieces += text[done : edit.start], edit.text
        done = edit.end
    return "".join([*pieces, text[done:]])


def corrected(text: str, findings: Iterable[Finding]) -> str:
    """The text with the corrections of its findings, which are in order of position."""
    edits = (Edit(f.start, f.end, word) for f in findings if (word := f.correction))
    return apply_edits(text, edits)
