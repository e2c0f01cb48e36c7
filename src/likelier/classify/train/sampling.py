"""A bounded, seeded sample of all the rows, whichever way they are cut into batches.

Each row draws a lot from the seed and its position in the whole input, and the lowest lots win.
A lot drawn from the row's contents would take all the copies of a row or none.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np
import polars as pl

from likelier.classify.model.counts import check_classes, counted_rows
from likelier.classify.model.settings import Options
from likelier.runtime.arrays import Flags, Hashes, Ints, scramble
from likelier.tables.read.batches import RowBatch

MOST_ROWS = 30_000
MOST_BYTES = 16_000_000
LEAST_ROWS = 100  # however long they are


@dataclass(frozen=True)
class Sample:
    """Labelled rows, in the order of the input."""

    batches: list[RowBatch] = field(default_factory=list)
    lots: Hashes = field(default_factory=lambda: np.zeros(0, dtype=np.uint64))
    sizes: Ints = field(default_factory=lambda: np.zeros(0, dtype=np.int64))
    population: int = 0  # rows drawn from, labelled or not

    def __len__(self) -> int:
        return len(self.lots)

    def read(self, cells: Callable[[RowBatch], pl.Series]) -> pl.Series:
        """A column of the sample."""
        return pl.concat([cells(batch) for batch in self.batches], rechunk=True)

    def winners(self, rows: int, size: int) -> Flags:
        """Which rows have the lowest lots, up to a number of rows and of bytes."""
        order = np.argsort(self.lots)
        fitting = int(np.searchsorted(np.cumsum(self.sizes[order]), size, side="right"))
        won = np.zeros(len(self), dtype=bool)
        won[order[: max(min(rows, fitting), LEAST_ROWS)]] = True
        return won


def draw(batches: Iterable[RowBatch], options: Options, start: int = 0) -> Sample:
    """Sample batches whose first row is at position `start` in the whole input."""
    salt = scramble(np.array([options.seed % 2**63]))
    sample, bar = Sample(), np.iinfo(np.uint64).max
    for batch in batches:
        lots = scramble(np.add(salt, np.arange(start, start + len(batch), dtype=np.uint64)))
        start += len(batch)
        rows, lots = batch.where(lots <= bar), lots[lots <= bar]
        labels = rows.labels(options.label, options.missing)
        check_classes(labels.drop_nulls().n_unique())
        labelled = counted_rows(rows, labels, options.weight)
        rows = rows.where(labelled)
        entrants = len(sample) + len(rows)
        sample = combine([sample, Sample([rows], lots[labelled], rows.sizes(), len(batch))])
        if len(sample) < entrants:
            bar = int(sample.lots.max())
    return sample


def combine(samples: list[Sample]) -> Sample:
    """The sample of consecutive parts of the input, from the sample of each."""
    whole = Sample(
        [batch for sample in samples for batch in sample.batches],
        np.concatenate([sample.lots for sample in samples]),
        np.concatenate([sample.sizes for sample in samples]),
        sum(sample.population for sample in samples),
    )
    won = whole.winners(MOST_ROWS, MOST_BYTES)
    ends = np.cumsum([len(batch) for batch in whole.batches], dtype=np.int64)
    kept = map(RowBatch.where, whole.batches, np.split(won, ends))
    alike = groupby(filter(len, kept), lambda batch: (batch.origin, batch.frame.schema))
    batches = [RowBatch.concat(list(group)) for _, group in alike]
    return Sample(batches, whole.lots[won], whole.sizes[won], whole.population)
