"""Did you mean: rank any vocabulary by P(choice) × P(what was typed | choice).

The command line imports this to start, so RapidFuzz waits for a query and NumPy for a catalogue.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from numbers import Real
from typing import TYPE_CHECKING, NamedTuple

from likelier.errors import LikelierError

if TYPE_CHECKING:
    from likelier.choices.scan import CandidateSource

MARGIN = math.log(12)  # a choice this much less likely than the best is not offered
MAX_LENGTH = 1000  # characters in the typed word
MAX_SCANNED = 1000  # choices; reading so many takes no longer than asking an index


class Match(NamedTuple):
    """A choice, and the probability that it was meant, given that one of the choices was."""

    choice: str
    probability: float


class Choices(Mapping[str, float]):
    """Choices that are prepared once and asked often: a list, or a mapping to usage counts.

    It never changes, so threads can share it. It reads as a mapping of choices to their weights.

    >>> shop = Choices(["Chunky Guacamole Dip, 8 oz", "Mild Salsa Dip, 16 oz"])
    >>> did_you_mean("dip gaucamole", shop)
    ['Chunky Guacamole Dip, 8 oz']
    """

    __slots__ = ("_prior", "_source")

    def __init__(self, choices: Iterable[str] | Mapping[str, float]) -> None:
        self._prior = _prior(choices)
        self._source: CandidateSource
        if len(self._prior) > MAX_SCANNED:
            from likelier.choices.index import Index

            self._source = Index(self._prior)
        else:
            self._source = _scan(self._prior)

    def __getitem__(self, choice: str) -> float:
        return self._prior[choice]

    def __iter__(self) -> Iterator[str]:
        return iter(self._prior)

    def __len__(self) -> int:
        return len(self._prior)

    def __repr__(self) -> str:
        return f"<Choices: {len(self):,}>"


def did_you_mean(word: str, choices: Iterable[str] | Mapping[str, float], n: int = 5) -> list[str]:
    """Up to `n` choices that `word` may stand for, best first. Empty if nothing is close.

    A mapping of choices to usage counts is the prior. To ask often, pass `Choices`.

    >>> did_you_mean("stauts", ["stash", "status", "switch"])
    ['status']
    """
    return [match.choice for match in rank(word, choices, n)]


def rank(word: str, choices: Iterable[str] | Mapping[str, float], n: int = 5) -> list[Match]:
    """`did_you_mean`, with the probabilities.

    >>> [(m.choice, round(m.probability, 2)) for m in rank("cart", {"carts": 1, "Carts": 3})]
    [('Carts', 0.75), ('carts', 0.25)]
    """
    from likelier.choices.search import costs
    from likelier.choices.words import words_of

    if not isinstance(word, str):
        raise LikelierError(f"The word must be a string, not {word!r}.")
    if len(word) > MAX_LENGTH:
        raise LikelierError(f"The word is past the limit of {MAX_LENGTH:,} characters.")
    if not isinstance(n, int) or n < 1:
        raise LikelierError(f"The number of suggestions must be 1 or more, not {n!r}.")
    prior = choices._prior if isinstance(choices, Choices) else _prior(choices)
    if word in prior:
        return [Match(word, 1.0)]
    typed = words_of(word)
    if not (typed and prior):
        return []
    source = choices._source if isinstance(choices, Choices) else _scan(prior)
    # The prior orders the close choices. It cannot make a distant one close.
    scores = {c: math.log(prior[c]) - cost for c, cost in costs(typed, source, n).items()}
    best = max(scores.values(), default=0)
    total = math.fsum(math.exp(score - best) for score in scores.values())
    order = sorted(scores, key=lambda choice: (-scores[choice], choice))[:n]
    return [
        Match(c, math.exp(scores[c] - best) / total) for c in order if scores[c] > best - MARGIN
    ]


def _scan(prior: Mapping[str, float]) -> "CandidateSource":
    from likelier.choices.scan import Scan

    return Scan(prior)


def _prior(choices: Iterable[str] | Mapping[str, float]) -> dict[str, float]:
    if isinstance(choices, str | bytes) or not isinstance(choices, Iterable):
        raise LikelierError("The choices must be a list of strings, or map them to usage counts.")
    listed = list(choices.keys() if hasattr(choices, "keys") else choices)
    for choice in listed:
        if not isinstance(choice, str):
            raise LikelierError(f"Each choice must be a string, not {choice!r}.")
    if not hasattr(choices, "items"):
        return dict(Counter(listed))
    counts = dict(choices.items())
    # A mapping to anything else, such as command names to functions, is a plain vocabulary.
    if not all(issubclass(kind, Real) for kind in set(map(type, counts.values()))):
        return dict.fromkeys(counts, 1)
    for choice, count in counts.items():
        if not 0 <= count < math.inf:
            raise LikelierError(f"The count of {choice!r} must be 0 or more, not {count}.")
    # A choice that was never used stays possible, whether the numbers are counts or shares.
    unused = min([1, *filter(None, counts.values())]) / 2
    return {choice: count or unused for choice, count in counts.items()}
