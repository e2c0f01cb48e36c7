import json
import os
import shutil
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner
from cluster_fixtures import client, cluster, small_blocks  # noqa: F401
from distributed import WorkerPlugin

from likelier.cli import main

pytestmark = pytest.mark.usefixtures("client")


@pytest.fixture
def rows(texts):
    return [None, *texts[:300], None]


NAMES = ["a.csv", "b.jsonl", "c.parquet", "clean.csv"]


@pytest.fixture
def fix(tmp_path, monkeypatch, rows, request):
    """Runs `likelier fix` on the cluster. `alone` has what one machine makes of `data`."""
    monkeypatch.chdir(tmp_path)  # the workers have another working folder
    Path("data").mkdir()
    table = pd.DataFrame({"shop": "Resturant Roma", "review": rows})
    table.to_csv("data/a.csv")
    Path("data/b.jsonl").write_text("".join(json.dumps({"review": row}) + "\n" for row in rows))
    table.to_parquet("data/c.parquet")
    Path("data/clean.csv").write_text("review\nNothing is wrong here.\n")
    Path("words").write_text("zorblat\n")

    scheduler = request.getfixturevalue("cluster").scheduler_address

    def run(*arguments, address=scheduler):
        tables = [f"data/{name}" for name in NAMES]
        options = ["--column", "review", "--words", "words"]
        options += ["--scheduler", address] if address else []
        return CliRunner().invoke(main, ["fix", *tables, *options, *arguments])

    assert run("-o", "alone", address=None).exit_code == 0
    assert b"restaurant" in contents("alone")["a.csv"]
    return run


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def test_tables_go_to_a_folder(fix):
    before = contents("data")
    assert fix("-o", "new/folder").exit_code == 0
    assert contents("new/folder") == contents("alone")
    assert contents("data") == before


def test_tables_are_rewritten(fix):
    Path("data/a.csv").chmod(0o640)
    clean = Path("data/clean.csv").stat()
    result = fix("-w", "data/../data/a.csv")
    assert result.exit_code == 0 and result.stderr.count("Fixed") == 3
    assert contents("data") == contents("alone")
    assert Path("data/a.csv").stat().st_mode & 0o777 == 0o640
    assert Path("data/clean.csv").stat().st_ino == clean.st_ino


@pytest.mark.usefixtures("small_blocks")
def test_a_worker_that_dies_with_its_work_done_leaves_no_trace(fix, tmp_path, request):
    marker = tmp_path / "killed"

    class Killer(WorkerPlugin):
        def transition(self, key, start, finish, **kwargs):
            if finish == "memory" and "draft_part" in str(key):
                try:
                    marker.touch(exist_ok=False)
                except FileExistsError:
                    return
                os._exit(1)

    request.getfixturevalue("client").register_plugin(Killer())
    result = fix("-w")
    assert marker.exists() and result.exit_code == 0 and result.stderr.count("Fixed") == 3
    assert contents("data") == contents("alone")


def test_a_bad_table_is_named_and_the_rest_are_fixed(fix):
    Path("data/a.csv").write_text("title\nteh\n")
    result = fix("-w")
    assert result.exit_code == 2 and "data/a.csv: The table has no column 'review'" in result.stderr
    assert contents("data") == contents("alone") | {"a.csv": b"title\nteh\n"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "Several tables need"),
        (["--diff"], "needs -w or -o"),
        (["-o", "out", "-"], "not -"),
        (["-o", "words"], "is a file"),
        (["-o", "out", "copy/a.csv"], "would both become"),
    ],
)
def test_bad_usage_is_explained(fix, arguments, cause):
    shutil.copytree("data", "copy")
    result = fix(*arguments)
    assert result.exit_code == 2 and cause in result.stderr
    assert contents("data") == contents("copy") and not Path("out").exists()
