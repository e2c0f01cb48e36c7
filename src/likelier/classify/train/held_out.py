"""The rows of the sample on which settings are judged, each by the counts of other rows."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import polars as pl

from likelier.classify.columns.column import Column
from likelier.classify.columns.numeric import Binned
from likelier.classify.model.counts import EventCounts
from likelier.classify.model.settings import ClassifierSettings
from likelier.classify.stats.calibration import GroundTruth
from likelier.classify.stats.events import Events
from likelier.classify.stats.factors import Factor
from likelier.classify.stats.likelihoods import Likelihood, log_prior
from likelier.classify.train.sampling import Sample
from likelier.errors import LikelierError
from likelier.runtime.arrays import Floats, Ints

FOLDS = 10
MAX_SCORES = 20_000_000  # rows × classes × factors held in memory
MAX_WORK = 100_000_000  # bytes of the sample × classes
RESAMPLED_SCORES = 20_000  # rows × classes that are drawn from a column's counts
LABEL_SHIFT_NATS = 12.0  # nats, beyond two for each class, by which a random batch hardly ever errs


@dataclass(frozen=True, eq=False)
class HeldOut:
    """A sample that `counts` include."""

    settings: ClassifierSettings
    counts: EventCounts
    sample: Sample

    def cells(self, column: Column) -> pl.Series:
        """A column of the whole sample."""
        if (key := (column.name, column.kind)) not in self._cells:
            self._cells[key] = self.sample.read(partial(column.read, missing=self.settings.missing))
        return self._cells[key]

    @cached_property
    def classes(self) -> Ints:
        """Of the whole sample."""
        labels, names = self.sample.read(self.settings.labels), self.counts.classes
        indices = labels.cast(pl.Enum(names), strict=False).to_physical().cast(pl.Int64)
        classes = indices.fill_null(len(names)).to_numpy()
        drawn = np.bincount(classes, self.weights, len(names) + 1)
        if (drawn > np.append(self.counts.class_rows, 0) * (1 + 1e-9)).any():
            raise LikelierError("The data changed while it was being read. Train again.")
        return classes

    @cached_property
    def weights(self) -> Floats | None:
        """Of the whole sample."""
        name = self.settings.weight
        return self.sample.read(lambda b: pl.Series(b.weights(name))).to_numpy() if name else None

    @cached_property
    def folds(self) -> list[Ints]:
        """Stratified folds, none of which holds more than about a tenth of all the rows."""
        used, n_classes, classes = self.settings.used, len(self.counts.classes), self.classes
        n_factors = sum(len(column.factors) + len(column.links) for column in used)
        has_text = any(column.group == "text" for column in used)
        affordable = self.sample.lowest_keys(
            MAX_SCORES // (n_classes * n_factors), MAX_WORK // (n_classes if has_text else 1)
        )
        # Holding out a class's only row would ask for a class that the rest has never seen.
        own = 1 if self.weights is None else self.weights
        rows = np.flatnonzero(affordable & (self.counts.class_rows[classes] > own * (1 + 1e-9)))
        rows = rows[np.lexsort((self.sample.random_keys[rows], classes[rows]))]
        share = len(rows) / self.counts.rows
        if len(self.sample) == self.sample.population < self.counts.rows:  # a class may be new
            drawn = np.bincount(classes, self.weights, n_classes)
            share = (drawn[drawn > 0] / self.counts.class_rows[drawn > 0]).max()
        number = min(max(math.ceil(FOLDS * share), 1), FOLDS)
        number = max(number, min(n_classes // 100, FOLDS))  # a fold's words × classes must fit too
        return [rows[fold::number] for fold in range(number)]

    @cached_property
    def rows(self) -> Ints:
        """The rows that are scored, fold after fold."""
        return np.concatenate(self.folds)

    @cached_property
    def _has_label_shift(self) -> bool:
        """Whether the classes are mixed unlike those counted, as in a part of a sorted file."""
        drawn = self._truth_by(self._counted_prior).class_rows
        logs = np.log(np.maximum(drawn, 1e-9) / drawn.sum()) - self._counted_prior[:, 0]
        return bool((drawn * logs).sum() > LABEL_SHIFT_NATS + 2 * len(drawn))

    @cached_property
    def truth(self) -> GroundTruth:
        """The scored rows' classes. Under label shift, the sample has its own prior."""
        usual = self._truth_by(self._counted_prior)
        return self._truth_by(log_prior(usual.class_rows, 1e-3)) if self._has_label_shift else usual

    def _truth_by(self, prior: Floats) -> GroundTruth:
        weights = np.ones(len(self.rows)) if self.weights is None else self.weights[self.rows]
        weights = weights / weights.max()
        # Scaled to sum to the effective number of rows (Kish's), to weigh against the priors.
        return GroundTruth(
            self.classes[self.rows], weights * weights.sum() / (weights**2).sum(), prior
        )

    def by_fold(self, column: Column) -> Iterator[tuple[Factor, list[Likelihood]]]:
        """For each factor, every fold's events looked up in the counts of all other rows."""
        cells, counts = self.cells(column), self.counts
        found = [
            column.events(cells.gather(rows), column.factors, plain=False) for rows in self.folds
        ]
        for factor, *each in zip(column.factors, *found, strict=True):
            likelihoods = []
            for events, rows in zip(each, self.folds, strict=True):
                classes = self.classes[rows]
                weights = None if self.weights is None else self.weights[rows]
                rest = counts.class_rows - np.bincount(classes, weights, len(counts.classes))
                others = counts.tallies[factor.key(column.name)] - events.tally(classes, weights)
                likelihoods.append(
                    column.likelihood(factor.view, others, rest, events, plain=False)
                )
            yield factor, likelihoods

    def resample(self, column: Binned) -> tuple[list[Likelihood], GroundTruth] | None:
        """Folds of cells resampled from a column's counts, which represent all the rows.

        Counts of weighted rows do not say how many rows they are, and give none.
        """
        tally, class_rows = self.counts.tallies[column.name, "value"], self.counts.class_rows
        if tally.counts.dtype.kind != "i" or not (total := int(tally.counts.sum())):
            return None
        n = min(total, max(RESAMPLED_SCORES // len(class_rows), len(self.rows)))
        ranks = np.random.default_rng(0).choice(total, n, replace=False)
        cells = np.searchsorted(np.cumsum(tally.counts), ranks, side="right")
        likelihoods = []
        for fold in np.array_split(cells, math.ceil(FOLDS * n / total)):
            events = Events(len(fold), np.arange(len(fold)), tally.keys[fold])
            others = tally - events.tally(tally.classes[fold])
            likelihoods.append(column.likelihood("value", others, class_rows, events, plain=False))
        return likelihoods, GroundTruth(tally.classes[cells], np.ones(n), self._counted_prior)

    def subsample(self, most: int) -> Ints:
        """Indices into `rows` of a random subsample of at most this size."""
        return np.sort(np.argsort(self.sample.random_keys[self.rows])[:most])

    def self_counts(self, indices: Ints | slice = slice(None)) -> Floats:
        """What each scored row, or each at these indices, adds to the counts, classes by rows."""
        one_hot = self.truth.one_hot[:, indices]
        return one_hot if self.weights is None else one_hot * self.weights[self.rows[indices]]

    @cached_property
    def _counted_prior(self) -> Floats:
        alpha = max(self.settings.alpha, 1e-10) * self.settings.unit
        return log_prior(self.counts.class_rows, alpha)

    @cached_property
    def _cells(self) -> dict[tuple[str, str], pl.Series]:
        return {}
