"""Every kind of input, and scikit-learn's conventions."""

import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
from classifier_data import mixed
from polars.testing import assert_frame_equal
from sklearn import config_context
from sklearn.base import clone
from sklearn.exceptions import UnsetMetadataPassedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.estimator_checks import check_estimator

from likelier import LikelierError, NaiveBayes
from likelier.classify.train.frames import as_frame

TABLE = mixed(150).with_columns(pl.col("size").replace(0.5, None)).to_pandas()
TABLE.loc[3, ["colour", "size", "note"]] = None
X, Y = TABLE.drop(columns="label"), TABLE["label"]


@pytest.mark.parametrize(
    "convert",
    [
        pl.from_pandas,
        lambda frame: pl.from_pandas(frame).lazy(),
        lambda frame: frame.convert_dtypes(),
        lambda frame: frame.astype({"colour": "category", "size": object}),
        lambda frame: frame.set_axis(range(500, 350, -1)),
        lambda frame: frame.to_numpy(),
        lambda frame: frame.to_numpy().tolist(),
        lambda frame: frame.to_dict("records"),
        lambda frame: frame.to_dict("list"),
    ],
)
def test_every_kind_of_table_gives_the_same_model(convert):
    model = NaiveBayes(plain=True).fit(X, Y)
    expected = model.predict_proba(X)
    np.testing.assert_array_equal(model.predict_proba(convert(X)), expected)
    other = NaiveBayes(plain=True).fit(convert(X), Y)
    np.testing.assert_array_equal(other.predict_proba(convert(X)), expected)


@pytest.mark.parametrize("convert", [list, iter, np.array, pd.Series, pl.Series])
def test_every_kind_of_text_column(convert):
    model = NaiveBayes().fit(convert(["win cash now", "see you soon"]), convert(["spam", "ham"]))
    assert model.predict(convert(["cash", "see you"])).tolist() == ["spam", "ham"]


@pytest.mark.parametrize("labels", [[10, 9], [True, False], [2.0, -1.0], ["007", "7"]])
def test_labels_keep_their_type_through_saving(labels, tmp_path):
    NaiveBayes().fit(["aa bb", "cc dd"], labels).save(tmp_path / "model")
    model = NaiveBayes.load(tmp_path / "model")
    assert repr(model.classes_.tolist()) == repr(sorted(labels))
    assert repr(model.predict(["aa", "cc"]).tolist()) == repr(labels)


def test_whole_numbers_are_the_same_category_once_pandas_has_made_them_floats():
    model = NaiveBayes(plain=True).fit(pd.DataFrame({"n": [1, 1, 2, 2]}), list("aabb"))
    assert model.predict(pd.DataFrame({"n": [2, None, 1]})).tolist() == ["b", "a", "a"]


def test_a_few_rows_of_pandas_are_read_as_many_are():
    days = pd.to_datetime(["2024-03-04", None])
    kinds = {
        "float32": [0.1, None],
        "Int64": [3, None],
        "category": ["a", None],
        "str": ["b", None],
    }
    few = pd.DataFrame({dtype: pd.Series(cells, dtype=dtype) for dtype, cells in kinds.items()})
    few = few.assign(big=[2**62 + 1, 0], flag=[True, False], day=days)
    for names in (few.columns, ["big", "float32"], ["float32"], ["day"], ["Int64"], ["category"]):
        many = as_frame(pd.concat([few[names]] * 20))
        assert_frame_equal(as_frame(few[names]), many[:2])


def test_rows_without_a_label_are_counted():
    with pytest.warns(UserWarning, match="no label: 2"):
        model = NaiveBayes().fit(["aa", "bb", "cc", "dd"], [1, None, np.nan, 2])
    assert model.class_count_.tolist() == [1, 1]


def test_no_rows_give_no_predictions():
    model = NaiveBayes(plain=True).fit(X, Y)
    assert model.predict_proba(X[:0]).shape == model.predict_proba([]).shape == (0, 3)


@pytest.mark.parametrize(
    ("options", "features", "labels", "message"),
    [
        ({"alpha": -1}, X, Y, "alpha must be"),
        ({"alpha": float("nan")}, X, Y, "alpha must be"),
        ({"kinds": {"size": "huge"}}, X, Y, "not a kind"),
        ({"kinds": {"sise": "text"}}, X, Y, "no column 'sise'"),
        ({"kinds": "ignored"}, X, Y, "nothing to learn"),
        ({}, X, Y[1:], "150 rows but y has 149"),
        ({}, X, X["twice"], "continuous"),
        ({}, "one text", ["a"], "in a list"),
        ({}, [], [], "no rows"),
        ({}, [[1, 2], [3]], [0, 1], "differ in length"),
        ({}, ["\ud800", "b"], [0, 1], "not valid Unicode"),
    ],
)
def test_bad_input_is_named(options, features, labels, message):
    with pytest.raises(LikelierError, match=message):
        NaiveBayes(**options).fit(features, labels)


def test_it_works_in_scikit_learns_tools():
    pipeline = make_pipeline(FunctionTransformer(), NaiveBayes(plain=True))
    assert cross_val_score(pipeline, X, Y, cv=3, error_score="raise").mean() > 0.5
    grid = {"naivebayes__alpha": [1e-9, 1.0]}
    search = GridSearchCV(clone(pipeline), grid, cv=3, scoring="neg_log_loss").fit(X, Y)
    assert search.best_params_ == {"naivebayes__alpha": 1.0}
    copy = pickle.loads(pickle.dumps(search.best_estimator_))
    np.testing.assert_array_equal(copy.predict_proba(X), search.predict_proba(X))


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("plain", [False, True])
def test_scikit_learns_checks(plain):
    results = check_estimator(NaiveBayes(plain=plain), on_fail=None)
    failed = {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"}
    assert len(results) > 40
    assert not failed


def test_it_works_under_metadata_routing():
    weights = np.where(Y == "a", 1.0, 0.0)
    pipeline = make_pipeline(FunctionTransformer(), NaiveBayes(plain=True))
    model = NaiveBayes(plain=True).fit(X, Y)
    expected = cross_val_score(pipeline, X, Y, cv=3).tolist()
    with config_context(enable_metadata_routing=True):
        assert cross_val_score(pipeline, X, Y, cv=3, error_score="raise").tolist() == expected
        assert pipeline.fit(X, Y).score(X, Y) == model.score(X, Y)
        with pytest.raises(UnsetMetadataPassedError):
            pipeline.score(X, Y, sample_weight=weights)
        pipeline[-1].set_score_request(sample_weight=True)
        weighted = clone(pipeline).fit(X, Y).score(X, Y, sample_weight=weights)
    assert weighted == model.score(X, Y, weights) != model.score(X, Y)


def test_it_needs_no_pyarrow_and_imports_no_other_large_library(folder):
    script = """if True:
        import sys
        sys.modules["pyarrow"] = None
        from likelier import NaiveBayes, cli

        NaiveBayes().fit(["aa", "bb"] * 20, [0, 1] * 20).predict(["aa"])
        assert not {"sklearn", "scipy", "pandas", "dask"} & set(sys.modules)
        import pandas as pd, polars as pl

        table = pd.read_csv("tickets.csv").astype({"plan": "category"})
        print(*NaiveBayes().fit(table, "team").predict(pd.read_csv("new-tickets.csv")))
        table = pl.read_csv("tickets.csv")
        table.write_parquet("t.parquet"), table.write_ndjson("t.jsonl"), table.write_excel("t.xlsx")
        for name in ("tickets.csv", "t.parquet", "t.jsonl", "t.xlsx"):
            cli.main(["classify", "update", "model", name], standalone_mode=False)
            cli.main(["classify", "predict", "model", name, "-o", "p.xlsx"], standalone_mode=False)
    """
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed == "billing technical\n"
    assert NaiveBayes.load("model").class_count_.sum() == 5 * 30
