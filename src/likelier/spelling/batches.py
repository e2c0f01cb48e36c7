"""Runs the kernel over a column of values, on every core, and passes missing values through."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any, NamedTuple

from likelier.errors import LikelierError
from likelier.prose import spans, streams
from likelier.runtime.cluster import is_dask_collection
from likelier.runtime.threads import in_threads
from likelier.spelling.lattice import Census, Decoded, Place

# Characters in a batch: some milliseconds of work, beside which handing it to a thread is nothing.
BATCH = 1 << 16
BLOCK = 64  # batches
MOST_ROWS = 1 << 14  # in a batch, however short they are
# Ctrl-C waits for the threads, so none is given a text that takes over a moment.
LONGEST_IN_BATCH = 1 << 20
_SPACE = re.compile(r"\s")


class _Batch(NamedTuple):
    indices: range | list[int]
    strings: tuple[str, ...]


def cores() -> int:
    """The cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def map_strings(
    function: Callable[[tuple[str, ...]], list[Any]],
    values: Iterable[Any],
    threads: int | None,
    when_long: Callable[[str], Any],
) -> list[Any]:
    """`function` of the strings among `values`, in batches, with the missing values kept.

    A string too long for a batch goes to `when_long` instead, on the calling thread.
    """
    if threads is not None and threads < 1:
        raise LikelierError(f"threads must be at least 1, not {threads}.")
    results = as_list(values)

    def run(batch: _Batch) -> tuple[_Batch, list[Any]]:
        return batch, function(batch.strings)

    # Only one batch is prepared at a time, so the threads are busy from the start.
    for batch, done in ordered_map(run, _batches(results, when_long), threads):
        if isinstance(batch.indices, range):
            results[batch.indices.start : batch.indices.stop] = done
        else:
            for index, text in zip(batch.indices, done, strict=True):
                results[index] = text
    return results


def ordered_map(
    function: Callable[[Any], Any], jobs: Iterable[Any], threads: int | None = None
) -> Iterator[Any]:
    """`map` on every core unless told. A lone job, or one thread, starts no pool."""
    jobs = iter(jobs)
    threads = threads or cores()
    first = list(islice(jobs, 2))
    if threads == 1 or len(first) < 2:
        yield from map(function, chain(first, jobs))
    else:
        yield from in_threads(function, chain(first, jobs), threads, ahead=4)


def masked_batches(values: Any) -> Iterator[tuple[str, ...]]:
    """The masks of the strings in a column, a Dask collection or any iterable, in flat memory."""
    if is_dask_collection(values):
        values = chain.from_iterable(as_list(part.compute()) for part in values.to_delayed())
    batch: list[str] = []
    size = 0
    for index, value in enumerate(values if isinstance(values, Iterator) else as_list(values)):
        if type(value) is not str and not is_text(value, index):
            continue
        if len(text := str.__str__(value)) > streams.PIECE:
            yield from ((masked,) for _, masked in streams.pieces([text]))
            continue
        batch.append(text)
        if (size := size + len(text) + 1) >= BATCH:
            yield spans.mask_each(batch)
            batch, size = [], 0
    if batch:
        yield spans.mask_each(batch)


def decode_distinct(
    decode: Callable[[tuple[str, ...]], Decoded], texts: Counter[str], threads: int | None
) -> tuple[dict[str, list[Place]], Iterator[str], Census]:
    """Decode each distinct text once. None may be longer than a piece.

    Returns the places of those that have any, and the masks and the census of all the texts.
    """
    by_times = defaultdict(list)
    for text, times in texts.items():
        by_times[times].append(text)

    def run(job: tuple[int, _Batch]) -> tuple[int, _Batch, tuple[str, ...], Decoded]:
        masks = spans.mask_each(job[1].strings)
        return *job, masks, decode(masks)

    jobs = ((times, batch) for times, alike in by_times.items() for batch in _batches(alike, str))
    found, masked, census = dict[str, list[Place]](), [], Census()
    for times, batch, masks, (places, counted) in ordered_map(run, jobs, threads):
        found |= {batch.strings[index]: row for index, row in places.items()}
        masked.append((masks, times))
        census = census.plus(Census._make(times * number for number in counted))
    return found, ("\n".join(masks * times) for masks, times in masked), census


def split_mask(mask: str) -> Iterator[str]:
    """A masked text in pieces of about `streams.PIECE` characters. No word is cut."""
    start = 0
    while len(mask) - start > streams.PIECE:
        middle, limit = start + streams.PIECE // 2, start + streams.PIECE
        end = mask.rfind("\n", start, limit) + 1 or mask.rfind(". ", middle, limit) + 1
        if not end:
            end = space.end() if (space := _SPACE.search(mask, limit)) else len(mask)
        yield mask[start:end]
        start = end
    yield mask[start:]


def in_blocks(batches: Iterator[tuple[str, ...]]) -> Iterator[list[tuple[str, ...]]]:
    """Some megabytes at a time."""
    while block := list(islice(batches, BLOCK)):
        yield block


def is_text(value: object, index: int) -> bool:
    """True for a string and False for a missing value. Anything else is an error."""
    if isinstance(value, str):
        return True
    if value is None:
        return False
    # NaN and NaT differ from themselves. pandas' NA and NumPy's `masked` answer with themselves.
    differs: Any = value != value
    if differs is value and type(value).__name__ != "bool":
        return False
    if getattr(differs, "ndim", 0) == 0 and not isinstance(differs, Iterable) and differs:
        return False
    raise TypeError(f"Item {index} is {type(value).__name__}, not a string or a missing value.")


def as_list(values: Any) -> list[Any]:
    """The values of a column or an iterable."""
    if isinstance(values, str | bytes):
        raise TypeError("Expected several strings, not one. Put it in a list.")
    # Iterating over a table would give its columns, or their names.
    if len(getattr(values, "shape", [0])) != 1:
        raise TypeError("Expected one column of strings. Of a table, pass one column.")
    # Arrow, Polars, pandas and NumPy hand over their values far faster at once than one by one.
    for method in ("to_pylist", "to_list", "tolist"):
        if hasattr(values, method):
            return list(getattr(values, method)())
    return list(values)


def _batches(values: list[Any], when_long: Callable[[str], Any]) -> Iterator[_Batch]:
    """Batches of about BATCH characters. A long string is replaced in `values` instead."""
    start, count = 0, 64
    while start < len(values):
        indices: range | list[int] = range(start, min(start + count, len(values)))
        strings = values[start : start + count]
        if set(map(type, strings)) != {str}:
            indices = [i for i in indices if type(values[i]) is str or is_text(values[i], i)]
            strings = [str.__str__(values[i]) for i in indices]  # the kernel takes no subclass
        size = sum(map(len, strings))
        # The rows just seen are the best guess at the length of the next ones.
        fitting = max(1, min(count * BATCH // max(size, 1), MOST_ROWS))
        if size <= 2 * BATCH or count == 1:
            start += count
            if size > LONGEST_IN_BATCH:
                values[indices[0]] = when_long(strings[0])
            elif strings:
                yield _Batch(indices, tuple(strings))
        count = min(fitting, 4 * count)
