"""A real Dask cluster for tests: `from cluster_fixtures import client, cluster`."""

import os
import signal
from pathlib import Path

import pytest
from distributed import Client, LocalCluster, WorkerPlugin

from likelier.io import blocks

WORKERS = 2


@pytest.fixture(scope="module")
def cluster():
    """Two worker processes on loopback. Its address is `cluster.scheduler_address`."""
    with LocalCluster(
        n_workers=WORKERS,
        threads_per_worker=1,
        processes=True,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
    ) as running:
        yield running


@pytest.fixture
def client(cluster):
    """Dask's default client during one test, with both workers up."""
    with Client(cluster) as connection:
        connection.wait_for_workers(WORKERS, timeout=60)
        yield connection


def kill_a_worker_at(client, task_name, marker):
    """Kill the first worker that starts a task whose key holds `task_name`, and only that one.

    The file `marker` is created as it dies, so a test can assert that the kill took place.
    """

    class Killer(WorkerPlugin):
        def transition(self, key, start, finish, **kwargs):
            if finish == "executing" and task_name in str(key):
                try:
                    Path(marker).touch(exist_ok=False)
                except FileExistsError:
                    return
                os.kill(os.getpid(), signal.SIGKILL)

    client.register_plugin(Killer(), name=f"killer-{marker}")


@pytest.fixture
def small_blocks(monkeypatch):
    """Any file of over a thousand bytes is divided. Only threads of this process are told."""
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 1000)
    monkeypatch.setattr(blocks, "RUN_BYTES", 100)


@pytest.fixture(scope="module")
def threads():
    """A cluster within this process."""
    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        processes=False,
        host="127.0.0.1",
        protocol="tcp://",
        dashboard_address="127.0.0.1:0",
    ) as running:
        yield running


def calls_of(monkeypatch, owner, name):
    """A list that grows with each call of a method."""
    calls, method = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *given: calls.append(given) or method(*given))
    return calls
