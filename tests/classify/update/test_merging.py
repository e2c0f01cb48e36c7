"""Counts are the state: however the rows arrive, the model is the same."""

import numpy as np
import polars as pl
import pytest
from classifier_data import mixed, saved

from likelier import LikelierError, NaiveBayes
from likelier.classify.train import sampling
from likelier.tables.read import batches

FIRST = mixed(200, classes=("b", "d"))
LATER = mixed(150, seed=1, classes=("a", "b", "c")).with_columns(
    pl.col("colour").replace("red", "amber"), pl.col("note") + " brand new"
)
ALL = pl.concat([FIRST, LATER])


@pytest.mark.parametrize("plain", [False, True])
def test_updating_and_merging_give_the_bytes_of_training_once(plain, tmp_path):
    first = NaiveBayes(plain=plain).fit(FIRST, "label")
    before = saved(first, tmp_path)
    once = saved(NaiveBayes().fit(ALL, "label", like=first), tmp_path)
    shards = [NaiveBayes().fit(part, "label", like=first) for part in LATER.partition_by("label")]
    assert saved(first.merge(*shards), tmp_path) == once
    assert saved(shards[2].merge(shards[0], first, shards[1]), tmp_path) == once
    assert saved(first, tmp_path) == before
    for part in LATER.iter_slices(40):
        first.partial_fit(part.drop("label"), part["label"].to_list(), retune=False)
    assert saved(first, tmp_path) == once
    assert first.classes_.tolist() == ["a", "b", "c", "d"]


def test_a_new_class_is_predicted():
    model = NaiveBayes().partial_fit(["buy pills now", "cheap pills"], ["spam", "spam"])
    model.partial_fit(["see you at lunch", "lunch today"], ["ham", "ham"])
    assert model.predict(["lunch", "pills"]).tolist() == ["ham", "spam"]


def test_classes_may_be_declared_before_they_have_rows():
    model = NaiveBayes(plain=True).partial_fit([[0.5], [1.5]], [2, 2], classes=[10, 2])
    assert model.classes_.tolist() == [2, 10]
    np.testing.assert_allclose(model.predict_proba([[1.0]]), [[3 / 4, 1 / 4]])


def test_the_size_of_batches_makes_no_difference(monkeypatch, tmp_path):
    monkeypatch.setattr(sampling, "MAX_ROWS", 120)
    whole = saved(NaiveBayes().fit(ALL, "label"), tmp_path)
    assert saved(NaiveBayes(random_state=1).fit(ALL, "label"), tmp_path) != whole
    monkeypatch.setattr(batches, "BATCH_BYTES", 300)
    assert saved(NaiveBayes().fit(ALL, "label"), tmp_path) == whole


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"plain": False}, "only one is plain"),
        ({"alpha": 2}, "'colour' has different smoothing"),
        ({"kinds": {"size": "binned"}}, "'size' is gaussian in one, binned in the other"),
        ({"kinds": {"note": "ignored"}}, "only one uses column 'note'"),
        ({"missing": ["-"]}, "different marks for missing cells"),
    ],
)
def test_models_whose_settings_differ_do_not_merge(options, reason):
    other = NaiveBayes(**{"plain": True} | options).fit(LATER, "label")
    with pytest.raises(LikelierError, match=reason):
        NaiveBayes(plain=True).fit(FIRST, "label").merge(other)


def test_a_refused_update_leaves_the_model_as_it_was(tmp_path):
    model = NaiveBayes(plain=True).fit(FIRST, "label")
    before = saved(model, tmp_path)
    with pytest.raises(LikelierError, match="no column 'twice'"):
        model.partial_fit(LATER.drop("twice"), "label")
    assert saved(model, tmp_path) == before
