"""Runs the kernel over a column of values, on every core, and passes missing values through."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any

from likelier.errors import LikelierError

# Characters in a batch: some milliseconds of work, beside which handing it to a thread is nothing.
BATCH = 1 << 15


def cores() -> int:
    """The cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def map_strings(
    function: Callable[[tuple[str, ...]], list[str]], values: Iterable[Any], threads: int | None
) -> list[Any]:
    """`function` of the strings among `values`, in batches, with the missing values in place."""
    if isinstance(values, str | bytes):
        raise TypeError("Expected several strings, not one. Put it in a list.")
    if threads is not None and threads < 1:
        raise LikelierError(f"threads must be at least 1, not {threads}.")
    # A dataframe column hands over its values far faster at once than one by one.
    results = values.to_list() if hasattr(values, "to_list") else list(values)
    places = None
    strings = results
    if set(map(type, results)) - {str}:
        places = [i for i, value in enumerate(results) if is_text(value, i)]
        strings = [str.__str__(results[i]) for i in places]
    done = list(chain.from_iterable(ordered_map(function, _batches(strings), threads)))
    if places is None:
        return done
    for i, text in zip(places, done, strict=True):
        results[i] = text
    return results


def ordered_map(
    function: Callable[[Any], Any], jobs: Iterable[Any], threads: int | None = None
) -> Iterator[Any]:
    """`map` on threads, with only a few jobs in hand at a time."""
    jobs = iter(jobs)
    threads = threads or cores()
    first = [job for _, job in zip(range(2), jobs, strict=False)]
    if threads == 1 or len(first) < 2:
        yield from map(function, chain(first, jobs))
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    with ThreadPoolExecutor(threads) as pool:
        running: deque[Future[Any]] = deque()
        for job in chain(first, jobs):
            running.append(pool.submit(function, job))
            if len(running) > 4 * threads:
                yield running.popleft().result()
        for future in running:
            yield future.result()


def _batches(strings: list[str]) -> Iterator[tuple[str, ...]]:
    size = max(1, BATCH * len(strings) // max(sum(map(len, strings)), 1))
    return (tuple(strings[at : at + size]) for at in range(0, len(strings), size))


def is_text(value: object, place: int) -> bool:
    """True for a string and False for a missing value. Anything else is an error."""
    if isinstance(value, str):
        return True
    # NaN differs from itself, and pandas' NA answers any comparison with itself.
    differs: object = value != value
    if value is None or differs is value or bool(differs):
        return False
    raise TypeError(f"Item {place} is {type(value).__name__}, not a string or a missing value.")
