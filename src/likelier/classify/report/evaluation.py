"""How good a model is on labelled rows."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from likelier.classify.model.classifier import Classifier
from likelier.classify.model.counts import check_classes
from likelier.classify.model.decisions import Costs, decide
from likelier.classify.model.labels import label_aliases
from likelier.classify.model.unseen import Unseen
from likelier.classify.report.ranking_metrics import RankingMetrics, ScoredRows
from likelier.runtime.arrays import Floats, Ints
from likelier.tables.read.batches import RowBatch

BINS = 10
MIN_LOG = math.log(1e-15)  # what a class that the model rules out, or lacks, costs


class ClassScore(NamedTuple):
    """Precision is None for a class never predicted, and recall for one that never occurs."""

    precision: float | None
    recall: float | None
    rows: int
    auc: float | None
    average_precision: float | None


@dataclass
class Evaluation:
    """Running totals over scored rows. Predictions are those of least cost."""

    costs: Costs = field(default_factory=dict)
    confusion: Counter[tuple[str, str]] = field(default_factory=Counter)  # actual, predicted
    loss: float = 0.0
    # Rows, hits and summed confidence, by the confidence of the likeliest class.
    bins: Floats = field(default_factory=lambda: np.zeros((3, BINS)))
    unlabelled: int = 0
    empty: int = 0
    scores: ScoredRows = field(default_factory=ScoredRows)
    unseen: Unseen = field(default_factory=Unseen)
    aliases: dict[str, str] = field(default_factory=dict)  # labels that spell a class otherwise
    leaks: list[str] = field(default_factory=list)  # what training said of suspect columns

    def add(self, model: Classifier, batches: Iterable[RowBatch], label: str) -> None:
        """Score the labelled rows of some batches."""
        names, missing = model.counts.classes, model.settings.missing
        class_id = {name: at for at, name in enumerate(names)}
        for batch in batches:
            labelled = batch.where(batch.labels(label, missing).is_not_null().to_numpy())
            self.unlabelled += len(batch) - len(labelled)
            self.empty += batch.empty
            for part, logs in model.log_posteriors([labelled], self.unseen):
                labels = part.labels(label, missing).to_list()
                self.aliases |= label_aliases(sorted({*labels} - self.aliases.keys()), names)
                labels = [self.aliases.get(each, each) for each in labels]
                actual, best = np.array([class_id.get(x, -1) for x in labels]), logs.argmax(axis=0)
                truth = np.where(actual < 0, MIN_LOG, logs[actual, np.arange(len(part))])
                self.loss -= float(np.maximum(truth, MIN_LOG).sum())
                chosen = (names[at] for at in decide(logs, names, self.costs))
                self.confusion.update(zip(labels, chosen, strict=True))
                self.scores.add(names, logs, labels)
                confidence = np.exp(logs.max(axis=0))
                at = np.minimum((confidence * BINS).astype(np.int64), BINS - 1)
                self.bins += [np.bincount(at, w, BINS) for w in (None, actual == best, confidence)]
            check_classes(len(self.classes))

    @property
    def rows(self) -> int:
        return self.confusion.total()

    @property
    def classes(self) -> list[str]:
        return sorted({name for pair in self.confusion for name in pair})

    @property
    def accuracy(self) -> float:
        return sum(self.confusion[name, name] for name in self.classes) / self.rows

    @property
    def class_rows(self) -> Counter[str]:
        rows: Counter[str] = Counter()
        for (actual, _), number in self.confusion.items():
            rows[actual] += number
        return rows

    @property
    def cost(self) -> float:
        """The mean cost of a row."""
        wrong = (
            (actual, n) for (actual, predicted), n in self.confusion.items() if actual != predicted
        )
        return sum(self.costs.get(actual, 1) * n for actual, n in wrong) / self.rows

    @property
    def positive(self) -> str | None:
        """The rarer of two classes, which `ranking_metrics` describes."""
        rows = self.class_rows
        return min(sorted(rows, reverse=True), key=rows.__getitem__) if len(rows) == 2 else None

    def ranking_metrics(self) -> RankingMetrics:
        """That of the `positive` class, or else the mean over classes."""
        names = self.class_rows if self.positive is None else [self.positive]
        each = [found for found in map(self.scores.ranking_metrics, names) if found.auc is not None]
        means = np.array(each, dtype=float).mean(axis=0).tolist() if each else [None, None]
        return RankingMetrics(*means)

    def baseline(self) -> dict[str, float]:
        """The best figures that can be had from the classes' shares alone."""
        shares = {name: n / self.rows for name, n in self.class_rows.items()}
        costs = [share * self.costs.get(name, 1) for name, share in shares.items()]
        return {
            "accuracy": max(shares.values()),
            "log_loss": sum(share * math.log(1 / share) for share in shares.values()),
            "auc": 0.5,
            "average_precision": min(shares.values()) if len(shares) == 2 else 1 / len(shares),
            "cost": sum(costs) - max(costs),
        }

    @property
    def log_loss(self) -> float:
        return self.loss / self.rows

    @property
    def calibration_error(self) -> float:
        """The gap between confidence and accuracy in each bin, averaged over rows."""
        return float(np.abs(self.bins[1] - self.bins[2]).sum()) / self.rows

    def reliability(self) -> list[tuple[float, float, int]]:
        """The mean confidence, accuracy and rows of each bin that has any."""
        return [
            (confidence / n, hits / n, int(n)) for n, hits, confidence in self.bins.T.tolist() if n
        ]

    def matrix(self) -> Ints:
        """Rows by actual class, down, and predicted class, across."""
        class_id = {name: at for at, name in enumerate(self.classes)}
        matrix = np.zeros((len(class_id), len(class_id)), dtype=np.int64)
        for (actual, predicted), rows in self.confusion.items():
            matrix[class_id[actual], class_id[predicted]] = rows
        return matrix

    def by_class(self) -> dict[str, ClassScore]:
        matrix = self.matrix()
        totals = np.array([matrix.diagonal(), matrix.sum(axis=0), matrix.sum(axis=1)]).T.tolist()
        return {
            name: ClassScore(
                hits / predicted if predicted else None,
                hits / rows if rows else None,
                rows,
                *self.scores.ranking_metrics(name),
            )
            for name, (hits, predicted, rows) in zip(self.classes, totals, strict=True)
        }
