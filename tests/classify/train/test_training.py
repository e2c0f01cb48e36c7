"""What goes wrong with hand-built pipelines must not go wrong here."""

import numpy as np
import polars as pl
import pytest
from classifier_data import calibration_error, mixed

from likelier import LikelierError, NaiveBayes
from likelier.classify.train import sampling

TRAIN, TEST = mixed(600), mixed(3000, seed=1)
both_models = pytest.mark.parametrize("plain", [False, True])


def test_kinds_are_inferred_and_can_be_overridden():
    random = np.random.default_rng(0)
    table = TRAIN.with_columns(
        code=random.integers(3, size=600),
        zip=pl.Series([f"0{n}" for n in random.integers(1000, 1040, 600)]),
        price=pl.Series([f"${n:,}.50" for n in random.integers(5000, size=600)]),
        uuid=pl.Series([random.bytes(8).hex() for _ in range(600)]),
        day=pl.Series([f"2024-03-{n % 28 + 1:02} 10:{n % 60:02}:00" for n in range(600)]),
        blank=None,
    )
    assert NaiveBayes(plain=True, kinds={"TWICE": "binned"}).fit(table, "label").kinds_ == {
        "colour": "categorical",
        "size": "gaussian",
        "note": "multinomial",
        "twice": "binned",
        "code": "categorical",
        "zip": "categorical",
        "price": "gaussian",
        "uuid": "ignored",
        "day": "ignored",
        "blank": "ignored",
    }


@both_models
@pytest.mark.filterwarnings("ignore:Column .* has unseen values")
def test_an_unseen_category_and_a_missing_cell_are_no_evidence(plain):
    model = NaiveBayes(plain=plain).fit(TRAIN, "label")
    rows = [["mauve", None, "unseen", np.nan], ["?", "NA", "", "-"], [None, np.inf, None, None]]
    for why in model.explain(rows):
        assert why.score == pytest.approx(why.prior)


def test_a_missing_cell_is_evidence_when_training_shows_that_it_is():
    table = TRAIN.select("label", x=pl.when(pl.col("label") != "a").then(pl.col("size")))
    assert NaiveBayes().fit(table, "label").predict_proba({"x": [None]})[0, 0] > 0.95


@both_models
@pytest.mark.filterwarnings("ignore:Column .* has unseen values")
@pytest.mark.parametrize("kind", ["gaussian", "binned", "categorical"])
def test_a_constant_column_changes_nothing(plain, kind):
    without = NaiveBayes(plain=plain).fit(TRAIN, "label").predict_proba(TEST)
    model = NaiveBayes(plain=plain, kinds={"k": kind}).fit(TRAIN.with_columns(k=0.1), "label")
    np.testing.assert_allclose(model.predict_proba(TEST.with_columns(k=7.0)), without)


def test_a_timestamp_does_not_swamp_the_other_gaussians():
    random = np.random.default_rng(0)
    y = np.arange(2000) % 2
    X = np.column_stack([random.normal(y * 0.004, 0.001), random.uniform(1.6e12, 1.7e12, 2000)])
    assert NaiveBayes(plain=True, kinds="gaussian").fit(X, y).score(X, y) > 0.96


@both_models
@pytest.mark.parametrize("first", [0, 10**6, 1_700_000_000.5])
def test_a_row_number_in_a_file_sorted_by_class_does_no_harm(plain, first):
    ordered = TRAIN.sort("label")
    without = NaiveBayes(plain=plain).fit(ordered, "label").predict_proba(TEST)
    model = NaiveBayes(plain=plain).fit(ordered.with_columns(n=first + 7 * np.arange(600)), "label")
    np.testing.assert_array_equal(model.predict_proba(TEST.with_columns(n=10**7)), without)


def test_a_lone_column_is_used_even_if_it_looks_like_an_identifier():
    X = np.arange(100).reshape(-1, 1)
    assert NaiveBayes().fit(X, X[:, 0] > 49).predict([[3], [95]]).tolist() == [False, True]


@both_models
def test_chinese_needs_no_set_up(plain):
    texts = ["很好吃，送得快", "味道好，量大", "太难吃了", "送得太慢，难吃"]
    model = NaiveBayes(plain=plain).fit(texts, ["好评", "好评", "差评", "差评"])
    assert model.predict(["味道很好", "又慢又难吃"]).tolist() == ["好评", "差评"]


def test_word_order_counts_when_it_helps():
    texts = ["good not bad", "bad not good"] * 30
    assert NaiveBayes().fit(texts, [1, 0] * 30).predict(["not bad", "not good"]).tolist() == [1, 0]


def test_the_default_is_calibrated_where_the_plain_model_is_overconfident():
    assert calibration_error(NaiveBayes(plain=True).fit(TRAIN, "label"), TEST) > 0.1
    assert calibration_error(NaiveBayes().fit(TRAIN, "label"), TEST) < 0.04


def test_it_stays_calibrated_after_ten_times_the_data():
    model = NaiveBayes().fit(TRAIN, "label")
    before = model.score(TEST, TEST["label"])
    model.partial_fit(mixed(5400, seed=2), "label")
    assert model.score(TEST, TEST["label"]) > before
    assert calibration_error(model, TEST) < 0.06


def test_a_few_rows_with_no_errors_do_not_make_it_certain():
    model = NaiveBayes().fit(["buy cheap pills now", "see you at lunch"] * 15, [1, 0] * 15)
    assert 0.9 < model.predict_proba(["buy cheap pills now"])[0, 1] < 0.999


def test_a_category_is_the_same_in_any_case_unless_it_is_a_short_code():
    model = NaiveBayes(plain=True).fit({"c": ["Red", "Blue", "m", "M"]}, [0, 1, 0, 1])
    assert model.predict({"c": ["BLUE", "ｂｌｕｅ", "M", "m"]}).tolist() == [1, 1, 1, 0]
    assert model.explain({"c": "BLUE"})[0].evidence[0].value == "BLUE"


@pytest.mark.parametrize("cells", [[-999.0], ["-999"], ["-999.0", "1,5"]])
def test_a_number_can_mark_a_missing_cell(cells):
    model = NaiveBayes(plain=True, missing=["-999"]).fit(TRAIN["size", "label"], "label")
    assert model.explain({"size": cells})[0].evidence == [("size", "(missing)", 0)]


def test_labels_that_nothing_predicts_give_the_prior():
    noise = TRAIN.with_columns(pl.col("label").shuffle(seed=1))
    assert NaiveBayes().fit(noise, "label").predict_proba(TEST).max() < 0.5


def test_the_sample_covers_a_sorted_file_and_the_counts_cover_every_row(monkeypatch):
    monkeypatch.setattr(sampling, "MAX_ROWS", 500)
    model = NaiveBayes().fit(mixed(3000, seed=3).sort("label"), "label")
    assert model._trained().settings.tuned_on == 500
    assert model.class_count_.sum() == 3000
    assert calibration_error(model, TEST) < 0.05


@both_models
@pytest.mark.parametrize("kind", ["gaussian", "binned"])
def test_extreme_numbers_give_probabilities(plain, kind):
    X = np.array([[1.7e308], [-1.7e308], [5e-324], [0.0]] * 10)
    model = NaiveBayes(plain=plain, kinds=kind).fit(X, [0, 0, 1, 1] * 10)
    np.testing.assert_allclose(model.predict_proba(X).sum(axis=1), 1)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"plain": True},
        {"plain": True, "kinds": {"note": "bernoulli", "size": "binned"}},
        {"kinds": {"note": "complement", "size": "gaussian"}},
    ],
)
def test_explanations_add_up_to_the_predicted_log_odds(options):
    model, rows = NaiveBayes(**options).fit(TRAIN, "label"), TEST.head(5)
    logs = model.predict_log_proba(rows)
    for why, row in zip(model.explain(rows, against="c"), logs, strict=True):
        by_class = dict(zip(model.classes_, row, strict=True))
        assert why.rival == "c" or why.prediction == "c"
        assert why.score == pytest.approx(max(row) - by_class[why.rival])
        assert why.score == pytest.approx(why.prior + sum(item.weight for item in why.evidence))
    assert set(rows["note"][-1].split()) <= {item.value for item in why.evidence}


def test_a_word_in_a_numeric_column_is_refused_by_row():
    model = NaiveBayes(plain=True).fit(TRAIN, "label")
    with pytest.raises(LikelierError, match="row 1: 'big' in column 'size' is not a number"):
        model.predict([["red", 1, "w1", 2], ["red", "big", "w1", 2]])
