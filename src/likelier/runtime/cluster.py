"""Connecting to a Dask cluster that the user runs. Likelier has no scheduler of its own."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, cast

from likelier.errors import LikelierError
from likelier.runtime.extras import needing
from likelier.runtime.partitions import merged
from likelier.runtime.progress import progress

CONNECT_SECONDS = 10.0
T = TypeVar("T")


def is_dask_collection(value: object) -> bool:
    """Whether `value` is a Dask collection. Dask is not imported to find out."""
    dask = sys.modules.get("dask")
    return dask is not None and bool(dask.is_dask_collection(value))


@contextmanager
def connected(address: str) -> Iterator[Any]:
    """A `distributed.Client` for the scheduler at `address`, and Dask's default within the block.

    A cluster that cannot be reached, has no workers or fails in the job raises LikelierError.
    """
    with needing("dask", "A cluster"):
        from distributed import Client, KilledWorker
        from distributed.client import FutureCancelledError
        from distributed.comm.core import CommClosedError
    if not address.strip():
        # Given no address, Dask would start a cluster of its own.
        raise LikelierError("The scheduler's address is empty. Give it as tcp://HOST:PORT.")
    try:
        client: Any = Client(address, timeout=CONNECT_SECONDS)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise LikelierError(f"Cannot reach a Dask scheduler at {address}: {error}") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except TimeoutError as error:
            raise LikelierError(f"The Dask scheduler at {address} has no workers.") from error
        try:
            yield client
        except (KilledWorker, FutureCancelledError, CommClosedError) as error:
            raise LikelierError(f"The Dask cluster at {address} failed: {error}") from error


def reduced(
    merge: Callable[[list[T]], T], tasks: list[Any], client: Any, doing: str, show: bool = True
) -> T:
    """The merged result of delayed `tasks`. Without a `client`, Dask's current scheduler runs."""
    if client is None:
        return cast(T, merged(merge, tasks).compute())
    from distributed import as_completed

    parts = dict.fromkeys(client.compute(tasks))
    whole = client.compute(merged(merge, list(parts)))
    with progress(doing, len(tasks), show=show) as advance:
        for part in as_completed(list(parts)):  # type: ignore[no-untyped-call]
            if part.status == "error":  # one machine would report the first, not the quickest
                next(filter(lambda each: each.exception(), parts), part).result()
            del parts[part]  # its memory is freed once it is merged
            advance(1)
    return cast(T, whole.result())


def gathered(
    function: Callable[[Any], T], items: Iterable[Any], client: Any, doing: str, show: bool = True
) -> list[T]:
    """The small results of `function`, which is a task for each item."""
    from dask.delayed import delayed

    tasks = [delayed(list)([delayed(function)(item)]) for item in items]
    return reduced(_joined, tasks, client, doing, show) if tasks else []


def _joined(lists: list[list[T]]) -> list[T]:
    return [item for each in lists for item in each]
