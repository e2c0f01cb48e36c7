"""Weights on rows, costs of mistakes, and figures that a rare class cannot hide behind."""

import json

import numpy as np
import polars as pl
import pytest
from classifier_data import classify, interacting, log_loss, mixed, refusal, rows_of, saved
from sklearn import metrics
from sklearn.naive_bayes import GaussianNB

from likelier import LikelierError, NaiveBayes
from likelier.classify.report import ranking_metrics

RANDOM = np.random.default_rng(0)
FRAUD = RANDOM.random(1500) < 0.05
RARE = pl.DataFrame({"x": RANDOM.normal(0.7 * FRAUD), "label": np.where(FRAUD, "fraud", "ok")})


@pytest.fixture
def rare_model(folder):
    RARE.write_csv("t.csv")
    model = NaiveBayes(plain=True).fit(RARE, "label")
    model.save("m")
    return model


def test_evaluate_shows_the_baseline_auc_and_average_precision(rare_model, monkeypatch):
    found = json.loads(classify("evaluate", "m", "t.csv", "--json").stdout)
    chances = rare_model.predict_proba(RARE)[:, 0]
    assert found["baseline"]["accuracy"] == found["accuracy"] == pytest.approx(1 - FRAUD.mean())
    assert found["baseline"]["log_loss"] == pytest.approx(
        metrics.log_loss(FRAUD, [FRAUD.mean()] * 1500)
    )
    assert found["auc"] == pytest.approx(metrics.roc_auc_score(FRAUD, chances))
    assert found["average_precision"] == pytest.approx(
        metrics.average_precision_score(FRAUD, chances)
    )
    assert "Never predicted: fraud" in classify("evaluate", "m", "t.csv").stdout
    monkeypatch.setattr(ranking_metrics, "MAX_SCORES", 2000)
    thinned = json.loads(classify("evaluate", "m", "t.csv", "--json").stdout)
    assert 0 < abs(thinned["auc"] - found["auc"]) < 0.07


def test_costs_move_the_prediction_and_not_the_probabilities(rare_model):
    chances = rare_model.predict_proba(RARE)
    expected = np.where(20 * chances[:, 0] > chances[:, 1], "fraud", "ok")
    assert rare_model.predict(RARE, costs={"fraud": 20}).tolist() == expected.tolist()
    rows = rows_of(classify("predict", "m", "t.csv", "--cost", "fraud=20"))[1:]
    assert [(row[2], float(row[3])) for row in rows] == [*zip(expected, chances[:, 0], strict=True)]
    found = json.loads(classify("evaluate", "m", "t.csv", "--cost", "fraud=20", "--json").stdout)
    assert found["cost"] == pytest.approx(
        ((expected != RARE["label"].to_numpy()) * (1 + 19 * FRAUD)).mean()
    )
    assert found["cost"] < found["baseline"]["cost"]


@pytest.mark.parametrize(
    ("cost", "message"),
    [("fruad=2", "no class 'fruad'"), ("fraud=0", "above 0"), ("20", "CLASS=COST")],
)
def test_a_bad_cost_is_named(cost, message, rare_model):
    assert message in refusal("predict", "m", "t.csv", "--cost", cost)
    assert message in refusal("evaluate", "t.csv", "--label", "label", "--cost", cost)


@pytest.mark.parametrize("plain", [False, True])
def test_a_whole_weight_counts_as_that_many_rows(plain):
    table = mixed(200)
    times, like = RANDOM.integers(4, size=200), NaiveBayes(plain=plain).fit(table, "label")
    repeated = NaiveBayes().fit(table[np.arange(200).repeat(times)], "label", like=like)
    weighted = NaiveBayes().fit(table, "label", sample_weight=times, like=like)
    np.testing.assert_allclose(weighted.predict_proba(table), repeated.predict_proba(table))


def test_fractional_weights_agree_with_scikit_learn():
    X, weights = RANDOM.normal(FRAUD[:, None], 1, (1500, 2)), RANDOM.lognormal(0, 2, 1500)
    ours = NaiveBayes(0, plain=True).fit(X, FRAUD, sample_weight=weights)
    theirs = GaussianNB(var_smoothing=0).fit(X, FRAUD, sample_weight=weights)
    np.testing.assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), rtol=1e-9)


@pytest.mark.filterwarnings("ignore:Column .* has unseen values")
@pytest.mark.parametrize("scale", [1e-4, 1e5])
def test_tuning_does_not_depend_on_the_scale_of_the_weights(scale):
    train, test = interacting(800), interacting(1000, seed=1)
    weights = np.random.default_rng(1).uniform(0.5, 1.5, 800)
    one, other = (NaiveBayes().fit(train, "label", sample_weight=weights * s) for s in (1, scale))
    assert log_loss(other, test) == pytest.approx(log_loss(one, test), abs=0.005)
    assert log_loss(one, test) < 0.5


def test_balancing_weights_move_the_tuned_probabilities():
    model = NaiveBayes().fit(RARE, "label", sample_weight=np.where(FRAUD, 19, 1))
    assert model.predict_proba({"x": [0.35]})[0, 0] == pytest.approx(0.5, abs=0.12)


def test_the_command_line_takes_a_column_of_weights(folder):
    table = mixed(100).with_columns(w=pl.int_range(100) / 8)
    table.write_csv("t.csv")
    classify("train", "t.csv", "--label", "label", "--weight", "W", "-o", "m")
    expected = NaiveBayes().fit(table.drop("w"), "label", sample_weight=table["w"])
    np.testing.assert_array_equal(
        NaiveBayes.load("m").predict_proba(table), expected.predict_proba(table)
    )
    classify("update", "m", "t.csv")
    assert NaiveBayes.load("m").class_count_.sum() == 2 * table["w"].sum()
    table.with_columns(w=-1).write_csv("t.csv")
    assert "t.csv, row 2: the weight in 'w' must be" in refusal("update", "m", "t.csv")


@pytest.mark.parametrize("weights", [[1, 2], [1, np.nan, 1], [0, 0, 0], ["a", "b", "c"]])
def test_bad_weights_are_named_and_change_nothing(weights, tmp_path):
    model = NaiveBayes().fit(["aa", "bb"], [0, 1])
    before = saved(model, tmp_path)
    with pytest.raises(LikelierError, match="weight"):
        model.partial_fit(["aa", "bb", "cc"], [0, 1, 1], sample_weight=weights)
    assert saved(model, tmp_path) == before
