import json
import os
import shutil
from pathlib import Path

import dask.bag
import dask.dataframe
import pandas as pd
import pytest
from click.testing import CliRunner
from cluster_fixtures import client, cluster, kill_a_worker_at  # noqa: F401
from distributed import WorkerPlugin

from likelier import Corrector
from likelier.cli import main

pytestmark = pytest.mark.usefixtures("client")
CALLS = pytest.mark.parametrize("call", ["fix_many", "correct_many"])


@pytest.fixture
def rows(texts):
    return [None, *texts[:300], None]


def series_of(column, partitions=7):
    with dask.config.set({"dataframe.convert-string": False}):
        return dask.dataframe.from_pandas(column, npartitions=partitions)


@CALLS
def test_a_bag_gives_a_bag(en, rows, call):
    lazy = getattr(en, call)(dask.bag.from_sequence(rows, npartitions=7).map(lambda row: row))
    assert isinstance(lazy, dask.bag.Bag)
    assert lazy.compute() == getattr(en, call)(rows) != rows


@CALLS
@pytest.mark.parametrize("dtype", [object, "str", "string[pyarrow]", "category"])
def test_a_series_keeps_its_index_name_and_type(en, rows, call, dtype):
    column = pd.Series(rows, range(10, 10 + len(rows)), dtype, "review")
    lazy = getattr(en, call)(series_of(column))
    expected = pd.Series(
        getattr(en, call)(column), column.index, object if dtype == "category" else dtype, "review"
    )
    assert lazy.dtype == expected.dtype
    pd.testing.assert_series_equal(lazy.compute(), expected)


def test_a_fixed_column_goes_back_into_its_table(en, rows):
    table = dask.dataframe.from_pandas(pd.DataFrame({"text": rows, "n": range(len(rows))}), 7)
    table = table[table.n < 9]  # which leaves most partitions empty
    fixed = table.assign(text=en.fix_many(table.text)).compute()
    assert fixed.text.tolist()[1:] == en.fix_many(rows[1:9])
    with pytest.raises(TypeError, match="one column"):
        en.fix_many(table)


def test_nothing_is_computed_until_asked(en):
    lazy = en.fix_many(dask.bag.from_sequence(["teh", 5]))
    with pytest.raises(TypeError, match="int, not a string"):
        lazy.compute()


@pytest.mark.parametrize("kind", ["bag", "series"])
def test_a_custom_model_reaches_each_worker_once(custom, rows, kind, request, tmp_path):
    log = tmp_path / "built"

    def count_correctors():
        original = Corrector.__init__

        def counted(*arguments):
            with log.open("a") as file:
                file.write(".")
            original(*arguments)

        Corrector.__init__ = counted

    request.getfixturevalue("client").run(count_correctors)
    rows = rows[1:-1]
    bag = dask.bag.from_sequence(rows, npartitions=20)
    values = bag if kind == "bag" else series_of(pd.Series(rows), 20)
    fixed = list(custom.fix_many(values).compute())
    assert fixed == custom.fix_many(rows) and "zorblat" in fixed
    assert log.read_text() in (".", "..")


@pytest.mark.parametrize("task", ["loads", "fix_bag_partition"])
def test_a_bag_survives_a_killed_worker(custom, rows, task, tmp_path, request):
    kill_a_worker_at(request.getfixturevalue("client"), task, tmp_path / "killed")
    lazy = custom.fix_many(dask.bag.from_sequence(rows, npartitions=7))
    assert lazy.compute() == custom.fix_many(rows)
    assert (tmp_path / "killed").exists()


def test_a_series_survives_a_killed_worker(en, rows, tmp_path, request):
    kill_a_worker_at(request.getfixturevalue("client"), "fix_series", tmp_path / "killed")
    lazy = en.fix_many(series_of(pd.Series(rows, dtype=object)))
    assert lazy.compute().tolist() == en.fix_many(rows)
    assert (tmp_path / "killed").exists()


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


def test_a_worker_that_dies_with_its_work_done_leaves_no_trace(fix, tmp_path, request):
    marker = tmp_path / "killed"

    class Killer(WorkerPlugin):
        def transition(self, key, start, finish, **kwargs):
            if finish == "memory" and "draft_table" in str(key):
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
    assert result.exit_code == 2 and "data/a.csv: There is no column 'review'" in result.stderr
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
