"""A real cluster of two worker processes gives exactly what one machine gives."""

import socket
import sys
from pathlib import Path

import dask.array as da
import dask.bag as db
import dask.dataframe as dd
import numpy as np
import pytest
from classifier_data import classify, mixed, refusal, saved
from cluster_fixtures import client, cluster, kill_a_worker_at, small_blocks  # noqa: F401

from likelier import LikelierError, NaiveBayes
from likelier.classify.train.sampling import MAX_ROWS
from likelier.runtime import cluster as connecting

pytestmark = pytest.mark.usefixtures("client")
TABLE = mixed(600).sort("label").to_pandas()


@pytest.mark.parametrize(("plain", "partitions"), [(False, 3), (True, 11)])
def test_a_dataframe(plain, partitions, tmp_path):
    frame = dd.from_pandas(TABLE, npartitions=partitions)
    frame = frame[frame["label"] != "b"]  # leaves some partitions empty
    local = TABLE[TABLE["label"] != "b"]
    expected = saved(NaiveBayes(plain=plain).fit(local, "label"), tmp_path)
    model = NaiveBayes(plain=plain).fit(frame.drop(columns="label"), frame["label"])
    assert saved(model, tmp_path) == expected


def test_the_sample_does_not_depend_on_the_partitions(tmp_path):
    random = np.random.default_rng(0)
    y = np.sort(random.integers(2, size=MAX_ROWS + 9_000))
    X = random.normal(y[:, None], 1, (len(y), 2))
    model = NaiveBayes().fit(da.from_array(X, chunks=(7_001, 1)), da.from_array(y, chunks=5_000))
    assert saved(model, tmp_path) == saved(NaiveBayes().fit(X, y), tmp_path)


def test_updating_from_bags(tmp_path):
    texts, labels = TABLE["note"].tolist(), TABLE["label"].tolist()
    here, there = (NaiveBayes(plain=True).fit(texts[:50], labels[:50]) for _ in range(2))
    there.partial_fit(*(db.from_sequence(each, npartitions=4) for each in (texts, labels)))
    assert saved(there, tmp_path) == saved(here.partial_fit(texts, labels), tmp_path)


def test_labels_must_be_partitioned_like_the_rows():
    with pytest.raises(LikelierError, match="3 partitions but y has 2"):
        NaiveBayes().fit(dd.from_pandas(TABLE, 3), dd.from_pandas(TABLE["label"], 2))


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize(
    ("killed_in", "small_blocks"),
    [(None, 10**6), ("count_partition", 5000)],
    indirect=["small_blocks"],
)
def test_files_give_the_same_bytes_even_if_a_worker_is_killed(killed_in, folder, request):
    connection = request.getfixturevalue("client")
    TABLE[:100].to_csv("a.csv", index=False, sep=";", decimal=",")
    TABLE[100:350].to_parquet("b.parquet", index=False)
    TABLE[350:].to_csv("c.csv", index=False)
    TABLE.to_csv("all.csv", index=False)
    classify("train", "all.csv", "--label", "label", "-o", "here")
    if killed_in:
        kill_a_worker_at(connection, killed_in, folder / "killed")
    files, address = ["a.csv", "b.parquet", "c.csv"], connection.scheduler.address
    classify("train", *files, "--label", "label", "-o", "there", "--scheduler", address)
    assert Path("killed").exists() == bool(killed_in)
    assert Path("there").read_bytes() == Path("here").read_bytes()


def test_a_workers_complaint_reaches_the_user(folder, request):
    Path("bad.csv").write_text("x,team\n1,a\n2,b,c\n")
    options = ["--label", "team", "-o", "m", "--scheduler"]
    address = request.getfixturevalue("cluster").scheduler_address
    assert "bad.csv, row 3" in refusal("train", "bad.csv", *options, address)
    assert "gone.csv: No such file" in refusal("train", "gone.csv", *options, address)


def test_no_scheduler_and_no_dask_are_named(folder, monkeypatch):
    monkeypatch.setattr(connecting, "CONNECT_SECONDS", 0.2)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # held by this test, and not listening
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        arguments = ["train", "tickets.csv", "--label", "team", "-o", "m", "--scheduler", address]
        assert f"Cannot reach a Dask scheduler at {address}" in refusal(*arguments)
        with monkeypatch.context() as patch:
            patch.setitem(sys.modules, "distributed", None)
            assert "pip install '.[dask]'" in refusal(*arguments)


def test_a_pickled_model_predicts_on_the_workers():
    model = NaiveBayes().fit(TABLE, "label")
    found = dd.from_pandas(TABLE, npartitions=2).map_partitions(model.predict).compute()
    assert found.tolist() == model.predict(TABLE).tolist()
