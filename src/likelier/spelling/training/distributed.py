"""Counting on Dask: the single-machine code mapped over partitions, and the counts merged.

No n-gram crosses from one text to the next, so the partitions make no difference. Tasks have no
side effects, so Dask may run one again when a worker dies.
"""

from collections.abc import Sequence
from typing import Any

from dask.delayed import delayed

from likelier.errors import LikelierError
from likelier.runtime.progress import progress
from likelier.spelling.training.corpus import File, count_files, count_values
from likelier.spelling.training.counting import Counts

FAN_IN = 4  # counts merged by one task
PARTITION_BYTES = 1 << 24  # small files travel together, up to about this size
FEWEST_PARTITIONS = 16  # if there are that many files


def count_collection(texts: Any) -> Counts:
    """Count a Dask bag or series of strings, on Dask's current scheduler."""
    if not hasattr(texts, "npartitions") or getattr(texts, "ndim", 1) != 1:
        raise LikelierError("Pass a Dask bag or series of strings.")
    counts: Counts = _merged([delayed(count_values)(part) for part in texts.to_delayed()]).compute()
    return counts


def count_on_cluster(files: Sequence[File], client: Any, show: bool) -> Counts:
    """Count files, which every worker must find at the same absolute paths."""
    from distributed import as_completed  # collections need only Dask itself

    room = min(sum(file.size for file in files) / FEWEST_PARTITIONS, PARTITION_BYTES)
    groups: list[list[File]] = [[]]
    filled = 0
    for file in files:
        if filled > room:
            groups.append([])
            filled = 0
        groups[-1].append(file._replace(path=file.path.absolute()))
        filled += file.size
    parts = [client.submit(count_files, group, pure=False) for group in groups]
    total = client.compute(_merged(parts))
    waiting: Any = as_completed(parts)  # type: ignore[no-untyped-call]
    del parts  # a part's memory is freed once it is merged
    with progress("Counting", len(groups), show=show) as advance:
        for part in waiting:
            if part.status == "error":
                part.result()
            advance(1)
    counts: Counts = total.result()
    return counts


def _merged(parts: list[Any]) -> Any:
    while True:
        parts = [
            delayed(Counts.merged)(parts[i : i + FAN_IN]) for i in range(0, len(parts), FAN_IN)
        ]
        if len(parts) == 1:
            return parts[0]
