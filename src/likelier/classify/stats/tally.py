"""A sparse table of counts by key and class. Sums of whole numbers are exact in any order."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from likelier.runtime.arrays import Flags, Floats, Ints, detached, ranges, run_starts

CLASS_BITS = 14  # room for the limit on classes
CLASS_MASK = 2**CLASS_BITS - 1
DENSE = 3  # a table of every possible cell beats sorting, if it is at most this many times larger
GOLDEN = (5**0.5 - 1) / 2  # its multiples' fractions spread most evenly
Amounts = NDArray[Any]  # whole numbers, or floats if rows have weights


class KeyMapping(NamedTuple):
    """Maps old keys to new: sorted sources[i] gives targets[i] a share by sizes[i]."""

    sources: Ints
    targets: Ints
    sizes: Floats

    def split(self, keys: Ints, counts: Amounts) -> tuple[Ints, Ints, Amounts]:
        """For each part of each count: which it was, its new key, and its share of the count.

        Whole numbers stay whole, and totals stay the same.
        """
        starts = np.searchsorted(self.sources, keys)
        lengths = np.searchsorted(self.sources, keys, side="right") - starts
        parts, at = ranges(starts, lengths), np.repeat(np.arange(len(keys)), lengths)
        ends = np.append(0, np.cumsum(self.sizes))
        first, last = ends[starts[at]], ends[(starts + lengths)[at]]
        low, high = (counts[at] * ((ends[p] - first) / (last - first)) for p in (parts, parts + 1))
        if counts.dtype.kind != "i":
            return at, self.targets[parts], high - low
        # Rounded all alike, every count of 1 would go to the middle part.
        dither = (at + 1) * GOLDEN % 1
        amounts = np.floor(high + dither) - np.floor(low + dither)
        return at, self.targets[parts], amounts.astype(np.int64)


@dataclass(frozen=True, eq=False)
class Tally:
    """`cells` holds key << CLASS_BITS | class, ascending, and `counts` the number in each.

    Where the things counted are strings, a key is an index into the sorted `words`.
    """

    cells: Ints
    counts: Amounts
    words: pl.Series | None = None

    @classmethod
    def of(
        cls,
        keys: Ints,
        classes: Ints,
        amounts: Amounts | None = None,
        words: pl.Series | None = None,
    ) -> "Tally":
        """Count each pair of a key and a class, once or by its amount."""
        bits = int(classes.max(initial=0)).bit_length()
        packed = keys << bits | classes
        size = int(packed.max(initial=0)) + 1
        if size <= DENSE * len(packed) * (1 if amounts is None else 3):  # argsort is the slower
            table = np.zeros(size, dtype=np.int64 if amounts is None else amounts.dtype)
            np.add.at(table, packed, 1 if amounts is None else amounts)
            counts = table.take(packed := np.flatnonzero(table != 0))
        elif amounts is None:
            packed = np.sort(packed.astype(np.uint32) if size <= 2**32 else packed)  # twice as fast
            starts = run_starts(packed)
            packed, counts = packed[starts].astype(np.int64), np.diff(starts, append=len(packed))
        else:
            order = np.argsort(packed)
            starts = run_starts(packed := packed[order])
            packed, counts = packed[starts], np.add.reduceat(amounts[order], starts)
        cells = packed >> bits << CLASS_BITS | packed & 2**bits - 1
        return cls(cells, counts, words)._without_zeros()

    @classmethod
    def sum(cls, tallies: Sequence["Tally"], n_classes: int) -> "Tally":
        """Many tallies as one."""
        if len(tallies) <= 2:
            return sum(tallies[1:], tallies[0])
        bits = (n_classes - 1).bit_length()
        size = max(int(tally.cells[-1:].sum() >> CLASS_BITS) + 1 for tally in tallies) << bits
        if tallies[0].words is not None or size > DENSE * sum(len(t.cells) for t in tallies):
            return cls.sum(tallies[::2], n_classes) + cls.sum(tallies[1::2], n_classes)
        table = np.zeros(size, dtype=np.result_type(*(tally.counts for tally in tallies)))
        for tally in tallies:
            np.add.at(table, tally.keys << bits | tally.classes, tally.counts)
        packed = np.flatnonzero(table != 0)
        return cls(packed >> bits << CLASS_BITS | packed & 2**bits - 1, table.take(packed))

    @classmethod
    def empty(cls, *, words: bool) -> "Tally":
        nothing = np.zeros(0, dtype=np.int64)
        return cls(nothing, nothing, pl.Series(dtype=pl.String) if words else None)

    def __add__(self, other: "Tally") -> "Tally":
        large, small = (self, other) if len(self.cells) >= len(other.cells) else (other, self)
        large, small = _with_shared_words(large, small)
        if not len(small.cells):
            return large
        at = np.searchsorted(large.cells, small.cells)
        new = large.cells.take(at, mode="clip") != small.cells
        cells = np.insert(large.cells, at[new], small.cells[new])
        counts = np.insert(large.counts, at[new], 0)
        counts = counts.astype(np.result_type(counts, small.counts), copy=False)
        counts[at + np.cumsum(new) - new] += small.counts
        return Tally(cells, counts, large.words)._without_zeros()

    def __sub__(self, other: "Tally") -> "Tally":
        rest = self + Tally(other.cells, -other.counts, other.words)
        if other.counts.dtype.kind != "f" or not len(other.counts):
            return rest
        kept = rest.counts > 1e-6 * other.counts.min()  # rounding leaves traces of what was taken
        return Tally(rest.cells[kept], rest.counts[kept], rest.words)

    def rows(self, n_keys: int, unit: float) -> Floats:
        """How many average rows, of weight `unit`, have each key."""
        return np.bincount(self.keys, self.counts, n_keys) / unit

    def remapped(self, mapping: KeyMapping) -> "Tally":
        """The counts under new keys."""
        at, keys, amounts = mapping.split(self.keys, self.counts)
        return Tally.of(keys, self.classes[at], amounts)

    def with_class_ids(self, new_ids: Ints) -> "Tally":
        """The same counts with class c renumbered new_ids[c], which must ascend."""
        return Tally(self.cells & ~CLASS_MASK | new_ids[self.classes], self.counts, self.words)

    @property
    def keys(self) -> Ints:
        return self.cells >> CLASS_BITS

    @property
    def classes(self) -> Ints:
        return self.cells & np.int64(CLASS_MASK)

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
        at, found = _search(pl.Series(dtype=pl.String) if self.words is None else self.words, words)
        return np.where(found, at, -1)

    def dense(self, keys: Ints, n_classes: int) -> Floats:
        """The counts of `keys`, classes by keys."""
        starts = np.searchsorted(self.cells, keys << CLASS_BITS)
        lengths = np.searchsorted(self.cells, keys + 1 << CLASS_BITS) - starts
        at = ranges(starts, lengths)
        table = np.zeros((n_classes, len(keys)))
        owners = np.repeat(np.arange(len(keys)), lengths)
        table[self.cells[at] & CLASS_MASK, owners] = self.counts[at]
        return table

    @cached_property
    def _totals(self) -> Floats:
        return np.bincount(self.classes, self.counts).astype(np.float64)

    def _rekeyed(self, new_ids: Ints, words: pl.Series) -> "Tally":
        return Tally(new_ids.take(self.keys) << CLASS_BITS | self.classes, self.counts, words)

    def _without_zeros(self) -> "Tally":
        if self.counts.all():
            return self
        kept = self.counts != 0
        return Tally(self.cells[kept], self.counts[kept], self.words)


def _search(words: pl.Series, wanted: pl.Series) -> tuple[Ints, Flags]:
    """Where each wanted string belongs among the sorted `words`, and whether it is there."""
    if words.is_empty() or wanted.is_empty():
        return np.zeros(len(wanted), dtype=np.int64), np.zeros(len(wanted), dtype=bool)
    at = words.search_sorted(wanted).to_numpy().astype(np.int64)
    return at, (words.gather(np.minimum(at, len(words) - 1)) == wanted).to_numpy()


def _with_shared_words(large: Tally, small: Tally) -> tuple[Tally, Tally]:
    """Both tallies keyed by the union of their words."""
    if large.words is None or small.words is None:
        return large, small
    at, found = _search(large.words, small.words)
    words = large.words
    if not found.all():
        fresh, old = np.flatnonzero(~found), len(large.words)
        order = np.insert(np.arange(old), at[fresh], old + np.arange(len(fresh)))
        words = pl.concat([words, detached(small.words.gather(fresh))], rechunk=True).gather(order)
        large = large._rekeyed(np.flatnonzero(order < old), words)
    return large, small._rekeyed(at + np.cumsum(~found) - ~found, words)
