"""The buffer of recent rows behind `partial_fit`."""

from dataclasses import dataclass, replace

import polars as pl

from likelier.classify.model.classifier import Classifier
from likelier.classify.model.settings import Options
from likelier.classify.train import sampling
from likelier.classify.train.frames import Frame
from likelier.classify.train.training import LocalTables, TrainingRows, train, train_like
from likelier.classify.update.updating import accumulate_loss, needs_retuning, update


@dataclass(frozen=True)
class BufferedModel:
    """A model and, while they would fit in a sample, its latest rows.

    Settings are chosen on all those rows together, as if they had come at once: by updating
    `base` with them, or by training with `options` if there was nothing before them. The rows are
    never saved or pickled.
    """

    model: Classifier
    base: Classifier | None = None
    options: Options | None = None
    recent: tuple[Frame, ...] = ()
    pending: tuple[Frame, ...] = ()  # the last of them, not yet in the tuning statistics
    weight: str | None = None  # their column of weights

    def flushed(self) -> Classifier:
        """The model to save, with the pending rows' loss added to its tuning statistics."""
        if not self.pending:
            return self.model
        model = replace(self.model, settings=replace(self.model.settings, weight=self.weight))
        return replace(self.model, stats=accumulate_loss(model, LocalTables(self.pending)).stats)

    @classmethod
    def trained(cls, source: TrainingRows, options: Options) -> "BufferedModel":
        model = train(source, options)
        recent = _frames(source)
        return (
            cls(model, None, options, recent)
            if _fits_in_sample(recent) and not options.plain
            else cls(model)
        )

    def add_rows(self, source: TrainingRows, added: Classifier, *, retune: bool) -> "BufferedModel":
        """With the rows of `source`, which `added` has counted."""
        if self.model.settings.plain or not retune:
            return BufferedModel(self.flushed().merge(added))
        merged, new, weight = self.model.merge(added), _frames(source), added.settings.weight
        if not (new and _same_columns(self.recent, new)):
            return BufferedModel(update(self.flushed(), added, source))
        base, recent = self.base if self.recent else self.model, _joined(self.recent, new)
        pending = _joined(self.pending, new) if merged.stats else ()
        if needs_retuning(merged):
            rows, pending = LocalTables(recent), ()
            if base:
                settings = replace(base.settings, weight=weight, aliases=merged.settings.aliases)
                merged = update(base, train_like(rows, settings, merged.counts.classes), rows)
            elif self.options:
                merged = train(rows, replace(self.options, aliases=merged.settings.aliases))
        grown = BufferedModel(merged, base, self.options, recent, pending, weight)
        return grown if _fits_in_sample(recent) else BufferedModel(grown.flushed())


def _frames(source: TrainingRows) -> tuple[Frame, ...]:
    tables = source.tables if isinstance(source, LocalTables) else ()
    return tuple(table for table in tables if isinstance(table, Frame))


def _same_columns(recent: tuple[Frame, ...], new: tuple[Frame, ...]) -> bool:
    return not recent or set(recent[0].columns) == set(new[0].columns)


def _joined(recent: tuple[Frame, ...], new: tuple[Frame, ...]) -> tuple[Frame, ...]:
    """Frames of the same types as one, since each frame costs a step for each column."""
    if recent and recent[-1].frame.schema == new[0].frame.schema:
        return (*recent[:-1], Frame(pl.concat([recent[-1].frame, new[0].frame], rechunk=True)))
    return recent + new


def _fits_in_sample(frames: tuple[Frame, ...]) -> bool:
    rows = sum(len(each.frame) for each in frames)
    size = sum(each.frame.estimated_size() for each in frames)
    return 0 < rows <= sampling.MAX_ROWS and size <= sampling.MAX_BYTES
