"""How well probabilities put a class's rows above the others: AUC and average precision."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from likelier.runtime.arrays import Flags, Floats, Ints

MAX_SCORES = 20_000_000  # rows × classes that are kept. Past it, a random half of the rows go.


class RankingMetrics(NamedTuple):
    """Both are None for a class that has no rows, or all of them."""

    auc: float | None
    average_precision: float | None


class _Part(NamedTuple):
    classes: Sequence[str]
    logs: Floats
    actual: Ints  # ids in `ScoredRows.names`


@dataclass
class ScoredRows:
    """Rows' log posteriors and true classes. Each part may come from another model."""

    parts: list[_Part] = field(default_factory=list)
    names: dict[str, int] = field(default_factory=dict)
    kept: float = 1.0
    random: np.random.Generator = field(default_factory=lambda: np.random.default_rng(0))

    def add(self, classes: Sequence[str], logs: Floats, labels: Sequence[str]) -> None:
        actual = np.array([self.names.setdefault(label, len(self.names)) for label in labels])
        self.parts.append(self._thinned(_Part(classes, logs, actual), self.kept))
        if sum(part.logs.size for part in self.parts) > MAX_SCORES:
            self.parts, self.kept = [self._thinned(part, 0.5) for part in self.parts], self.kept / 2

    def ranking_metrics(self, name: str) -> RankingMetrics:
        """Of one class from all the others."""
        scores = [
            logs[classes.index(name)] if name in classes else np.full(len(actual), -np.inf)
            for classes, logs, actual in self.parts
        ]
        actual = np.concatenate([part.actual for part in self.parts])
        return _ranking_metrics(np.concatenate(scores), actual == self.names.get(name, -1))

    def _thinned(self, part: _Part, share: float) -> _Part:
        kept = self.random.random(len(part.actual)) < share
        return _Part(part.classes, part.logs[:, kept], part.actual[kept])


def _ranking_metrics(scores: Floats, positive: Flags) -> RankingMetrics:
    if positive.all() or not positive.any():
        return RankingMetrics(None, None)
    levels = np.unique(-scores, return_inverse=True)[1]  # rows with one score are taken together
    hits, misses = np.bincount(levels, positive), np.bincount(levels, ~positive)
    found, alarms = np.cumsum(hits), np.cumsum(misses)
    auc = (misses * (found - hits / 2)).sum() / (found[-1] * alarms[-1])
    return RankingMetrics(float(auc), float((hits * found / (found + alarms)).sum() / found[-1]))
