"""Single-machine code mapped over Dask's partitions, and its results merged.

Tasks have no side effects, so Dask may run one again when a worker dies.
"""

from collections.abc import Callable
from typing import Any, Protocol

FAN_IN = 4  # results merged by one task


class Partitioned(Protocol):
    """A Dask series or bag."""

    def map_partitions(self, func: Callable[..., Any], *args: Any, **kwargs: Any) -> Any: ...


def shipped(value: object) -> Any:
    """A large value as one task's result, which each worker fetches once and keeps.

    Scattered data would die with its worker. A task is simply run again.
    """
    import pickle

    from dask.delayed import delayed

    return delayed(pickle.loads)(pickle.dumps(value))


def merged(merge: Callable[[list[Any]], Any], tasks: list[Any]) -> Any:
    """The task that merges the results of `tasks` in order, a few neighbours at a time."""
    from dask.delayed import delayed

    tasks = [delayed(merge)(tasks[at : at + FAN_IN]) for at in range(0, len(tasks), FAN_IN)]
    return tasks[0] if len(tasks) == 1 else merged(merge, tasks)


def map_collection(
    method: Callable[..., list[Any]], owner: object, values: Any, threads: int | None
) -> Any:
    """A lazy collection like `values`, of `method(owner, partition)`."""
    if not hasattr(values, "map_partitions") or getattr(values, "ndim", 1) != 1:
        raise TypeError("Expected a Dask series or bag of strings. Of a table, pass one column.")
    # Dask already runs a task on each core.
    arguments = shipped(owner), method, 1 if threads is None else threads
    if not hasattr(values, "dtype"):
        return values.map_partitions(map_partition, *arguments, None)
    # New values are not among a column's categories.
    dtype = object if values.dtype == "category" else values.dtype
    return values.map_partitions(map_partition, *arguments, dtype, meta=(values.name, dtype))


def map_partition(
    part: Any, owner: object, method: Callable[..., list[Any]], threads: int, dtype: Any
) -> Any:
    """A bag's partition as a list, or a series' as a series of `dtype`."""
    mapped = method(owner, part, threads=threads)
    return mapped if dtype is None else type(part)(mapped, part.index, dtype, part.name)
