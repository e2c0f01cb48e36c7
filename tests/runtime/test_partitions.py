import dask.bag
import dask.dataframe
import pandas as pd
import pytest
from cluster_fixtures import client, cluster, kill_a_worker_at  # noqa: F401

from likelier import Corrector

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


@pytest.mark.parametrize("task", ["loads", "map_partition"])
def test_a_bag_survives_a_killed_worker(custom, rows, task, tmp_path, request):
    kill_a_worker_at(request.getfixturevalue("client"), task, tmp_path / "killed")
    lazy = custom.fix_many(dask.bag.from_sequence(rows, npartitions=7))
    assert lazy.compute() == custom.fix_many(rows)
    assert (tmp_path / "killed").exists()


def test_a_series_survives_a_killed_worker(en, rows, tmp_path, request):
    kill_a_worker_at(request.getfixturevalue("client"), "map_partition", tmp_path / "killed")
    lazy = en.fix_many(series_of(pd.Series(rows, dtype=object)))
    assert lazy.compute().tolist() == en.fix_many(rows)
    assert (tmp_path / "killed").exists()
