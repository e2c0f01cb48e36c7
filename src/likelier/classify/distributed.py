"""Training on Dask: the single-machine code mapped over partitions, and the counts merged.

Tasks have no side effects, so Dask may run one again when a worker dies.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from typing import Any

import dask
from dask.delayed import delayed

from likelier.classify.counts import Counts, count_batch, total
from likelier.classify.sampling import Sample, combine, draw
from likelier.classify.settings import Options, Settings
from likelier.classify.tables.batch import Table
from likelier.classify.tables.frames import labelled
from likelier.errors import LikelierError
from likelier.runtime.cluster import is_dask_collection
from likelier.runtime.progress import progress

FAN_IN = 8  # results merged by one task


@dataclass(frozen=True)
class Partitions:
    """Delayed tables, in the order of their rows. A `client` allows progress to be shown."""

    tables: Sequence[Any]
    name: str
    client: Any = None

    @property
    def show_progress(self) -> bool:
        return self.client is not None

    def columns(self) -> Sequence[str]:
        columns: Sequence[str] = self.tables[0].columns.compute()
        return columns

    def sample(self, options: Options) -> Sample:
        # A row's lot depends on its position in the whole, so the lengths must come first.
        lengths = self._results([delayed(measure_partition)(t) for t in self.tables], "Measuring")
        starts = accumulate(lengths, initial=0)
        sample = delayed(partial(sample_partition, options=options), name="sample_partition")
        tasks = list(map(sample, self.tables, starts))
        return combine(list(self._results(_merged(combine, tasks), "Sampling")))

    def count(self, settings: Settings) -> Counts:
        count = delayed(partial(count_partition, settings=settings), name="count_partition")
        return total(self._results(_merged(total, list(map(count, self.tables))), "Counting"))

    def _results(self, tasks: list[Any], doing: str) -> Iterator[Any]:
        if self.client is None:
            yield from dask.compute(*tasks)  # type: ignore[attr-defined,no-untyped-call]
            return
        with progress(doing, len(tasks)) as advance:
            for future in self.client.compute(tasks):
                yield future.result()
                advance(1)


def measure_partition(table: Table) -> int:
    return sum(map(len, table.batches()))


def sample_partition(table: Table, start: int, options: Options) -> Sample:
    return draw(table.batches(), options, start)


def count_partition(table: Table, settings: Settings) -> Counts:
    return total(count_batch(batch, settings) for batch in table.batches())


def from_openers(openers: Sequence[Callable[[], Table]], name: str, client: Any) -> Partitions:
    """A partition for each file, which a worker opens."""
    return Partitions([delayed(opener, name="open_table")() for opener in openers], name, client)


def from_collections(X: Any, y: Any, settings: Settings | None) -> tuple[Partitions, str]:
    """The partitions of Dask dataframes, arrays or bags, and the label's name."""
    if not is_dask_collection(X) or not (isinstance(y, str) or is_dask_collection(y)):
        raise LikelierError(
            "With Dask, X must be a Dask collection, and y either another or a column's name."
        )
    if hasattr(X, "rechunk"):
        X = X.rechunk(dict.fromkeys(range(1, X.ndim), -1))
        if hasattr(y, "rechunk") and X.shape[0] == len(y):
            y = y.rechunk({0: X.chunks[0]})
    features = _parts(X)
    labels = [y] * len(features) if isinstance(y, str) else _parts(y)
    if len(features) != len(labels):
        raise LikelierError(f"X has {len(features)} partitions but y has {len(labels)}.")
    read = delayed(partial(labelled, settings=settings), name="read_partition")
    pairs = [
        read(part, its_labels, name=f"Partition {number} of X")
        for number, (part, its_labels) in enumerate(zip(features, labels, strict=True))
    ]
    return Partitions([pair[0] for pair in pairs], "X"), pairs[0][1].compute()


def _parts(collection: Any) -> list[Any]:
    if not hasattr(collection, "to_delayed"):
        raise LikelierError("Pass a Dask dataframe, series, array or bag.")
    parts = collection.to_delayed()
    return list(parts.ravel() if hasattr(parts, "ravel") else parts)


def _merged(merge: Callable[[list[Any]], Any], tasks: list[Any]) -> list[Any]:
    """Merge neighbours on the workers, until few results are left to fetch."""
    while len(tasks) > FAN_IN:
        tasks = [delayed(merge)(tasks[at : at + FAN_IN]) for at in range(0, len(tasks), FAN_IN)]
    return tasks
