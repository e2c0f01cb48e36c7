"""How good a model is: on a test table, or by cross-validation."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from likelier.classify.counts import check_classes
from likelier.classify.model import Classifier
from likelier.classify.settings import Options
from likelier.classify.training import Local, train
from likelier.errors import LikelierError
from likelier.io.tables.batches import RowBatch, Table
from likelier.runtime.arrays import Floats, Ints, factorise, scramble
from likelier.runtime.progress import progress

BINS = 10
LEAST_LOG = math.log(1e-15)  # what a class that the model rules out, or lacks, costs


class ClassScore(NamedTuple):
    """Precision is None for a class never predicted, and recall for one that never occurs."""

    precision: float | None
    recall: float | None
    rows: int


@dataclass
class Evaluation:
    """Running totals over scored rows."""

    confusion: Counter[tuple[str, str]] = field(default_factory=Counter)  # actual, predicted
    loss: float = 0.0
    # Rows, hits and summed confidence, by the confidence of the prediction.
    bins: Floats = field(default_factory=lambda: np.zeros((3, BINS)))
    unlabelled: int = 0
    empty: int = 0

    def add(self, model: Classifier, batches: Iterable[RowBatch], label: str) -> None:
        """Score the labelled rows of some batches."""
        names, missing = model.counts.classes, model.settings.missing
        place = {name: at for at, name in enumerate(names)}
        for batch in batches:
            labelled = batch.where(batch.labels(label, missing).is_not_null().to_numpy())
            self.unlabelled += len(batch) - len(labelled)
            self.empty += batch.empty
            for part, logs in model.log_posteriors([labelled]):
                labels = part.labels(label, missing).to_list()
                actual, best = np.array([place.get(x, -1) for x in labels]), logs.argmax(axis=0)
                truth = np.where(actual < 0, LEAST_LOG, logs[actual, np.arange(len(part))])
                self.loss -= float(np.maximum(truth, LEAST_LOG).sum())
                self.confusion.update(zip(labels, (names[at] for at in best), strict=True))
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
        return float(self.bins[1].sum()) / self.rows

    @property
    def log_loss(self) -> float:
        return self.loss / self.rows

    @property
    def calibration_error(self) -> float:
        """The gap between confidence and accuracy in each bin, averaged over rows."""
        return float(np.abs(self.bins[1] - self.bins[2]).sum()) / self.rows

    def reliability(self) -> list[tuple[float, float, int]]:
        """The mean confidence, accuracy and rows of each bin that has any."""
        return [(sure / n, hits / n, int(n)) for n, hits, sure in self.bins.T.tolist() if n]

    def matrix(self) -> Ints:
        """Rows by actual class, down, and predicted class, across."""
        place = {name: at for at, name in enumerate(self.classes)}
        matrix = np.zeros((len(place), len(place)), dtype=np.int64)
        for (actual, predicted), rows in self.confusion.items():
            matrix[place[actual], place[predicted]] = rows
        return matrix

    def by_class(self) -> dict[str, ClassScore]:
        matrix = self.matrix()
        totals = np.array([matrix.diagonal(), matrix.sum(axis=0), matrix.sum(axis=1)]).T.tolist()
        return {
            name: ClassScore(hits / said if said else None, hits / rows if rows else None, rows)
            for name, (hits, said, rows) in zip(self.classes, totals, strict=True)
        }


@dataclass(frozen=True)
class Fold:
    """The rows of a table that are in one stratified fold, or all those that are not."""

    table: Table
    options: Options
    number: int
    folds: int
    inside: bool

    @property
    def name(self) -> str:
        return self.table.name

    @property
    def columns(self) -> Sequence[str]:
        return self.table.columns

    def batches(self) -> Iterator[RowBatch]:
        dealt: dict[str | None, int] = {}
        for batch in self.table.batches():
            places, names = factorise(batch.labels(self.options.label, self.options.missing))
            check_classes(len(names))
            turns = np.zeros(len(batch), dtype=np.int64)
            for place, name in enumerate([None, *names], -1):
                at = np.flatnonzero(places == place)
                first = dealt.setdefault(name, len(dealt) * self.folds << 32)
                turns[at] = first + np.arange(len(at))
                dealt[name] += len(at)
            # Each class is dealt round the folds, every round starting at a random one.
            starts = scramble(turns // self.folds ^ self.options.seed % 2**63) >> np.uint64(32)
            folds = (turns + starts.astype(np.int64)) % self.folds
            yield batch.where((folds == self.number) == self.inside)


def cross_validate(table: Table, options: Options, folds: int) -> Evaluation:
    """Train, with all its tuning, on all folds but one, and score that one; and so for each."""
    evaluation = Evaluation()
    labels = (batch.labels(options.label, options.missing) for batch in table.batches())
    if (rows := sum(each.count() for each in labels)) < folds:
        raise LikelierError(f"{table.name} has {rows} labelled rows: too few for {folds} folds.")
    with progress("Cross-validating", folds) as advance:
        for number in range(folds):
            model = train(Local([Fold(table, options, number, folds, inside=False)]), options)
            evaluation.empty = 0  # every pass meets all of them
            held_out = Fold(table, options, number, folds, inside=True)
            evaluation.add(model, held_out.batches(), options.label)
            advance(1)
    return evaluation
