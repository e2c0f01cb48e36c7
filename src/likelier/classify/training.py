"""Training: sample the rows, settle the column kinds, count every row, then tune."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from likelier.classify.counts import EventCounts, count_batch, total
from likelier.classify.kinds import first_settings
from likelier.classify.model import Classifier
from likelier.classify.sampling import Sample, draw
from likelier.classify.settings import ClassifierSettings, Options
from likelier.classify.tuning import tune
from likelier.errors import LikelierError
from likelier.io.tables.batches import THREADS, RowBatch, Table
from likelier.runtime.progress import progress
from likelier.runtime.threads import in_threads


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
class Local:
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
    _require_rows(source, len(sample), sample.population)
    settings = first_settings(source.columns(), sample, options)
    model = train_like(source, settings)
    if options.plain:
        return model
    with progress("Tuning", len(settings.used), show=source.show_progress) as advance:
        return Classifier(tune(settings, model.counts, sample, options, advance), model.counts)


def train_like(source: TrainingRows, settings: ClassifierSettings) -> Classifier:
    """A model of these rows alone, which can be merged with others that have these settings."""
    counts = source.count(settings)
    _require_rows(source, len(counts.classes), counts.unlabelled)
    return Classifier(settings, counts)


def _require_rows(source: TrainingRows, labelled: int, others: int) -> None:
    if not labelled:
        raise LikelierError(f"{source.name} has no rows{' with a label' if others else ''}.")
