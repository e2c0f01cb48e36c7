"""Settings follow the rows, from a small start."""

import pickle
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from classifier_data import classify, interacting, log_loss, mixed, saved

from likelier import NaiveBayes
from likelier.classify.frames import Frame
from likelier.classify.held_out import HeldOut
from likelier.classify.settings import Options
from likelier.classify.training import Local, train

pytestmark = pytest.mark.filterwarnings("ignore:Column .* has unseen values")
TRAIN, TEST = interacting(2000), interacting(2000, seed=1)


@pytest.fixture(scope="module")
def whole():
    return log_loss(NaiveBayes().fit(TRAIN, "label"), TEST)


def reopened(model):
    """The model without any rows that it keeps in memory."""
    return pickle.loads(pickle.dumps(model))


@pytest.mark.parametrize("seed", range(8))
def test_a_small_table_beats_the_class_shares(seed):
    random = np.random.default_rng(seed)
    y = random.integers(3, size=3080)
    table = pl.DataFrame({"a": random.lognormal(y, 1), "b": random.random(len(y)), "label": y})
    assert log_loss(NaiveBayes().fit(table[:80], "label"), table[80:]) < np.log(3)


@pytest.mark.parametrize("first", [1, 50])
def test_one_large_update_is_as_good_as_training_whole(first, whole, folder):
    TRAIN[:first].write_csv("first.csv")
    TRAIN[first:].write_csv("rest.csv")
    classify("train", "first.csv", "--label", "label", "-o", "m")
    assert "given" in classify("update", "m", "rest.csv").stderr
    model = NaiveBayes.load("m")
    assert model.class_count_.sum() == len(TRAIN)
    assert log_loss(model, TEST) < 1.1 * whole


def test_many_small_batches_in_memory_are_as_good(whole):
    model = NaiveBayes()
    for part in TRAIN.iter_slices(200):
        model.partial_fit(part, "label")
    assert log_loss(model, TEST) < 1.1 * whole


def test_several_updates_of_a_saved_model_are_as_good(whole):
    model = NaiveBayes().fit(TRAIN[:50], "label")
    for part in TRAIN[50:].iter_slices(400):
        model = reopened(model).partial_fit(part, "label")
    assert log_loss(model, TEST) < 1.1 * whole


def test_a_start_with_one_class_is_tuned_when_the_others_come():
    table, test = mixed(900).sort("label"), mixed(1500, seed=1)
    model = reopened(NaiveBayes().fit(table[:200], "label")).partial_fit(table[200:], "label")
    assert log_loss(model, test) < 1.1 * log_loss(NaiveBayes().fit(table, "label"), test)


def test_a_batch_of_one_class_does_not_bend_the_calibration():
    model, test = NaiveBayes().fit(mixed(600), "label"), mixed(1500, seed=1)
    before = log_loss(model, test)
    model = reopened(model).partial_fit(mixed(600, seed=2).filter(label="a"), "label")
    assert log_loss(model, test) < 1.1 * before


def test_kinds_follow_the_rows_unless_they_were_given():
    random = np.random.default_rng(0)
    y = random.integers(2, size=600)
    n = random.poisson(10 + 10 * y)
    table = pl.DataFrame({"n": n, "kept": n, "off": n, "late": y + random.random(600), "label": y})
    first = table[:30].with_columns(pl.col("n", "kept") % 3, late=None)
    model = NaiveBayes(kinds={"kept": "categorical", "off": "ignored"}).fit(first, "label")
    assert [*model.kinds_.values()] == ["categorical", "categorical", "ignored", "ignored"]
    model = reopened(model).partial_fit(table, "label")
    assert [*model.kinds_.values()] == ["binned", "categorical", "ignored", "binned"]
    assert model._trained().counts.tallies["n", "value"].counts.sum() == 630


def test_new_bins_lose_no_counts():
    model = reopened(NaiveBayes().fit(TRAIN[:100], "label")).partial_fit(TRAIN[100:], "label")
    tally = model._trained().counts.tallies["x", "value"]
    assert tally.size > 110
    assert tally.totals(2).ravel().tolist() == model.class_count_.tolist()


def test_shards_still_merge_after_a_small_update_or_one_that_keeps_settings(folder):
    TRAIN[:500].write_csv("first.csv")
    TRAIN[500:550].write_csv("few.csv")
    classify("train", "first.csv", "--label", "label", "-o", "m")
    shard = Path("m").read_bytes()
    classify("update", "m", "few.csv")
    classify("update", "m", "first.csv", "--keep-settings")
    Path("shard").write_bytes(shard)
    assert "1,550 rows" in classify("merge", "m", "shard", "-o", "all").stderr


def test_neither_a_file_nor_a_pickle_holds_rows(tmp_path):
    table = mixed(300).with_columns(id=pl.format("secret{}", pl.int_range(300)))
    model = NaiveBayes().partial_fit(table[:100], "label").partial_fit(table[100:], "label")
    for held in (saved(model, tmp_path), pickle.dumps(model)):
        assert b"secret" not in held
        assert not any(note.encode() in held for note in table["note"])


def test_an_array_may_be_filled_again_between_batches(tmp_path):
    X, y = TRAIN["x", "y"].to_numpy()[:300], TRAIN["label"].to_numpy()[:300]
    model, buffer = NaiveBayes(), np.empty((100, 2), order="F")
    for start in (0, 100, 200):
        buffer[:] = X[start : start + 100]
        model.partial_fit(buffer, y[start : start + 100])
    assert saved(model, tmp_path) == saved(NaiveBayes().fit(X, y), tmp_path)


def drifting(rows, seed):
    """Runs of 100 rows from one site each. The site and a reading both tell of the class."""
    random = np.random.default_rng(seed)
    site = np.arange(rows) // 100 % 4
    y = random.random(rows) < np.array([0.5, 0.1, 0.3, 0.9])[site]
    reading = random.normal(y, 1)
    return pl.DataFrame({"site": [f"s{s}" for s in site], "reading": reading, "label": y * 1})


def test_a_run_of_like_rows_does_not_take_the_weight_from_what_explains_its_classes():
    model, test = NaiveBayes().fit(drifting(800, 0), "label"), drifting(4000, 1)
    run = drifting(2400, 2).filter(site="s3")
    whole = log_loss(NaiveBayes().fit(pl.concat([drifting(800, 0), run]), "label"), test)
    assert log_loss(reopened(model).partial_fit(run, "label"), test) < 1.02 * whole


@pytest.mark.parametrize("weight", [None, "weight"])
def test_only_rows_unlike_the_others_are_dispersed(weight):
    table = drifting(1600, 0).with_columns(weight=1000.0 * (1 + pl.int_range(1600) % 3))
    options = Options("label", weight=weight)
    model = train(Local([Frame(table)]), options)

    def dispersion(rows):
        sample = Local([Frame(rows)]).sample(options)
        return HeldOut(model.settings, model.counts, sample).dispersion

    assert dispersion(table) == 1
    assert dispersion(table.sample(300, seed=0)) < 2
    assert dispersion(table.filter(site="s1")) > 50
