"""Correcting on Dask: the single-machine code mapped over the partitions of a series or a bag."""

import pickle
from collections.abc import Callable
from typing import Any, Protocol


class Partitioned(Protocol):
    """A Dask series or bag."""

    def map_partitions(self, func: Callable[..., Any], *args: Any, **kwargs: Any) -> Any: ...


def shipped(corrector: object) -> Any:
    """The corrector as one task's result, which each worker fetches once and keeps.

    Scattered data would die with its worker. A task is simply run again.
    """
    from dask.delayed import delayed

    return delayed(pickle.loads)(pickle.dumps(corrector))


def map_collection(
    method: Callable[..., list[Any]], corrector: object, values: Any, threads: int | None
) -> Any:
    """A lazy collection like `values`, of `method(corrector, partition)`."""
    if not hasattr(values, "map_partitions") or getattr(values, "ndim", 1) != 1:
        raise TypeError("Expected a Dask series or bag of strings. Of a table, pass one column.")
    # Dask already runs a task on each core.
    arguments = shipped(corrector), method, 1 if threads is None else threads
    if not hasattr(values, "dtype"):
        return values.map_partitions(fix_bag_partition, *arguments)
    # Corrections are not among a column's categories.
    dtype = object if values.dtype == "category" else values.dtype
    return values.map_partitions(fix_series_partition, *arguments, dtype, meta=(values.name, dtype))


def fix_bag_partition(
    part: Any, corrector: object, method: Callable[..., list[Any]], threads: int
) -> list[Any]:
    return method(corrector, part, threads=threads)


def fix_series_partition(
    part: Any, corrector: object, method: Callable[..., list[Any]], threads: int, dtype: Any
) -> Any:
    fixed = method(corrector, part, threads=threads)
    return type(part)(fixed, index=part.index, name=part.name, dtype=dtype)
