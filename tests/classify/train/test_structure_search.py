"""Columns that depend on each other."""

import json
from graphlib import TopologicalSorter

import numpy as np
import polars as pl
import pytest
from classifier_data import classify, interacting, log_loss, mixed, saved
from matplotlib.image import imread

from likelier import NaiveBayes
from likelier.classify.columns.categorical import Categorical
from likelier.classify.columns.families import Family
from likelier.classify.columns.numeric import Binned
from likelier.classify.train import sampling

TRAIN, TEST = interacting(1500), interacting(2000, seed=1)


@pytest.fixture(scope="module")
def model():
    return NaiveBayes().fit(TRAIN, "label")


def test_it_learns_what_no_column_shows_alone(model):
    assert (
        log_loss(model, TEST)
        < 0.45
        < 0.6
        < log_loss(NaiveBayes(plain=True).fit(TRAIN, "label"), TEST)
    )
    assert max(map(len, model.parents_.values())) <= 2
    TopologicalSorter(model.parents_).prepare()  # raises on a cycle


def test_it_learns_the_parity_of_three_columns():
    X = np.random.default_rng(0).integers(2, size=(600, 5))
    y = X[:, :3].sum(axis=1) % 2
    assert NaiveBayes().fit(X, y).score(X, y) == 1


def test_independent_columns_and_the_plain_model_get_no_parents():
    assert not NaiveBayes().fit(mixed(1000).drop("twice", "note"), "label").parents_
    assert not NaiveBayes(plain=True).fit(TRAIN, "label").parents_


def test_a_held_out_row_is_scored_as_if_it_had_never_been_counted():
    random = np.random.default_rng(0)
    family = Family([Binned("x", steps=(1.0, 2.0)), Categorical("c", levels=("p", "q"))])
    keys, classes = random.integers(family.size, size=2000), random.integers(3, size=2000)
    table = np.zeros((3, family.size))
    np.add.at(table, (classes, keys), 1)
    own = np.eye(3)[:, classes]
    held = family.evidence(family.smoothed(table, 0.2), keys, 1.0, self_counts=own)
    for row in range(20):
        rest = table.copy()
        rest[classes[row], keys[row]] -= 1
        fresh = family.evidence(family.smoothed(rest, 0.2), keys[[row]], 1.0)
        np.testing.assert_allclose(held[:, [row]], fresh, atol=5e-4)


def test_explanations_add_up_and_name_the_family(model):
    rows = TEST.head(4).with_columns(pl.Series("plan", ["basic", None, "pro", "pro"]))
    for why, logs in zip(model.explain(rows), model.predict_log_proba(rows), strict=True):
        assert why.score == pytest.approx(np.ptp(logs))
        assert why.score == pytest.approx(why.prior + sum(item.weight for item in why.evidence))
    named = {frozenset(e.column.replace(" | ", ", ").split(", ")): e for e in why.evidence}
    family = next(item for names, item in named.items() if names >= {"plan", "calls"})
    assert "pro" in family.value


def test_shards_of_a_network_merge_exactly_and_survive_saving(model, tmp_path):
    first, *others = (
        NaiveBayes().fit(p, "label", like=model) for p in TRAIN.partition_by("label", "plan")
    )
    assert saved(first.merge(*others), tmp_path) == saved(model, tmp_path)
    loaded = NaiveBayes.load(tmp_path / "compared.likelier")
    np.testing.assert_array_equal(loaded.predict_proba(TEST), model.predict_proba(TEST))
    np.testing.assert_allclose(loaded.predict_proba(TEST[7]), model.predict_proba(TEST)[[7]])


def test_families_count_the_rows_outside_the_sample(monkeypatch, tmp_path):
    monkeypatch.setattr(sampling, "MAX_ROWS", 600)
    model = NaiveBayes().fit(TRAIN, "label")
    assert model.parents_
    assert saved(NaiveBayes().fit(TRAIN, "label", like=model), tmp_path) == saved(model, tmp_path)


def test_columns_are_ranked_by_their_evidence(model, folder):
    ranking = model.rank(TEST)
    assert list(ranking)[-1] == "noise"
    assert ranking["noise"] < ranking["plan"] / 3
    model.save("m")
    TEST.write_csv("t.csv")
    assert json.loads(classify("rank", "m", "t.csv", "--json").stdout) == pytest.approx(ranking)
    assert classify("rank", "m", "t.csv").stdout.splitlines()[-1].startswith("noise")


def test_the_network_is_drawn(model, folder):
    model.save("m")
    assert not classify("explain", "m", "--plot", "network.png").stdout
    red, _, blue, _ = np.moveaxis(imread("network.png"), -1, 0)
    assert (blue - red > 0.4).sum() > 100  # the arrows
