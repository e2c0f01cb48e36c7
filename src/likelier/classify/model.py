"""A trained model: settings and counts. Every prediction derives from its `scores`."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from likelier.classify.counts import EventCounts
from likelier.classify.events import find_events, read_column
from likelier.classify.likelihoods import Likelihood, log_prior
from likelier.classify.settings import TEXT, ClassifierSettings, Column, Factor
from likelier.errors import LikelierError
from likelier.io.tables.batches import THREADS, RowBatch
from likelier.runtime.arrays import Floats, log_softmax
from likelier.runtime.threads import in_threads

MOST_WORK = 20_000_000  # bytes of text × classes scored at once, which bounds memory


@dataclass(frozen=True, eq=False)
class Classifier:
    """It never changes: updating and merging make a new one."""

    settings: ClassifierSettings
    counts: EventCounts

    def prior(self) -> Floats:
        """The score of a row with no evidence, as a column."""
        settings, classes = self.settings, self.counts.classes
        if settings.plain and all(column.kind == "complement" for column in settings.used):
            return np.zeros((len(classes), 1))  # as in scikit-learn's ComplementNB
        offsets = np.array([[settings.offsets.get(name, 0.0)] for name in classes])
        offsets += log_prior(self.counts.class_rows, settings.alpha)
        return offsets

    def likelihoods(self, column: Column, cells: pl.Series) -> Iterator[tuple[Factor, Likelihood]]:
        """The factors of a column that have any weight, each with the cells' likelihood."""
        plain, counts = self.settings.plain, self.counts
        factors = [factor for factor in column.factors if factor.weight]
        found = find_events(column, cells, factors, plain=plain)
        for factor, events in zip(factors, found, strict=True):
            tally = counts.tallies[column.name, factor.view]
            yield factor, Likelihood(column, factor.view, tally, counts.class_rows, events, plain)

    def scores(self, batch: RowBatch) -> Floats:
        """log prior + Σ weight × log likelihood, classes by rows: when plain, the log joint."""
        scores = np.repeat(self.prior(), len(batch), axis=1)
        for column in self.settings.used:
            cells = read_column(batch, column, self.settings.missing)
            for factor, likelihood in self.likelihoods(column, cells):
                scores += factor.weight * likelihood.of_rows(factor)
        impossible = np.flatnonzero(~np.isfinite(scores.max(axis=0)))
        if len(impossible):
            raise LikelierError(
                f"{batch.place(impossible[0])}: with alpha 0 this row is impossible in every "
                "class. Train with an alpha above 0."
            )
        return scores

    def log_posteriors(self, batches: Iterable[RowBatch]) -> Iterator[tuple[RowBatch, Floats]]:
        """log P(class | row), for a part of a batch at a time."""
        size = MOST_WORK // len(self.counts.classes)
        texts = [column.name for column in self.settings.used if column.kind in TEXT]
        parts = (part for batch in batches for part in batch.split(size, texts))
        return in_threads(lambda part: (part, log_softmax(self.scores(part))), parts, THREADS)

    def merge(self, other: "Classifier", names: str = "The models") -> "Classifier":
        """The model of both models' rows."""
        if reason := self.settings.difference(other.settings):
            raise LikelierError(
                f"{names} cannot be merged, as their settings differ: {reason}. Train one like "
                "the other (--like MODEL, or like=model in Python)."
            )
        return Classifier(self.settings, self.counts + other.counts)
