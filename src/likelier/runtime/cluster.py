"""Connecting to a Dask cluster that the user runs. Likelier has no scheduler of its own."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from likelier.errors import LikelierError

CONNECT_SECONDS = 10.0


def is_dask_collection(value: object) -> bool:
    """Whether `value` is a Dask collection. Dask is not imported to find out."""
    dask = sys.modules.get("dask")
    return dask is not None and bool(dask.is_dask_collection(value))


@contextmanager
def connected(address: str) -> Iterator[Any]:
    """A `distributed.Client` for the scheduler at `address`, and Dask's default within the block.

    A cluster that cannot be reached, has no workers or fails in the job raises LikelierError.
    """
    try:
        from distributed import Client, KilledWorker
        from distributed.client import FutureCancelledError
        from distributed.comm.core import CommClosedError
    except ImportError as error:
        raise LikelierError(
            "A cluster needs Dask. Install it with: pip install 'likelier[dask]'"
        ) from error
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
