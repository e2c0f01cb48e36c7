"""Training on Dask: the single-machine code mapped over partitions, and the counts merged."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate
from typing import Any

from dask.delayed import delayed

from likelier.classify.model.counts import EventCounts, count_batch, total
from likelier.classify.model.settings import ClassifierSettings, Options
from likelier.classify.model.stray_words import naming_stray_words
from likelier.classify.train.frames import labelled
from likelier.classify.train.sampling import Sample, combine, draw
from likelier.errors import LikelierError
from likelier.runtime.cluster import gathered, is_dask_collection, reduced
from likelier.tables.read.batches import Table
from likelier.tables.read.json_lines import JsonLines
from likelier.tables.read.opening import TableFile


@dataclass(frozen=True)
class Partitions:
    """Delayed tables, in the order of their rows. A `client` allows progress to be shown."""

    tables: Sequence[Any]
    name: str
    client: Any = None
    files: Sequence[Any] = ()  # the same rows, undivided

    @property
    def show_progress(self) -> bool:
        return self.client is not None

    def columns(self) -> Sequence[str]:
        columns: Sequence[str] = self.tables[0].columns.compute()
        return columns

    def sample(self, options: Options) -> Sample:
        # A row's random key depends on its position in the whole, so lengths come first.
        lengths = gathered(measure_partition, self.tables, self.client, "Measuring")
        starts = accumulate(lengths, initial=0)
        sample = delayed(partial(sample_partition, options=options), name="sample_partition")
        tasks = list(map(sample, self.tables, starts))
        return reduced(combine, tasks, self.client, "Sampling")

    def count(self, settings: ClassifierSettings) -> EventCounts:
        count = delayed(partial(count_partition, settings=settings), name="count_partition")
        # How fractional weights round depends on where the batches are cut.
        tables = self.files if self.files and settings.weight else self.tables
        return reduced(total, list(map(count, tables)), self.client, "Counting")


def measure_partition(table: Table) -> int:
    return sum(map(len, table.batches()))


def sample_partition(table: Table, start: int, options: Options) -> Sample:
    return draw(table.batches(), options, start)


def count_partition(table: Table, settings: ClassifierSettings) -> EventCounts:
    with naming_stray_words(table.batches, settings):
        return total(count_batch(batch, settings) for batch in table.batches())


def divide_table(table: TableFile) -> Sequence[Any]:
    return table.parts()


def from_openers(openers: Sequence[Callable[[], TableFile]], name: str, client: Any) -> Partitions:
    """A partition for each file, or for each part of a large one. Only workers read them."""
    files = [delayed(opener, name="open_table")() for opener in openers]
    tables: list[Any] = []
    for file, parts in zip(files, gathered(divide_table, files, client, "Dividing"), strict=True):
        if len(parts) > 1 and isinstance(parts[0], JsonLines):
            found = gathered(JsonLines.own_shapes, map(_as_is, parts), client, "Finding columns")
            shapes = [shape for each in found for shape in each]
            parts = [replace(part, shapes=shapes) for part in parts]
        tables += map(_as_is, parts) if len(parts) > 1 else [file]
    return Partitions(tables, name, client, files)


def from_collections(
    X: Any, y: Any, weights: Any, settings: ClassifierSettings | None
) -> tuple[Partitions, str]:
    """The partitions of Dask dataframes, arrays or bags, and the label's name."""
    if not is_dask_collection(X) or not (isinstance(y, str) or is_dask_collection(y)):
        raise LikelierError(
            "With Dask, X must be a Dask collection, and y either another or a column's name."
        )
    if not (weights is None or is_dask_collection(weights)):
        raise LikelierError("With Dask, sample_weight must be a Dask collection too.")
    if hasattr(X, "rechunk"):
        X = X.rechunk(dict.fromkeys(range(1, X.ndim), -1))
    features = _parts(X)

    def beside(other: Any, name: str) -> list[Any]:
        if not is_dask_collection(other):
            return [other] * len(features)
        if hasattr(X, "rechunk") and hasattr(other, "rechunk") and X.shape[0] == len(other):
            other = other.rechunk({0: X.chunks[0]})
        if len(parts := _parts(other)) != len(features):
            raise LikelierError(f"X has {len(features)} partitions but {name} has {len(parts)}.")
        return parts

    read = delayed(partial(labelled, settings=settings), name="read_partition")
    parts = zip(features, beside(y, "y"), beside(weights, "sample_weight"), strict=True)
    pairs = [read(*part, name=f"Partition {number} of X") for number, part in enumerate(parts)]
    return Partitions([pair[0] for pair in pairs], "X"), pairs[0][1].compute()


def _as_is(table: Table) -> Any:
    return delayed(table, traverse=False)


def _parts(collection: Any) -> list[Any]:
    if not hasattr(collection, "to_delayed"):
        raise LikelierError("Pass a Dask dataframe, series, array or bag.")
    parts = collection.to_delayed()
    return list(parts.ravel() if hasattr(parts, "ravel") else parts)
