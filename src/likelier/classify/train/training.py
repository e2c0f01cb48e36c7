"""Training: sample the rows, infer the column kinds, count every row, then tune."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Protocol

from likelier.classify.model.classifier import Classifier
from likelier.classify.model.counts import EventCounts, count_batch, total
from likelier.classify.model.labels import label_aliases
from likelier.classify.model.settings import ClassifierSettings, Options
from likelier.classify.model.stray_words import naming_stray_words
from likelier.classify.train.kind_inference import initial_settings
from likelier.classify.train.sampling import Sample, draw
from likelier.classify.train.tuning import tune
from likelier.errors import LikelierError
from likelier.runtime.progress import progress
from likelier.runtime.threads import in_threads
from likelier.tables.read.batches import THREADS, RowBatch, Table


class TrainingRows(Protocol):
    """Labelled rows that can be read more than once, here or on a cluster."""

    @property
    def name(self) -> str: ...
    @property
    def show_progress(self) -> bool: ...
    def columns(self) -> Sequence[str]: ...
    def sample(self, options: Options) -> Sample: ...
    def count(self, settings: ClassifierSettings) -> EventCounts: ...


@dataclass(frozen=True)
class LocalTables:
    """Tables read one after another on this machine."""

    tables: Sequence[Table]
    show_progress: bool = False

    @property
    def name(self) -> str:
        return ", ".join(table.name for table in self.tables)

    def columns(self) -> Sequence[str]:
        return self.tables[0].columns

    def sample(self, options: Options) -> Sample:
        return draw(self.batches("Sampling"), options)

    def count(self, settings: ClassifierSettings) -> EventCounts:
        count = partial(count_batch, settings=settings)
        with naming_stray_words(partial(self.batches, "Checking"), settings):
            return total(in_threads(count, self.batches("Counting"), THREADS))

    def batches(self, doing: str) -> Iterator[RowBatch]:
        """Every table's batches, with progress."""
        with progress(doing, len(self.tables), show=self.show_progress) as advance:
            for table in self.tables:
                for batch in table.batches():
                    yield batch
                    advance(batch.share)


def train(source: TrainingRows, options: Options) -> Classifier:
    """A model with new settings."""
    sample = source.sample(options)
    _require_rows(source, len(sample), sample.population, options.weight)
    settings = initial_settings(source.columns(), sample, options)
    model = train_like(source, settings)
    if options.plain:
        return model
    model = tuned(model, source, sample)
    return replace(model, settings=replace(model.settings, chosen_for=model.counts.rows))


def tuned(model: Classifier, source: TrainingRows, sample: Sample) -> Classifier:
    """The model tuned on a sample of `source`, whose rows it has counted."""
    count = partial(counted, source=source, sample=sample)
    with progress("Tuning", len(model.settings.used) + 1, show=source.show_progress) as advance:
        return tune(model, sample, count, advance)


def counted(settings: ClassifierSettings, source: TrainingRows, sample: Sample) -> EventCounts:
    """The counts of `source`, which is read again only if its sample is not all of it."""
    if len(sample) < sample.population:
        return source.count(settings)
    return total(count_batch(batch, settings) for batch in sample.batches)


def train_like(
    source: TrainingRows, settings: ClassifierSettings, classes: Sequence[str] = ()
) -> Classifier:
    """A model of these rows alone, which can be merged with others that have these settings.

    A class is spelt as in `classes`, or else as most of its rows spell it.
    """
    counts = source.count(settings)
    _require_rows(source, len(counts.classes), counts.unlabelled, settings.weight)
    commonest = (counts.classes[at] for at in (-counts.class_rows).argsort(kind="stable"))
    if aliases := label_aliases(commonest, classes):
        earlier = {label: aliases.get(name, name) for label, name in settings.aliases.items()}
        counts = source.count(settings := replace(settings, aliases=earlier | aliases))
    return Classifier(settings, counts)


def _require_rows(source: TrainingRows, rows: int, others: int, weight: str | None) -> None:
    if not rows:
        lack = " with a label and a weight above zero" if weight else " with a label" * bool(others)
        raise LikelierError(f"{source.name} has no rows{lack}.")
