"""A model's state: how often each class, and each event within each class, has been seen."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import polars as pl

from likelier.classify.model.settings import ClassifierSettings
from likelier.classify.stats.factors import Key
from likelier.classify.stats.tally import Amounts, Tally
from likelier.errors import LikelierError
from likelier.runtime.arrays import Flags, factorise
from likelier.tables.read.batches import RowBatch

# docs/classifier.md states these.
LIMITS = {
    "classes": 10_000,
    "categories": 1_000_000,  # in one column
    "distinct words": 20_000_000,  # in one column
    "bytes": 2_000_000_000,  # in a model
}


@dataclass(frozen=True, eq=False)
class EventCounts:
    """Counts of some rows. They add exactly, so the order of adding makes no difference."""

    classes: tuple[str, ...] = ()  # sorted
    class_rows: Amounts = field(default_factory=lambda: np.zeros(0, dtype=np.int64))
    tallies: dict[Key, Tally] = field(default_factory=dict)
    label_types: frozenset[str] = frozenset()  # what the labels were in Python
    unlabelled: int = 0
    empty: int = 0
    rows: int = 0  # whatever their weights

    @property
    def nbytes(self) -> int:
        return sum(tally.nbytes for tally in self.tallies.values())

    def with_classes(self, others: Sequence[str]) -> "EventCounts":
        """The same counts, with room for other classes."""
        classes = tuple(sorted({*self.classes, *others}))
        if classes == self.classes:
            return self
        check_classes(len(classes))
        class_id = {name: at for at, name in enumerate(classes)}
        class_ids = np.array([class_id[name] for name in self.classes], dtype=np.int64)
        class_rows = np.zeros(len(classes), dtype=self.class_rows.dtype)
        class_rows[class_ids] = self.class_rows
        tallies = {key: tally.with_class_ids(class_ids) for key, tally in self.tallies.items()}
        return replace(self, classes=classes, class_rows=class_rows, tallies=tallies)

    def __add__(self, other: "EventCounts") -> "EventCounts":
        return EventCounts.sum([self, other])

    @staticmethod
    def sum(parts: Sequence["EventCounts"]) -> "EventCounts":
        """Many counts as one."""
        classes = [*{name for part in parts for name in part.classes}]
        parts, tallies = [part.with_classes(classes) for part in parts], defaultdict(list)
        for part in parts:
            for key, tally in part.tallies.items():
                tallies[key].append(tally)
        return EventCounts(
            parts[0].classes,
            np.sum([part.class_rows for part in parts], axis=0),
            {key: Tally.sum(each, len(classes)) for key, each in tallies.items()},
            frozenset().union(*(part.label_types for part in parts)),
            sum(part.unlabelled for part in parts),
            sum(part.empty for part in parts),
            sum(part.rows for part in parts),
        ).within_limits()

    def within_limits(self) -> "EventCounts":
        """These counts, unless they are past a limit."""
        for (name, view, *_), tally in self.tallies.items():
            if tally.words is not None:
                unit = "categories" if view == "value" else "distinct words"
                check_limit(unit, len(tally.words), f"Column {name!r}", "Set its kind to ignored.")
        check_limit("bytes", self.nbytes, "The model", "Use fewer columns, or the plain model.")
        return self


def typed_labels(classes: Sequence[str], types: Collection[str]) -> list[Any]:
    """Labels as Python gave them. If it gave a mixture of types, they stay strings."""
    if set(types) == {"bool"}:
        return [name == "true" for name in classes]
    if set(types) == {"int"}:
        return list(map(int, classes))
    return list(map(float, classes)) if set(types) <= {"int", "float"} else list(classes)


def check_limit(unit: str, amount: int, holder: str, remedy: str = "") -> None:
    """Refuse an `amount` of `unit` that is past its limit."""
    if amount > LIMITS[unit]:
        raise LikelierError(
            f"{holder} has more than {LIMITS[unit]:,} {unit}, which is the limit. {remedy}".strip()
        )


def check_classes(number: int) -> None:
    """Refuse more classes than the limit."""
    check_limit("classes", number, "The label", "Is it the right column?")


def count_batch(batch: RowBatch, settings: ClassifierSettings) -> EventCounts:
    """Count one batch's labelled rows."""
    labels = settings.labels(batch)
    kept = counted_rows(batch, labels, settings.weight)
    classes, names = factorise(labels.filter(kept))
    check_classes(len(names))
    rows, tallies, codes = batch.where(kept), {}, {}
    weights = rows.weights(settings.weight) if settings.weight else None
    for column in settings.used if len(rows) else ():
        if column.factors or column.name in settings.linked:
            cells = column.read(rows, settings.missing)
            found = column.events(cells, column.factors, plain=settings.plain)
            for factor, events in zip(column.factors, found, strict=True):
                tallies[factor.key(column.name)] = events.tally(classes, weights)
            if column.name in settings.linked:
                codes[column.name] = column.codes(cells)
    for column, link, family in settings.families() if len(rows) else ():
        if (key := link.key(column.name)) not in tallies:
            tallies[key] = Tally.of(family.keys(codes), classes, weights)
    return EventCounts(
        tuple(names),
        np.bincount(classes, weights, len(names)),
        tallies,
        frozenset([batch.label_type(settings.label)] if len(rows) else []),
        labels.null_count(),
        batch.empty,
        len(rows),
    ).within_limits()


def counted_rows(batch: RowBatch, labels: pl.Series, weight: str | None) -> Flags:
    """Which rows count: those with a label and, if there are weights, one above 0."""
    kept = labels.is_not_null().to_numpy(writable=True)
    if weight:
        kept[kept] = batch.where(kept).weights(weight) > 0
    return kept


def total(parts: Iterable[EventCounts]) -> EventCounts:
    """The sum of many counts. Parts are added in bulk, so the time stays linear."""
    pending, size = [EventCounts()], 0
    for part in parts:
        pending.append(part)
        if (size := size + part.nbytes) >= pending[0].nbytes / 2:
            pending, size = [EventCounts.sum(pending)], 0
    return EventCounts.sum(pending)
