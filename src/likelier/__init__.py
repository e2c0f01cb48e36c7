"""Practical Bayesian inference: posterior ∝ prior × likelihood, with the probabilities shown."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from likelier.errors import LikelierError, ModelError

if TYPE_CHECKING:
    from likelier.checker.columns.transformer import SpellingFixer
    from likelier.checker.columns.unifier import unify
    from likelier.choices import Choices, did_you_mean
    from likelier.choices.click_group import DidYouMeanGroup
    from likelier.classify import NaiveBayes
    from likelier.probability import birthday, posterior
    from likelier.spelling import Corrector, Finding, Suggestion, fix, suggest

__all__ = [
    "Choices",
    "Corrector",
    "DidYouMeanGroup",
    "Finding",
    "LikelierError",
    "ModelError",
    "NaiveBayes",
    "SpellingFixer",
    "Suggestion",
    "birthday",
    "did_you_mean",
    "fix",
    "posterior",
    "suggest",
    "unify",
]

# Imported on first use, so that fixing text never waits for NumPy or Polars.
_HOMES = {
    "checker.columns.transformer": ["SpellingFixer"],
    "checker.columns.unifier": ["unify"],
    "choices": ["Choices", "did_you_mean"],
    "classify": ["NaiveBayes"],
    "choices.click_group": ["DidYouMeanGroup"],
    "probability": ["birthday", "posterior"],
    "spelling": ["Corrector", "Finding", "Suggestion", "fix", "suggest"],
}


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            globals()[name] = getattr(import_module(f"likelier.{home}"), name)
            return globals()[name]
    raise AttributeError(f"module 'likelier' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
