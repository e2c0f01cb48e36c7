"""Columns of categories."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl

from likelier.classify.columns.category_matching import MIDNIGHT, TRUTHS, truths
from likelier.classify.columns.column import Column
from likelier.classify.columns.numeric import Binned
from likelier.classify.stats.events import Events
from likelier.classify.stats.tally import KeyMapping, Tally
from likelier.runtime.arrays import FEW, Ints, factorise_list
from likelier.tables.read.batches import RowBatch

MAX_CATEGORY_NUMBERS = 10  # whole numbers with no more values than this are codes or small counts
MIN_LEVEL = 5  # rows; a rarer category stays out of the network, which would tie it to its row


@dataclass(frozen=True)
class Categorical(Column):
    """Values that are only the same or different."""

    kind = "categorical"

    truths: tuple[str, ...] = ()  # if it holds yes and no: how it spells no, and yes
    counting: bool = False  # its values are counts, so 6 is most like 5
    levels: tuple[str, ...] = ()  # the categories that have codes

    def read(self, batch: RowBatch, missing: Sequence[str]) -> pl.Series:
        indices, distinct = batch.categories(self.name, missing)
        distinct = [*(cell and self._tidy(cell) for cell in distinct), None]
        if len(indices) <= FEW:
            return pl.Series("", [distinct[at] for at in indices.tolist()], pl.String)
        return pl.Series("", distinct, pl.String).gather(indices)

    def _tidy(self, cell: str) -> str:
        if self.truths and (truth := TRUTHS.get(cell.lower())) is not None:
            return self.truths[truth]
        return date[1] if (date := MIDNIGHT.match(cell)) else cell

    def fitted(self, cells: pl.Series, *, plain: bool) -> Self:
        return replace(self, truths=truths(cells.drop_nulls().unique().sort().to_list()))

    def convert_kind(self, fresh: Column, tally: Tally, *, reliable: bool) -> tuple[Column, Tally]:
        """A few whole numbers may prove to be a range of them, and a few phrases to be text."""
        assert tally.words is not None
        if self.given or not (
            (reliable and not self.truths) or len(tally.words) > MAX_CATEGORY_NUMBERS
        ):
            return self, tally
        if isinstance(fresh, Categorical) and reliable:
            return replace(self, counting=self.counting or fresh.counting), tally
        if fresh.group == "text" and reliable:
            return fresh, Tally.empty(words=True)
        numbers = tally.words.cast(pl.Float64, strict=False)
        if not isinstance(fresh, Binned) or numbers.has_nulls():
            return self, tally
        binned = fresh.fitted(numbers, plain=False)
        steps = binned.coded(pl.Series(self.levels).cast(pl.Float64), self.n_codes).steps
        binned = replace(binned, steps=steps, links=self.links if steps else ())
        bins = np.searchsorted(binned.edges, numbers.to_numpy())
        return binned, Tally.of(bins[tally.keys], tally.classes, tally.counts)

    @property
    def n_codes(self) -> int:
        return len(self.levels)

    @property
    def ordered(self) -> bool:
        return self.counting

    def coded(self, cells: pl.Series, most: int) -> Self:
        found = cells.drop_nulls().rename("level").value_counts()
        coded = self._with_levels(found, most)
        return coded if coded.n_codes > 1 else self.uncoded()

    def recoded(
        self, before: Tally, after: Tally, most: int, unit: float
    ) -> tuple[Self, KeyMapping | None]:
        rows = after.rows(len(levels := self.values(after)), unit)
        # Even one level is worth a code: its families then have these rows when a second comes.
        wider = self._with_levels(pl.DataFrame({"level": levels, "count": rows}), most)
        targets = wider.codes(pl.Series([*self.levels, None], dtype=pl.String))
        return wider, KeyMapping(np.arange(len(targets)), targets, np.ones(len(targets)))

    def _with_levels(self, found: pl.DataFrame, most: int) -> Self:
        """With the levels that it has and, up to `most`, the commonest of those `found`."""
        found = found.filter(pl.col("count") >= MIN_LEVEL)
        common = found.sort("count", "level", descending=[True, False])["level"].head(most)
        levels = [*dict.fromkeys([*self.levels, *common])][:most]
        # Shorter first puts counts in their order.
        return replace(self, levels=tuple(sorted(levels, key=lambda level: (len(level), level))))

    def uncoded(self) -> Self:
        return replace(self, links=(), levels=())

    def codes(self, cells: pl.Series) -> Ints:
        indices, distinct = factorise_list(cells)
        codes = [self._codes.get(cell, self.n_codes) for cell in distinct]
        return np.array([*codes, self.n_codes], dtype=np.int64).take(indices)

    @cached_property
    def _codes(self) -> dict[str, int]:
        return {level: code for code, level in enumerate(self.levels)}

    def _events(self, cells: pl.Series, views: Sequence[str], plain: bool) -> Iterator[Events]:
        indices, distinct = factorise_list(cells)
        rows = (indices >= 0).nonzero()[0]
        yield Events(len(cells), rows, indices.take(rows), distinct)
