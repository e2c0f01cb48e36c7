import gzip
import random

import dask.bag
import dask.dataframe
import pandas as pd
import pytest
from click.testing import CliRunner
from cluster_fixtures import client, cluster, kill_a_worker_at, small_blocks, task_counter  # noqa: F401

from likelier import Corrector
from likelier.cli import main

pytestmark = pytest.mark.usefixtures("client")

WORDS = ["the", "The", "cat", "sat.", "on", "a", "mat,", "Bär", "ёжик", "because", "\n"]
chance = random.Random(1)
TEXTS = [" ".join(chance.choices(WORDS, k=30)) for _ in range(100)] + ["becuase a zebra", ""]


@pytest.fixture
def saved(tmp_path):
    def save(texts):
        Corrector.train(texts).save(tmp_path / "saved")
        return (tmp_path / "saved").read_bytes()

    return save


@pytest.fixture
def train(tmp_path, monkeypatch, request):
    monkeypatch.chdir(tmp_path)  # the workers have another working folder
    (tmp_path / "corpus").mkdir()
    for i, text in enumerate(TEXTS):
        (tmp_path / "corpus" / f"{i}.txt").write_text(text, "utf-8")
    address = request.getfixturevalue("cluster").scheduler_address
    command = ["train", "corpus", "-o", "model", "--scheduler", address]
    return lambda *more: CliRunner().invoke(main, [*command, *more])


@pytest.mark.parametrize("partitions", [1, 7])
def test_a_bag_gives_the_same_model(saved, partitions):
    assert saved(dask.bag.from_sequence(TEXTS, npartitions=partitions)) == saved(TEXTS)


def test_a_series_gives_the_same_model(saved):
    table = dask.dataframe.from_pandas(pd.DataFrame({"text": [None, *TEXTS]}), npartitions=5)
    assert saved(table["text"]) == saved(TEXTS)
    with pytest.raises(TypeError, match="columns"):
        saved(table)


def test_files_give_the_same_model(train, saved, tmp_path):
    assert train().exit_code == 0
    assert (tmp_path / "model").read_bytes() == saved(TEXTS)


def test_a_bad_file_on_a_worker_is_named(train, tmp_path):
    (tmp_path / "picture.png").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0")
    result = train("picture.png")
    assert result.exit_code == 2 and "picture.png is not text" in result.stderr


def test_a_bag_survives_a_killed_worker(saved, tmp_path, request):
    kill_a_worker_at(request.getfixturevalue("client"), "merged", tmp_path / "killed")
    assert saved(dask.bag.from_sequence(TEXTS, npartitions=7)) == saved(TEXTS)
    assert (tmp_path / "killed").exists()


@pytest.mark.usefixtures("small_blocks")
def test_a_divided_file_survives_a_killed_worker(train, saved, tmp_path, request):
    text = "\n".join(TEXTS[:60])
    (tmp_path / "large.txt").write_text(text, "utf-16")
    (tmp_path / "packed.gz").write_bytes(gzip.compress(text.encode(), 0))
    kill_a_worker_at(request.getfixturevalue("client"), "count_files", tmp_path / "killed")
    tasks = task_counter(request.getfixturevalue("cluster"), "count_files")
    assert train("large.txt", "packed.gz").exit_code == 0
    assert (tmp_path / "killed").exists() and tasks() > 20
    assert (tmp_path / "model").read_bytes() == saved([*TEXTS, text, text])
