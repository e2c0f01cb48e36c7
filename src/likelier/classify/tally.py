"""A sparse table of whole numbers by key and class. Sums of tallies are exact in any order."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from likelier.classify.arrays import Floats, Ints, ranges, run_starts

CLASS_BITS = 14  # room for the limit on classes
CLASS_MASK = 2**CLASS_BITS - 1


@dataclass(frozen=True, eq=False)
class Tally:
    """`cells` holds key << CLASS_BITS | class, ascending, and `counts` the number in each.

    Where the things counted are strings, a key is a place in the sorted `words`.
    """

    cells: Ints
    counts: Ints
    words: pl.Series | None = None

    @classmethod
    def of(
        cls, keys: Ints, classes: Ints, amounts: Ints | None = None, words: pl.Series | None = None
    ) -> "Tally":
        """Count each pair of a key and a class, once or by its amount."""
        cells = keys << CLASS_BITS | classes
        if amounts is None:
            cells.sort()
            starts = run_starts(cells)
            return cls(cells[starts], np.diff(starts, append=len(cells)), words)
        order = np.argsort(cells)
        starts = run_starts(cells := cells[order])
        return cls(cells[starts], np.add.reduceat(amounts[order], starts), words)._without_zeros()

    def __add__(self, other: "Tally") -> "Tally":
        words = self.words
        large, small = (self, other) if len(self.cells) >= len(other.cells) else (other, self)
        if large.words is not None and small.words is not None:
            fresh = small.words.filter(large.keys_of(small.words) < 0)
            words = pl.concat([large.words, fresh]).sort() if len(fresh) else large.words
            large, small = large._keyed_by(words), small._keyed_by(words)
        if not len(small.cells):
            return Tally(large.cells, large.counts, words)
        at = np.searchsorted(large.cells, small.cells)
        new = large.cells.take(at, mode="clip") != small.cells
        cells = np.insert(large.cells, at[new], small.cells[new])
        counts = np.insert(large.counts, at[new], 0)
        counts[at + np.cumsum(new) - new] += small.counts
        return Tally(cells, counts, words)._without_zeros()

    def __sub__(self, other: "Tally") -> "Tally":
        return self + Tally(other.cells, -other.counts, other.words)

    def reclassed(self, places: Ints) -> "Tally":
        """The same counts with class c renumbered places[c], which must ascend."""
        return Tally(self.cells & ~CLASS_MASK | places[self.classes], self.counts, self.words)

    @property
    def keys(self) -> Ints:
        return self.cells >> CLASS_BITS

    @property
    def classes(self) -> Ints:
        return np.bitwise_and(self.cells, CLASS_MASK)

    @property
    def nbytes(self) -> int:
        words = 0 if self.words is None else int(self.words.estimated_size())
        return self.cells.nbytes + self.counts.nbytes + words

    @cached_property
    def size(self) -> int:
        """How many keys have been seen."""
        return len(run_starts(self.keys))

    def totals(self, n_classes: int) -> Floats:
        """The sum over keys, as a column."""
        return np.pad(self._totals, (0, n_classes - len(self._totals)))[:, None]

    def keys_of(self, words: pl.Series) -> Ints:
        """The key of each string, or -1 if it is not here."""
        if self.words is None or self.words.is_empty() or words.is_empty():
            return np.full(len(words), -1)
        at = self.words.search_sorted(words).to_numpy().astype(np.int64)
        same = self.words.gather(np.minimum(at, len(self.words) - 1)) == words
        return np.where(same.to_numpy(), at, -1)

    def dense(self, keys: Ints, n_classes: int) -> Floats:
        """The counts of `keys`, classes by keys."""
        starts = np.searchsorted(self.cells, keys << CLASS_BITS)
        lengths = np.searchsorted(self.cells, keys + 1 << CLASS_BITS) - starts
        at = ranges(starts, lengths)
        table = np.zeros((n_classes, len(keys)))
        table[self.cells[at] & CLASS_MASK, np.repeat(np.arange(len(keys)), lengths)] = self.counts[
            at
        ]
        return table

    @cached_property
    def _totals(self) -> Floats:
        return np.bincount(self.classes, self.counts).astype(np.float64)

    def _keyed_by(self, words: pl.Series) -> "Tally":
        if self.words is None or len(self.words) in (0, len(words)):
            return self
        places = words.search_sorted(self.words).to_numpy().astype(np.int64)
        return Tally(places[self.keys] << CLASS_BITS | self.classes, self.counts, words)

    def _without_zeros(self) -> "Tally":
        if self.counts.all():
            return self
        kept = self.counts != 0
        return Tally(self.cells[kept], self.counts[kept], self.words)
