"""Settings follow the rows, from a small start."""

import pickle
from graphlib import TopologicalSorter
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from classifier_data import classify, interacting, log_loss, mixed, saved

from likelier import LikelierError, NaiveBayes
from likelier.io import storage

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


def test_batches_in_memory_are_as_good(whole):
    model = NaiveBayes()
    for part in TRAIN.iter_slices(400):
        model.partial_fit(part, "label")
    assert log_loss(model, TEST) < 1.1 * whole


def grown(table, rows, folder, weight=None, kinds=None):
    """Trained on 50 rows, then saved and opened before each update."""
    model = NaiveBayes(kinds=kinds)
    for part in (table[:50], *table[50:].iter_slices(rows)):
        weights = weight and np.full(len(part), weight)
        model.partial_fit(part, "label", sample_weight=weights).save(folder / "grown")
        model = NaiveBayes.load(folder / "grown")
    return model


def test_many_small_updates_of_a_saved_model_are_as_good(whole, tmp_path):
    """No batch has the 100 rows that a search for parents needs."""
    model = grown(TRAIN, 98, tmp_path)
    assert log_loss(model, TEST) < 1.1 * whole
    assert "y" in model.parents_.get("x", ()) or "x" in model.parents_["y"]
    assert all(len(parents) <= 2 for parents in model.parents_.values())
    TopologicalSorter(model.parents_).prepare()  # raises on a cycle


def test_small_updates_from_a_file_sorted_by_class_find_parents(tmp_path):
    table = TRAIN["x", "y", "label"][:1200]
    model = grown(table.sort("label", maintain_order=True), 150, tmp_path)
    assert log_loss(model, TEST) < 1.1 * log_loss(NaiveBayes().fit(table, "label"), TEST)


def test_a_wide_sorted_file_counts_the_columns_that_depend_on_each_other_in_every_class(tmp_path):
    random = np.random.default_rng(0)
    y, cells = np.repeat([0, 1, 2], [200, 150, 150]), random.integers(3, size=(24, 500))
    cells[23] = (cells[22] + y) % 3  # neither tells anything alone
    table = pl.DataFrame({f"c{at:02}": each for at, each in enumerate(cells)} | {"label": y})
    with pytest.warns(UserWarning, match="sorted by class"):
        model = grown(table, 150, tmp_path)
    assert log_loss(model, table) < 0.2


def test_small_updates_of_text_sorted_by_class_are_tuned(tmp_path):
    table, test = (mixed(600, seed, tuple("abcdef"))["note", "label"] for seed in (0, 1))
    model = grown(table.sort("label", maintain_order=True), 140, tmp_path)
    assert model._trained().settings.tuned_on
    assert log_loss(model, test) < 1.1 * log_loss(NaiveBayes().fit(table, "label"), test)


def rambling(rows, seed):
    """Texts of two classes, from so many words that a class's counts are never enough."""
    random = np.random.default_rng(seed)
    y = (random.random(rows) < 0.7) * 1
    usage = np.random.default_rng(99).lognormal(0, 0.7, (2, 3000)) / np.arange(20, 3020)
    usage /= usage.sum(axis=1, keepdims=True)
    words = (random.choice(3000, random.integers(8, 16), p=usage[c]) for c in y)
    return pl.DataFrame({"note": [" ".join(f"w{w}" for w in text) for text in words], "label": y})


@pytest.mark.parametrize("kind", ["multinomial", "bernoulli"])
def test_text_stays_calibrated_while_only_one_of_two_classes_comes(kind, tmp_path):
    table, test = rambling(1200, 0).sort("label"), rambling(1500, 1)
    model = grown(table, 170, tmp_path, kinds=kind)
    whole = NaiveBayes(kinds=kind).fit(table, "label")
    # Weights that stayed as the second class's first rows left them would lose twice as much.
    assert log_loss(model, test) < 1.25 * log_loss(whole, test)


def test_a_gaussian_column_has_synthetic_rows_too(tmp_path):
    table, test = (mixed(600, seed)["size", "twice", "label"] for seed in (0, 1))
    model = grown(table.sort("label"), 140, tmp_path, kinds="gaussian")
    whole = NaiveBayes(kinds="gaussian").fit(table, "label")
    assert model._trained().settings.tuned_on > len(table)
    assert log_loss(model, test) < 1.1 * log_loss(whole, test)


def test_families_count_a_column_that_has_had_only_one_value(tmp_path):
    table = TRAIN["plan", "calls", "label"][:500].sort("plan")
    stats = grown(table, 150, tmp_path)._trained().stats
    assert stats.counts.tallies["calls", "family", "plan"].counts.sum() == len(table) - 50


def test_a_bins_spread_follows_all_the_counts_and_not_only_the_last_batch():
    random = np.random.default_rng(0)
    x = random.random(3000)
    y = random.random(len(x)) < 0.5 + 0.2 * np.sin(60 * x)  # narrow stripes
    table = pl.DataFrame({"x": x, "label": y * 1})
    model = NaiveBayes().fit(table[:50], "label")
    model = reopened(model.partial_fit(table[50:-20], "label", retune=False))
    [column] = reopened(model.partial_fit(table[-20:], "label"))._trained().settings.used
    assert column.factors[0].spread <= 0.025


def test_the_scale_of_weights_makes_no_difference_to_updates(tmp_path):
    table = TRAIN["plan", "calls", "label"][:350]
    light, heavy = (log_loss(grown(table, 100, tmp_path, w), TEST) for w in (2.0**-20, 2.0**20))
    assert light == pytest.approx(heavy, rel=1e-3)
    assert light < 0.9 * np.log(2)


@pytest.fixture(scope="module")
def updated_file(tmp_path_factory):
    """A file that holds the evidence of its updates."""
    folder = tmp_path_factory.mktemp("updated")
    grown(TRAIN["x", "y", "plan", "label"][:350], 100, folder)
    return folder / "grown"


def test_a_file_keeps_all_the_evidence_that_a_model_had_in_memory(tmp_path):
    model = NaiveBayes().fit(TRAIN[:200], "label")
    model = reopened(reopened(model).partial_fit(TRAIN[200:300], "label"))
    model.save(tmp_path / "m")
    first, second = (
        saved(each.partial_fit(TRAIN[300:400], "label"), tmp_path)
        for each in (model, NaiveBayes.load(tmp_path / "m"))
    )
    assert first == second


def test_rows_too_few_to_change_settings_still_add_evidence(updated_file, folder):
    TRAIN[350:360].write_csv("few.csv")
    classify("update", updated_file, "few.csv", "-o", "m")
    before, after = NaiveBayes.load(updated_file), NaiveBayes.load("m")
    assert after._trained().stats.counts.rows == before._trained().stats.counts.rows + 10
    assert after._trained().settings == before._trained().settings
    in_python = reopened(before.partial_fit(TRAIN[350:360], "label"))
    np.testing.assert_allclose(
        in_python._trained().stats.linear_term, after._trained().stats.linear_term
    )


@pytest.mark.filterwarnings("ignore:Rows left out")
def test_rows_without_a_label_do_not_age_the_evidence(updated_file):
    few = TRAIN[350:360]
    more = pl.concat([few, TRAIN[:400].with_columns(label=pl.lit(None, pl.String))])
    first, second = (
        reopened(NaiveBayes.load(updated_file).partial_fit(rows, "label")) for rows in (few, more)
    )
    assert first._trained().stats.rows == second._trained().stats.rows


def test_shards_of_a_grown_model_merge_exactly(updated_file, tmp_path):
    model = NaiveBayes.load(updated_file)
    a, b = (NaiveBayes().fit(TRAIN[at : at + 200], "label", like=model) for at in (400, 600))
    merged = saved(model.merge(a, b), tmp_path)
    assert saved(b.merge(a, model), tmp_path) == merged
    assert saved(model.partial_fit(TRAIN[400:800], "label", retune=False), tmp_path) == merged


@pytest.mark.parametrize("name", ["trials.pull", "trials.curvature", "trials.0.family.1.cells"])
def test_damaged_evidence_is_refused(name, updated_file, tmp_path):
    stored = storage.load(updated_file, "classifier")
    arrays = stored.arrays | {name: stored.arrays[name][:-1]}
    storage.save(tmp_path / "m", "classifier", stored.settings, arrays)
    with pytest.raises(LikelierError, match="damaged"):
        NaiveBayes.load(tmp_path / "m")


def test_a_file_without_score_tests_keeps_its_weights(updated_file, tmp_path):
    """As release 0.2.0 wrote it."""
    stored = storage.load(updated_file, "classifier")
    for name in ("pooled_test", "shrinkage"):
        del stored.settings["trials"][name]
    del stored.arrays["trials.score"], stored.arrays["trials.information"]
    storage.save(tmp_path / "m", "classifier", stored.settings, stored.arrays)
    model = NaiveBayes.load(tmp_path / "m")
    assert log_loss(model, TEST) == log_loss(NaiveBayes.load(updated_file), TEST)
    assert log_loss(model.partial_fit(TRAIN[350:400], "label"), TEST) < 0.67


def test_a_start_with_one_class_is_tuned_when_the_others_come():
    table, test = mixed(900).sort("label"), mixed(1500, seed=1)
    model = reopened(NaiveBayes().fit(table[:200], "label")).partial_fit(table[200:], "label")
    assert log_loss(model, test) < 1.1 * log_loss(NaiveBayes().fit(table, "label"), test)


def test_an_update_says_when_a_class_has_stopped_coming(folder):
    table = TRAIN["x", "label"]
    table[:100].write_csv("first.csv")
    table[100:200].write_csv("mixed.csv")
    table[200:400].filter(label="no").write_csv("no.csv")
    classify("train", "first.csv", "--label", "label", "-o", "m")
    assert "stopped coming" not in classify("update", "m", "mixed.csv").stderr
    assert "stopped coming" in classify("update", "m", "no.csv").stderr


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
    model = NaiveBayes().partial_fit(table[:100], "label").partial_fit(table[100:200], "label")
    model = reopened(model).partial_fit(table[200:], "label")
    assert model._trained().stats.rows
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
