"""A bounded, seeded sample of all the rows, whichever way they are cut into batches.

This is bottom-k sampling. Each row's random key is a hash of the seed and its position in the whole
input. A hash of the row's contents would take all the copies of a row or none.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np
import polars as pl

from likelier.classify.model.counts import check_classes, counted_rows
from likelier.classify.model.settings import Options
from likelier.classify.stats.hashing import scramble
from likelier.runtime.arrays import Flags, Hashes, Ints
from likelier.tables.read.batches import RowBatch

MAX_ROWS = 30_000
MAX_BYTES = 16_000_000
MIN_ROWS = 100  # however long they are


@dataclass(frozen=True)
class Sample:
    """Labelled rows, in the order of the input."""

    batches: list[RowBatch] = field(default_factory=list)
    random_keys: Hashes = field(default_factory=lambda: np.zeros(0, dtype=np.uint64))
    sizes: Ints = field(default_factory=lambda: np.zeros(0, dtype=np.int64))
    population: int = 0  # rows drawn from, labelled or not

    def __len__(self) -> int:
        return len(self.random_keys)

    def read(self, cells: Callable[[RowBatch], pl.Series]) -> pl.Series:
        """A column of the sample."""
        return pl.concat([cells(batch) for batch in self.batches], rechunk=True)

    def lowest_keys(self, rows: int, size: int) -> Flags:
        """Which rows have the lowest random keys, up to a number of rows and of bytes."""
        order = np.argsort(self.random_keys)
        fitting = int(np.searchsorted(np.cumsum(self.sizes[order]), size, side="right"))
        selected = np.zeros(len(self), dtype=bool)
        selected[order[: max(min(rows, fitting), MIN_ROWS)]] = True
        return selected


def draw(batches: Iterable[RowBatch], options: Options, start: int = 0) -> Sample:
    """Sample batches whose first row is at position `start` in the whole input."""
    salt = scramble(np.array([options.seed % 2**63]))
    sample, cutoff = Sample(), np.iinfo(np.uint64).max
    for batch in batches:
        random_keys = scramble(np.add(salt, np.arange(start, start + len(batch), dtype=np.uint64)))
        start += len(batch)
        rows, random_keys = batch.where(random_keys <= cutoff), random_keys[random_keys <= cutoff]
        labels = rows.labels(options.label, options.missing)
        check_classes(labels.drop_nulls().n_unique())
        labelled = counted_rows(rows, labels, options.weight)
        rows = rows.where(labelled)
        n_candidates = len(sample) + len(rows)
        sample = combine([sample, Sample([rows], random_keys[labelled], rows.sizes(), len(batch))])
        if len(sample) < n_candidates:
            cutoff = int(sample.random_keys.max())
    return sample


def combine(samples: list[Sample]) -> Sample:
    """The sample of consecutive parts of the input, from the sample of each."""
    whole = Sample(
        [batch for sample in samples for batch in sample.batches],
        np.concatenate([sample.random_keys for sample in samples]),
        np.concatenate([sample.sizes for sample in samples]),
        sum(sample.population for sample in samples),
    )
    selected = whole.lowest_keys(MAX_ROWS, MAX_BYTES)
    ends = np.cumsum([len(batch) for batch in whole.batches], dtype=np.int64)
    kept = map(RowBatch.where, whole.batches, np.split(selected, ends))
    alike = groupby(filter(len, kept), lambda batch: (batch.origin, batch.frame.schema))
    batches = [RowBatch.concat(list(group)) for _, group in alike]
    return Sample(batches, whole.random_keys[selected], whole.sizes[selected], whole.population)
