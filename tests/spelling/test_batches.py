import multiprocessing
import pickle
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from types import SimpleNamespace

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from likelier import Corrector
from likelier.errors import LikelierError
from likelier.spelling import batches

CALLS = pytest.mark.parametrize(
    ("many", "one"), [("fix_many", "fix"), ("correct_many", "correct")], ids=["fix", "correct"]
)
COLUMNS = {
    "tuple": tuple,
    "generator": lambda rows: (row for row in rows),
    "pandas": pd.Series,
    "pandas object": lambda rows: pd.Series(rows, dtype=object, index=[7, 7, 1]),
    "pandas string": lambda rows: pd.Series(rows, dtype="string"),
    "pandas Arrow": lambda rows: pd.Series(rows, dtype=pd.ArrowDtype(pa.string())),
    "pandas category": lambda rows: pd.Series(rows, dtype="category"),
    "pandas index": pd.Index,
    "pandas array": pd.array,
    "Polars": pl.Series,
    "Polars category": lambda rows: pl.Series(rows, dtype=pl.Categorical),
    "NumPy object": np.array,
    "NumPy string": lambda rows: np.array(rows, np.dtypes.StringDType(na_object=None)),
    "NumPy masked": lambda rows: np.ma.masked_equal([row or "" for row in rows], ""),
    "Arrow": pa.array,
    "Arrow chunks": lambda rows: pa.chunked_array([rows[:2], rows[2:]]),
    "Arrow dictionary": lambda rows: pa.array(rows).dictionary_encode(),
}


@CALLS
@pytest.mark.parametrize("kind", COLUMNS)
def test_any_column(en, many, one, kind):
    first, missing, last = getattr(en, many)(COLUMNS[kind](["becuase", None, "door"]))
    assert (first, last) == ("because", "door") and pd.isna(missing)


@CALLS
def test_missing_values_stay_the_very_same(en, many, one):
    missing = [None, float("nan"), np.float32("nan"), pd.NA, pd.NaT, np.datetime64("NaT", "s")]
    missing += [np.ma.masked, Decimal("NaN")]
    rows = [*missing, np.str_("becuase")]
    *kept, fixed = getattr(en, many)(rows)
    assert list(map(id, kept)) == list(map(id, missing))
    assert fixed == "because" and rows[-1] == "becuase"
    assert getattr(en, many)([None] * 100_000) == [None] * 100_000
    assert getattr(en, many)([]) == []


@pytest.mark.parametrize(
    "value", [0, 1.5, True, False, np.False_, b"teh", ["teh"], np.ones(2), pl.Series([1])], ids=repr
)
def test_a_value_that_is_not_text_is_named(en, value):
    with pytest.raises(TypeError, match=f"Item 1000 is {type(value).__name__}, not a string"):
        en.fix_many(["teh"] * 1000 + [value])


@pytest.mark.parametrize("table", [pd.DataFrame, pl.DataFrame, pa.table])
def test_a_table_is_not_a_column(en, table):
    with pytest.raises(TypeError, match="one column"):
        en.fix_many(table({"reveiw": ["teh"]}))


def test_bad_arguments(en):
    with pytest.raises(TypeError, match="Put it in a list"):
        en.fix_many("teh")
    with pytest.raises(LikelierError, match="at least 1"):
        en.correct_many(["teh"], threads=0)


@CALLS
def test_threads_change_nothing(en, texts, many, one):
    long = " ".join(texts)
    rows = [*texts, long[:70_000], None, long.ljust(batches.LONGEST_IN_BATCH + 1), *texts[:99]]
    expected = [row and getattr(en, one)(row) for row in rows]
    for threads in (1, 2):
        assert getattr(en, many)(rows, threads=threads) == expected


def test_batches_run_at_the_same_time():
    both = threading.Barrier(2, timeout=30)

    def meet(strings):
        both.wait()
        return list(strings)

    rows = ["a" * 2 * batches.BATCH] * 2
    assert batches.map_strings(meet, rows, 2, str) == rows


def test_batches_stay_small_when_rows_grow():
    sizes = []

    def measure(strings):
        sizes.append(sum(map(len, strings)))
        return list(strings)

    rows = ["a"] * 100_000 + ["a" * 10_000] * 1000 + ["a" * 10**7]
    assert batches.map_strings(measure, rows, 1, str.upper) == [*rows[:-1], "A" * 10**7]
    assert max(sizes) <= 2 * batches.BATCH and len(sizes) < 400


@pytest.mark.parametrize("rows", [["Teh door. " * 100] * 50_000, ["Teh door. " * 5_000_000] * 2])
def test_ctrl_c_stops_the_work(en, rows, monkeypatch):
    started, decoder = [], en._engine.decoder

    def interrupted(masked):
        started.append(sum(map(len, masked)))
        if len(started) == 3:
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        return decoder.decode(masked)

    monkeypatch.setattr(en._engine, "decoder", SimpleNamespace(decode=interrupted))
    threads = set(threading.enumerate())
    with pytest.raises(KeyboardInterrupt):
        en.fix_many(rows, threads=2)
    assert sum(started) < 20 * batches.BATCH
    assert set(threading.enumerate()) <= threads


def test_threads_share_a_corrector(en, texts):
    mine = en.with_words(["zorblat"])

    def use(text):
        word = text.partition(" ")[0]
        return mine.fix(text), mine.check(text), mine.suggest(word), mine.correct_many([word])

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(use, texts[:800])) == list(map(use, texts[:800]))


def test_the_bundled_model_pickles_small(en):
    assert len(pickle.dumps(en)) < 10_000
    assert len(pickle.dumps(en.with_words(["zorblat"]).fix_many)) < 10_000


def test_correctors_travel_to_new_processes(en, custom, texts):
    rows = [*texts[:8], "lates"]
    correctors = [
        en,
        en.with_words(["speling", "lates"]),
        Corrector.load("en", channel="flat"),
        custom,
        custom.with_words(["resturant", "speeling"]),
    ]
    expected = [corrector.fix_many(rows) for corrector in correctors]
    assert len(set(map(tuple, expected))) == len(correctors)
    with multiprocessing.get_context("spawn").Pool(2) as pool:
        assert [pool.map(corrector.fix, rows) for corrector in correctors] == expected
        assert pool.map(custom.correct_many, [rows, [None]]) == [custom.correct_many(rows), [None]]


@pytest.mark.parametrize("lines", [1, 5000, 60_000])
def test_lattices_that_are_decoded_together_are_those_of_each_mask(en, lines):
    masks = ["A glass of watre.", "", "All is well here.\n" * lines + "Teh end.", "The colour."]

    def plain(lattice):
        return [(place.start, place.readings) for place in lattice.places], lattice.census

    expected = [plain(en.lattice(mask, masked=True)) for mask in masks]
    assert list(map(plain, en._lattices(masks))) == expected
    assert expected[2][0][0][0] == len(masks[2]) - len("Teh end.")
