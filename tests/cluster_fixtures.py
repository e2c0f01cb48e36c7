"""A real Dask cluster for tests: `from cluster_fixtures import client, cluster`."""

import os
import signal
from pathlib import Path

import pytest
from distributed import Client, LocalCluster, SchedulerPlugin, WorkerPlugin

WORKERS = 2


def on_loopback(**options):
    return LocalCluster(
        n_workers=WORKERS,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        **options,
    )


@pytest.fixture(scope="module")
def cluster():
    """Two worker processes on loopback. Its address is `cluster.scheduler_address`."""
    with on_loopback(processes=True) as running:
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
def small_blocks(monkeypatch, request):
    """Blocks of 1,000 bytes, or of the parameter, here and on the workers of `client`."""
    sizes = [
        ("likelier.io.blocks.BLOCK_BYTES", getattr(request, "param", 1000)),
        ("likelier.io.blocks.RUN_BYTES", 100),
        ("likelier.spelling.training.read.corpus.LARGEST_PARSED", 1000),
    ]

    class Small(WorkerPlugin):
        def setup(self, worker):
            self.patch = pytest.MonkeyPatch()
            for size in sizes:
                self.patch.setattr(*size)

        def teardown(self, worker):
            self.patch.undo()

    for size in sizes:
        monkeypatch.setattr(*size)
    if "client" in request.fixturenames:
        connection = request.getfixturevalue("client")
        connection.register_plugin(Small(), name="small")
        request.addfinalizer(lambda: connection.unregister_worker_plugin("small"))


@pytest.fixture(scope="module")
def threads():
    """A cluster within this process."""
    with on_loopback(processes=False, protocol="tcp://") as running:
        yield running


def task_counter(running, name):
    """A function that says how many tasks of this name the cluster has finished since now."""
    keys = set()

    class Counter(SchedulerPlugin):
        def transition(self, key, start, finish, **kwargs):
            if finish == "memory" and str(key).startswith(name):
                keys.add(key)

    running.scheduler.add_plugin(Counter())
    return keys.__len__
