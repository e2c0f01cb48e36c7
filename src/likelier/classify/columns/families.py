"""A column given its parents: log P(cell | parents, class) / P(cell | parents).

Each column of a family has a few codes, and one more for "any". A cell that is missing, or has
no code, is counted there, and is scored by the sum over all of its column's codes.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from likelier.classify.columns.column import Column
from likelier.classify.stats.tally import KeyMapping, Tally
from likelier.runtime.arrays import Floats, Ints

MAX_PARENTS = 2
MAX_CODES = 48
MAX_CELLS = 2**19  # classes × combinations of codes in one family


def max_codes(n_classes: int) -> int:
    """How many codes a column may have."""
    return min(MAX_CODES, int((MAX_CELLS / n_classes) ** (1 / (1 + MAX_PARENTS))) - 1)


@dataclass(frozen=True)
class Family:
    """Two or three columns that are counted together."""

    columns: Sequence[Column]

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(column.n_codes + 1 for column in self.columns)

    @property
    def size(self) -> int:
        return int(np.prod(self.shape))

    def keys(self, codes: Mapping[str, Ints]) -> Ints:
        """Each row's combination of codes."""
        keys = codes[self.columns[0].name]
        for column in self.columns[1:]:
            keys = keys * (column.n_codes + 1) + codes[column.name]
        return keys

    def table(self, tally: Tally, n_classes: int) -> Floats:
        """The counts, classes by keys."""
        table = np.zeros((n_classes, self.size))
        table[tally.classes, tally.keys] = tally.counts
        return table

    def recoded(self, tally: Tally, other: "Family", mapping: Mapping[str, KeyMapping]) -> Tally:
        """The counts under the keys of the same columns in another order, or with other codes."""
        names = [column.name for column in self.columns]
        codes = dict(zip(names, np.unravel_index(tally.keys, self.shape), strict=True))
        classes, counts = tally.classes, tally.counts
        for name in filter(mapping.__contains__, names):
            at, remapped, counts = mapping[name].split(codes[name], counts)
            codes, classes = (
                {n: each[at] for n, each in codes.items()} | {name: remapped},
                classes[at],
            )
        return Tally.of(other.keys(codes), classes, counts)

    def smoothed(self, table: Floats, spread: float) -> Floats:
        """Counts smoothed over neighbouring codes, with the marginals under the code for "any"."""
        cube = table.reshape(-1, *self.shape)
        rows = cube.sum(axis=0)
        for axis, column in enumerate(self.columns):
            kernel = np.eye(column.n_codes + 1)
            if column.ordered and spread:
                sizes = rows.sum(axis=tuple({*range(rows.ndim)} - {axis}))[:-1]
                ranks = (np.cumsum(sizes) - sizes / 2) / (sizes.sum() or 1)
                kernel[:-1, :-1] = np.exp(-np.abs(ranks[:, None] - ranks) / spread)
            kernel[:, -1] = 1
            # Many small products: BLAS does each on one thread, so their rounding is fixed.
            cube = np.ascontiguousarray(np.moveaxis(cube, 1, -1)) @ kernel
        return cube.reshape(len(table), -1)

    def evidence(
        self,
        smoothed: Floats,
        keys: Ints,
        alpha: float,
        child: int = 0,
        self_counts: Floats | None = None,
    ) -> Floats:
        """The log ratio for column number `child`, classes by rows.

        `self_counts` is what each row added to the counts, for leave-one-out scores.
        """
        stride, last = int(np.prod(self.shape[child + 1 :])), self.shape[child] - 1
        margins = keys + (last - keys // stride % (last + 1)) * stride
        counts, parents = smoothed.take(keys, axis=1), smoothed.take(margins, axis=1)
        if self_counts is not None:
            counts, parents = (
                np.maximum(counts - self_counts, 0),
                np.maximum(parents - self_counts, 0),
            )
        # By Bayes' rule the ratio is also P(class | cell, parents) / P(class | parents). Each of
        # those has a Dirichlet prior, of strength alpha, centred on the one with less given.
        totals = smoothed[:, -1:]
        shares = np.where(totals > 0, totals / (totals.sum() or 1), 1e-9)
        given_parents = (parents + alpha * shares) / (parents.sum(axis=0) + alpha)
        logs: Floats = np.log((counts / given_parents + alpha) / (counts.sum(axis=0) + alpha))
        logs *= margins != keys  # a missing cell is no evidence
        logs[totals[:, 0] == 0] = 0  # nor is any, for a class that came before the family
        return logs
