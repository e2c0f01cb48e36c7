"""Columns of numbers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from likelier.classify.columns.column import Column, SearchGrid
from likelier.classify.stats.events import Events
from likelier.classify.stats.likelihoods import BinnedLikelihood, GaussianLikelihood, Likelihood
from likelier.classify.stats.moments import MOMENT_KEYS
from likelier.classify.stats.tally import Amounts, KeyMapping, Tally
from likelier.runtime.arrays import Floats, Ints
from likelier.tables.read.batches import RowBatch

BINS, PLAIN_BINS = 128, 10  # tuning spreads counts over fine bins; the plain model cannot
SPREADS = (0, 0.01, 0.025, 0.05, 0.1, 0.2, 0.4)
# Bins are cut around the very rows that are held out, so a held-out row may be alone in its bin
# where a new row would fall in a neighbour's. Held-out loss cannot see that; these bounds can.
FULL_BIN = 8  # rows in the average bin, before it may stand alone
MIN_KERNEL_ROWS = 6  # rows that the smoothing kernel must otherwise span
# How much an old edge is preferred, since counts on either side of it are exact.
INCUMBENT_BONUS = 2.0


@dataclass(frozen=True)
class Numeric(Column):
    """What the kinds of number share."""

    group = "numeric"

    unit: str = ""  # such as "kg" or "min", if cells name one

    def read(self, batch: RowBatch, missing: Sequence[str], *, strict: bool = True) -> pl.Series:
        numbers = batch.numbers(self.name, missing, unit=self.unit, strict=strict)
        return numbers if strict else numbers.fill_nan(None)

    def shown(self, cell: str | float | None, written: str | None) -> str:
        bare = cell is not None and not self.unit and not set(written or "") & set("<>≤≥")
        return super().shown(cell, f"{cell:.15g}" if bare else written)


@dataclass(frozen=True)
class Gaussian(Numeric):
    """Numbers that are normal within each class."""

    kind = "gaussian"

    def n_keys(self) -> int:
        return MOMENT_KEYS

    def _events(self, cells: pl.Series, views: Sequence[str], plain: bool) -> Iterator[Events]:
        rows, numbers = _present(cells)
        yield Events(len(cells), rows, np.arange(len(rows)), numbers=numbers)

    def _likelihood(
        self, tally: Tally, class_rows: Amounts, events: Events, plain: bool
    ) -> Likelihood:
        return GaussianLikelihood(tally, class_rows, events, plain=plain)

    def _search(self, rows: float) -> SearchGrid:
        return {"alpha": (1, 0.1, 10)}


@dataclass(frozen=True)
class Binned(Numeric):
    """Numbers counted in bins."""

    kind = "binned"

    edges: tuple[float, ...] = ()  # between bins
    steps: tuple[float, ...] = ()  # the coarser edges between codes

    def fitted(self, cells: pl.Series, *, plain: bool) -> Self:
        values = cells.drop_nulls().to_numpy()
        bins = min(PLAIN_BINS, max(len(values) // 4, 2)) if plain else BINS
        return replace(self, edges=_edges(values, bins, equal_frequency=plain))

    def n_keys(self) -> int:
        return len(self.edges) + 1

    def values(self, tally: Tally) -> pl.Series:
        return pl.Series([*self.edges, np.inf])

    def rebinned(self, tally: Tally, cells: pl.Series, unit: float) -> tuple[Self, Tally]:
        """The counts of an old bin are shared among its parts as the new cells are."""
        values = cells.drop_nulls().to_numpy()
        fresh = np.array(_edges(values, BINS, equal_frequency=False))
        # A few new cells cannot say where in a bin its many old rows lie.
        new = np.bincount(np.searchsorted(self.edges, values), minlength=self.n_keys())
        few = new < np.minimum(tally.rows(len(new), unit), FULL_BIN)
        grid = np.union1d(self.edges, fresh[~few[np.searchsorted(self.edges, fresh)]])
        sizes = np.bincount(np.searchsorted(grid, values), minlength=len(grid) + 1)
        rows = (
            tally.remapped(_bin_mapping(self.edges, grid, grid, sizes)).rows(len(sizes), unit)
            + sizes
        )
        edges = _merge_bins(grid, rows, BINS, self.edges)
        return replace(self, edges=edges), tally.remapped(
            _bin_mapping(self.edges, grid, edges, sizes)
        )

    @property
    def n_codes(self) -> int:
        return len(self.steps) + 1 if self.steps else 0

    @property
    def ordered(self) -> bool:
        return True

    def coded(self, cells: pl.Series, most: int) -> Self:
        return replace(
            self, steps=_edges(cells.drop_nulls().to_numpy(), most, equal_frequency=True)
        )

    def recoded(
        self, before: Tally, after: Tally, most: int, unit: float
    ) -> tuple[Self, KeyMapping | None]:
        if not self.edges:
            return self, None
        grid = np.union1d(self.steps, self.edges)
        parts = _bin_mapping(self.edges, grid, grid, np.ones(len(grid) + 1))
        old, rows = (each.remapped(parts).rows(len(grid) + 1, unit) for each in (before, after))
        steps = _merge_bins(grid, rows, most, self.steps)
        mapping = _bin_mapping(self.steps, grid, steps, old / (old.mean() or 1))
        missing = (len(self.steps) + 1, len(steps) + 1, 1)
        return replace(self, steps=steps), KeyMapping(*map(np.append, mapping, missing))

    def uncoded(self) -> Self:
        return replace(self, links=(), steps=())

    def codes(self, cells: pl.Series) -> Ints:
        values = cells.to_numpy()
        return np.where(np.isnan(values), self.n_codes, np.searchsorted(self.steps, values))

    def _events(self, cells: pl.Series, views: Sequence[str], plain: bool) -> Iterator[Events]:
        rows, numbers = _present(cells)
        yield Events(len(cells), rows, self._edge_array.searchsorted(numbers))

    @cached_property
    def _edge_array(self) -> Floats:
        return np.array(self.edges)

    def _likelihood(
        self, tally: Tally, class_rows: Amounts, events: Events, plain: bool
    ) -> Likelihood:
        return BinnedLikelihood(tally, class_rows, events, self.n_keys())

    def _search(self, rows: float) -> SearchGrid:
        full = rows >= FULL_BIN * self.n_keys()
        usual = max(0.05, round(0.45 * rows ** (-1 / 3), 2))  # a histogram's best width falls so
        spreads = [s for s in SPREADS if s != usual and (full or s * rows >= MIN_KERNEL_ROWS)]
        return {"spread": (usual, *spreads), "alpha": (0.02, *[0.002] * full, 0.2, 1)}


def _present(cells: pl.Series) -> tuple[Ints, Floats]:
    """The rows whose cells are not missing, and their numbers."""
    numbers = cells.to_numpy()
    rows = (~np.isnan(numbers)).nonzero()[0]
    return rows, numbers.take(rows)


def _edges(values: Floats, bins: int, *, equal_frequency: bool) -> tuple[float, ...]:
    """Edges halfway between values, at quantiles."""
    values = np.sort(values)
    tops = distinct = np.unique(values)
    if len(distinct) > bins:
        tops = _quantiles([values], bins)
        # Where most rows share one value, quantiles of the rows alone would leave few bins.
        if not equal_frequency or (bins > PLAIN_BINS and len(tops) < 0.6 * bins):
            tops = _quantiles([values, distinct], bins // 2)
    at = np.searchsorted(distinct, tops)
    at = at[at < len(distinct) - 1]
    return tuple(np.unique(distinct[at] / 2 + distinct[at + 1] / 2).tolist())


def _merge_bins(grid: Floats, rows: Amounts, bins: int, old: Sequence[float]) -> tuple[float, ...]:
    """Some edges of a grid, by joining the neighbouring ranges that have fewest rows together."""
    edges, sizes = grid.tolist(), rows.astype(np.float64)
    kept = np.isin(grid, old)
    while len(edges) >= bins:
        # New edges first compete with each other, for the few slots that they may then win.
        bonus = INCUMBENT_BONUS if len(edges) < max(bins, kept.sum()) + bins // 3 else np.inf
        costs = sizes[:-1] * sizes[1:] * (sizes[:-1] + sizes[1:]) + 1e-300  # 0 × ∞ is no number
        at = int((costs * np.where(kept, bonus, 1)).argmin())
        sizes[at + 1] += sizes[at]
        sizes, kept = np.delete(sizes, at), np.delete(kept, at)
        del edges[at]
    return tuple(edges)


def _bin_mapping(old: ArrayLike, grid: Floats, new: ArrayLike, sizes: Amounts) -> KeyMapping:
    """From one set of edges to another, both within a grid whose ranges have these sizes."""
    sources, targets = (np.searchsorted(edges, [*grid, np.inf]) for edges in (old, new))
    return KeyMapping(sources, targets, sizes + 1e-3)


def _quantiles(sources: list[Floats], bins: int) -> Floats:
    return np.unique([source[np.arange(1, bins) * len(source) // bins - 1] for source in sources])
