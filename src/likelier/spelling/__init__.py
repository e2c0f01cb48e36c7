"""Spelling correction: the word c that maximises P(c) × P(typed | c), in context."""

from functools import cache

from likelier.spelling.corrector import CHANNELS, Corrector
from likelier.spelling.explanation import Explanation
from likelier.spelling.results import Finding, Hypothesis, Suggestion

__all__ = [
    "CHANNELS",
    "Corrector",
    "Explanation",
    "Finding",
    "Hypothesis",
    "Suggestion",
    "fix",
    "suggest",
]


@cache
def _english() -> Corrector:
    return Corrector.load("en")


def fix(text: str) -> str:
    """English text with its misspelled words corrected, and nothing else changed.

    >>> fix("Wait untill noon.")
    'Wait until noon.'
    """
    return _english().fix(text)


def suggest(word: str, n: int = 5) -> list[Suggestion]:
    """Up to `n` English words that may have been meant, likeliest first.

    >>> suggest("speling")[0].word
    'spelling'
    """
    return _english().suggest(word, n)
