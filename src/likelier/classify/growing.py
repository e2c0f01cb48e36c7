"""A model in memory that takes rows a few at a time."""

from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from likelier.classify import sampling
from likelier.classify.frames import Frame
from likelier.classify.model import Classifier
from likelier.classify.training import Local, TrainingRows, train_like
from likelier.classify.updating import outgrown, update


@dataclass(frozen=True)
class Growing:
    """A model, and the latest rows, which it has only counted.

    An update costs much the same for one row as for hundreds. So rows wait to make one together,
    until the settings are due to change or the model is saved.
    """

    model: Classifier
    base: Classifier | None = None  # the model before the waiting rows
    waiting: pl.DataFrame | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Growing, (self.updated(),)

    def updated(self) -> Classifier:
        """The model, having learnt from the waiting rows."""
        if self.base is None or self.waiting is None:
            return self.model
        rows = Local([Frame(self.waiting)])
        grown = update(self.base, train_like(rows, self.base.settings), rows)
        settings = replace(grown.settings, weight=self.model.settings.weight)
        classes, types = self.model.counts.classes, self.model.counts.label_types
        counts = replace(grown.counts.with_classes(classes), label_types=types)
        return replace(grown, settings=settings, counts=counts)

    def plus(self, source: TrainingRows, added: Classifier, *, retune: bool) -> "Growing":
        """With the rows of `source`, which `added` has counted."""
        if self.model.settings.plain or not retune:
            return Growing(self.updated().merge(added))
        table = source.tables[0] if isinstance(source, Local) else None
        if not isinstance(table, Frame):
            return Growing(update(self.updated(), added, source))
        if self.base and self.waiting is not None and self.waiting.schema == table.frame.schema:
            base, rows = self.base, pl.concat([self.waiting, table.frame], rechunk=True)
        else:
            base = replace(self.updated(), settings=added.settings)
            if len(table.frame) > sampling.MOST_ROWS or outgrown(base.merge(added)):
                return Growing(update(self.updated(), added, source))
            rows = table.frame
        grown = Growing(self.model.merge(added), base, rows)
        full = len(rows) > sampling.MOST_ROWS or rows.estimated_size() > sampling.MOST_BYTES
        return Growing(grown.updated()) if full or outgrown(grown.model) else grown
