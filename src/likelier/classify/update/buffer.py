"""A model in memory that takes rows a few at a time."""

from dataclasses import dataclass, replace

import polars as pl

from likelier.classify.model.classifier import Classifier
from likelier.classify.model.settings import Options
from likelier.classify.train import sampling
from likelier.classify.train.frames import Frame
from likelier.classify.train.training import Local, TrainingRows, train, train_like
from likelier.classify.update.updating import outgrown, studied, update


@dataclass(frozen=True)
class Growing:
    """A model and, while they would fit in a sample, its latest rows.

    Settings are chosen on all those rows together, as if they had come at once: by updating
    `base` with them, or by training with `options` if there was nothing before them. The rows are
    never saved or pickled.
    """

    model: Classifier
    base: Classifier | None = None
    options: Options | None = None
    recent: tuple[Frame, ...] = ()
    waiting: tuple[Frame, ...] = ()  # the last of them, which the model's trials have not met
    weight: str | None = None  # their column of weights

    def lasting(self) -> Classifier:
        """The model as it is saved: its trials have met the rows that will then be gone."""
        if not self.waiting:
            return self.model
        model = replace(self.model, settings=replace(self.model.settings, weight=self.weight))
        return replace(self.model, trials=studied(model, Local(self.waiting)).trials)

    @classmethod
    def trained(cls, source: TrainingRows, options: Options) -> "Growing":
        model = train(source, options)
        recent = _frames(source)
        return (
            cls(model, None, options, recent) if _fit(recent) and not options.plain else cls(model)
        )

    def plus(self, source: TrainingRows, added: Classifier, *, retune: bool) -> "Growing":
        """With the rows of `source`, which `added` has counted."""
        if self.model.settings.plain or not retune:
            return Growing(self.lasting().merge(added))
        merged, new, weight = self.model.merge(added), _frames(source), added.settings.weight
        if not (new and _alike(self.recent, new)):
            return Growing(update(self.lasting(), added, source))
        base, recent = self.base if self.recent else self.model, _joined(self.recent, new)
        waiting = _joined(self.waiting, new) if merged.trials else ()
        if outgrown(merged):
            rows, waiting = Local(recent), ()
            if base:
                merged = update(base, train_like(rows, replace(base.settings, weight=weight)), rows)
            elif self.options:
                merged = train(rows, self.options)
        grown = Growing(merged, base, self.options, recent, waiting, weight)
        return grown if _fit(recent) else Growing(grown.lasting())


def _frames(source: TrainingRows) -> tuple[Frame, ...]:
    tables = source.tables if isinstance(source, Local) else ()
    return tuple(table for table in tables if isinstance(table, Frame))


def _alike(recent: tuple[Frame, ...], new: tuple[Frame, ...]) -> bool:
    return not recent or set(recent[0].columns) == set(new[0].columns)


def _joined(recent: tuple[Frame, ...], new: tuple[Frame, ...]) -> tuple[Frame, ...]:
    """Frames of the same types as one, since each frame costs a step for each column."""
    if recent and recent[-1].frame.schema == new[0].frame.schema:
        return (*recent[:-1], Frame(pl.concat([recent[-1].frame, new[0].frame], rechunk=True)))
    return recent + new


def _fit(frames: tuple[Frame, ...]) -> bool:
    rows = sum(len(each.frame) for each in frames)
    size = sum(each.frame.estimated_size() for each in frames)
    return 0 < rows <= sampling.MOST_ROWS and size <= sampling.MOST_BYTES
