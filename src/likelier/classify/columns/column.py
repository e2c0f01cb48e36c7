"""What every kind of column can do."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np
import polars as pl

from likelier.classify.stats.events import Events
from likelier.classify.stats.factors import Factor
from likelier.classify.stats.likelihoods import CategoricalLikelihood, Likelihood
from likelier.classify.stats.tally import Amounts, KeyMapping, Tally
from likelier.runtime.arrays import Ints
from likelier.tables.read.batches import RowBatch

MISSING_CELL = "(missing)"
# Smoothing to try. Each setting is searched in turn, starting from its first value, the safest.
SearchGrid = dict[str, tuple[float, ...]]


@dataclass(frozen=True)
class Column:
    """A column's settings. Its field names, and its subclasses', are keys in model files."""

    kind: ClassVar[str]
    group: ClassVar[str] = ""  # "numeric" or "text"
    views: ClassVar[tuple[str, ...]] = ("value",)  # the plain model has only the first
    generative: ClassVar[bool] = True  # whether its scores are log likelihoods

    name: str
    factors: tuple[Factor, ...] = ()
    links: tuple[Factor, ...] = ()  # the factors that have parents
    given: bool = False  # the user chose the kind, so it never changes
    note: str = ""  # why it is ignored

    def read(self, batch: RowBatch, missing: Sequence[str]) -> pl.Series:
        """The cells, with nulls for the missing ones."""
        return batch.texts(self.name, missing)

    def fitted(self, cells: pl.Series, *, plain: bool) -> Self:
        """This column, ready to count cells like these."""
        return self

    def events(
        self, cells: pl.Series, factors: Sequence[Factor], *, plain: bool
    ) -> Iterator[Events]:
        """The events of each of `factors`."""
        own = self._events(cells, [f.view for f in factors if f.view != "presence"], plain)
        for factor in factors:
            if factor.view == "presence":
                present = np.ones(len(cells), dtype=np.int64)
                if cells.has_nulls():
                    present *= cells.is_not_null().to_numpy()
                yield Events(len(cells), np.arange(len(cells)), present)
            else:
                yield next(own)

    def likelihood(
        self, view: str, tally: Tally, class_rows: Amounts, events: Events, *, plain: bool
    ) -> Likelihood:
        """The events of a view, looked up in its tally."""
        if view == "presence":
            return CategoricalLikelihood(tally, class_rows, events)
        return self._likelihood(tally, class_rows, events, plain)

    def search(self, view: str, rows: float) -> SearchGrid:
        """The smoothing to try, when so many rows are counted."""
        return Column._search(self, rows) if view == "presence" else self._search(rows)

    def shown(self, cell: str | float | None, written: str | None) -> str:
        """What an explanation calls a cell."""
        return MISSING_CELL if cell is None or written is None else written

    def n_keys(self) -> int | None:
        """The bound on its first view's keys, or None if they are indices into strings."""
        return None

    def values(self, tally: Tally) -> pl.Series:
        """A cell for each key of its first view, if it is binned or categorical."""
        assert tally.words is not None
        return tally.words

    def convert_kind(
        self, fresh: "Column", tally: Tally, *, reliable: bool
    ) -> tuple["Column", Tally]:
        """The column and its counts, converted if new cells suggest the kind of `fresh`."""
        return self, tally

    def rebinned(self, tally: Tally, cells: pl.Series, unit: float) -> tuple[Self, Tally]:
        """This column, ready to count these cells too, and the first view's earlier counts."""
        return self, tally

    # In the network, a column's values are a few codes.

    @property
    def parents(self) -> list[str]:
        return sorted({name for link in self.links for name in link.parents})

    @property
    def n_codes(self) -> int:
        """0 if it takes no part."""
        return 0

    @property
    def ordered(self) -> bool:
        """Whether neighbouring codes are alike."""
        return False

    def coded(self, cells: pl.Series, most: int) -> Self:
        """This column with up to `most` codes."""
        return self

    def recoded(
        self, before: Tally, after: Tally, most: int, unit: float
    ) -> tuple[Self, KeyMapping | None]:
        """With up to `most` codes that suit the counts `after`, and where those `before` go."""
        return self, None

    def uncoded(self) -> Self:
        """This column, out of the network."""
        return replace(self, links=())

    def codes(self, cells: pl.Series) -> Ints:
        """Each cell's code, or `n_codes` if it is missing or has none."""
        return np.zeros(len(cells), dtype=np.int64)

    def _events(self, cells: pl.Series, views: Sequence[str], plain: bool) -> Iterator[Events]:
        raise NotImplementedError

    def _likelihood(
        self, tally: Tally, class_rows: Amounts, events: Events, plain: bool
    ) -> Likelihood:
        return CategoricalLikelihood(tally, class_rows, events)

    def _search(self, rows: float) -> SearchGrid:
        return {"alpha": (1, 0.01, 0.1, 10)}


@dataclass(frozen=True)
class Ignored(Column):
    """A column that is neither read nor counted."""

    kind = "ignored"
    views = ()
