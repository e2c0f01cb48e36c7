"""Counting on Dask: the single-machine code mapped over partitions, and the counts merged.

No n-gram crosses from one text to the next, so the partitions make no difference.
"""

from collections.abc import Callable, Sequence
from typing import Any

from likelier.errors import LikelierError
from likelier.runtime.partitions import merged
from likelier.runtime.progress import progress
from likelier.spelling.training.counting import Counts

PARTITION_BYTES = 1 << 24  # small files travel together, up to about this size
FEWEST_PARTITIONS = 16  # if there are that many files


def count_collection(count: Callable[[Any], Counts], texts: Any) -> Counts:
    """Count a Dask bag or series of strings, on Dask's current scheduler."""
    from dask.delayed import delayed

    if not hasattr(texts, "npartitions") or getattr(texts, "ndim", 1) != 1:
        raise LikelierError("Pass a Dask bag or series of strings.")
    parts = [delayed(count)(part) for part in texts.to_delayed()]
    counts: Counts = merged(Counts.merged, parts).compute()
    return counts


def count_on_cluster(
    count: Callable[[Any], Counts], files: Sequence[tuple[Any, int]], client: Any, show: bool
) -> Counts:
    """Count files, each given with its size. Every worker must find them at the same paths."""
    from distributed import as_completed  # collections need only Dask itself

    room = min(sum(size for _, size in files) / FEWEST_PARTITIONS, PARTITION_BYTES)
    groups: list[list[Any]] = [[]]
    filled = 0
    for file, size in files:
        if filled > room:
            groups.append([])
            filled = 0
        groups[-1].append(file)
        filled += size
    parts = [client.submit(count, group, pure=False) for group in groups]
    total = client.compute(merged(Counts.merged, parts))
    waiting: Any = as_completed(parts)  # type: ignore[no-untyped-call]
    del parts  # a part's memory is freed once it is merged
    with progress("Counting", len(groups), show=show) as advance:
        for part in waiting:
            if part.status == "error":
                part.result()
            advance(1)
    counts: Counts = total.result()
    return counts
