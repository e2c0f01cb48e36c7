"""Columns that say nothing of the label must not make the model sure."""

import pickle

import numpy as np
import polars as pl
import pytest
from classifier_data import classify, log_loss

from likelier import NaiveBayes
from likelier.classify.stats.significance import discovery_threshold, p_value

pytestmark = pytest.mark.filterwarnings("ignore:Column .* has unseen values")
CELLS = {
    "numbers": lambda random, n: random.normal(size=n).round(4),
    "flags": lambda random, n: random.integers(2, size=n),
    "categories": lambda random, n: [f"v{v}" for v in random.integers(12, size=n)],
    "texts": lambda random, n: [" ".join(f"w{w}" for w in t) for t in random.zipf(1.3, (n, 8))],
}


def noise(kind, rows, width, shares=(0.5, 0.5), seed=0):
    random = np.random.default_rng([seed, rows, width])
    columns = {f"c{at}": CELLS[kind](random, rows) for at in range(width)}
    return pl.DataFrame(columns | {"label": random.choice(len(shares), rows, p=shares)})


def excess_loss(model, table, shares):
    """The expected log loss on new rows, less that of the classes' counts alone."""
    baseline = np.log((model.class_count_ + 1) / (model.class_count_ + 1).sum())
    return float(((baseline - model.predict_log_proba(table)) @ np.array(shares)).mean())


@pytest.mark.parametrize(
    ("kind", "rows", "width", "shares"),
    [
        ("numbers", 300, 200, [0.5] * 2),
        ("numbers", 50, 30, [0.5] * 2),
        ("numbers", 200, 20, [0.1] * 10),
        ("numbers", 200, 30, [0.9, 0.1]),
        ("flags", 40, 2, [0.5] * 2),
        ("flags", 150, 60, [0.5] * 2),
        ("categories", 120, 40, [0.25] * 4),
        ("texts", 150, 4, [0.8, 0.2]),
    ],
)
def test_noise_scores_as_the_baseline_does(kind, rows, width, shares):
    table = noise(kind, rows + 300, width, shares)
    assert excess_loss(NaiveBayes().fit(table[:rows], "label"), table[rows:], shares) < 0.02


@pytest.mark.parametrize("reopen", [False, True])
@pytest.mark.parametrize(("kind", "width"), [("numbers", 12), ("categories", 12), ("texts", 2)])
def test_updates_find_nothing_in_noise(kind, width, reopen):
    table, model = noise(kind, 500, width), NaiveBayes()
    for part in table[:240].iter_slices(60):
        model.partial_fit(part, "label")
        model = pickle.loads(pickle.dumps(model)) if reopen else model
    assert excess_loss(model, table[240:], [0.5, 0.5]) < 0.02


def test_tiny_updates_find_nothing_in_noise():
    table, model = noise("categories", 240, 20, [0.25] * 4), NaiveBayes()
    for part in table[:40].iter_slices(8):
        model = pickle.loads(pickle.dumps(model.partial_fit(part, "label")))
    assert excess_loss(model, table[40:], [0.25] * 4) < 0.02


def shifted(rows, width, informative, shift):
    table = noise("numbers", rows, width)
    return table.with_columns(pl.nth(range(informative)) + shift * pl.col("label"))


@pytest.mark.parametrize(("informative", "shift", "most"), [(2, 1.5, 0.42), (40, 0.35, 0.55)])
def test_a_few_strong_columns_or_many_weak_ones_are_found(informative, shift, most):
    table = shifted(1300, 40, informative, shift)
    assert log_loss(NaiveBayes().fit(table[:300], "label"), table[300:]) < most


def test_the_message_says_what_was_found(folder):
    table = noise("numbers", 400, 5)
    table[:100].write_csv("noise.csv")
    said = classify("train", "noise.csv", "--label", "label", "-o", "m").stderr
    assert "Nothing beat chance on 100 held-out rows" in said
    assert "calibrated" not in said
    shifted(150, 5, 5, 2.0).write_csv("signal.csv")
    assert "Tuned and calibrated" in classify("update", "m", "signal.csv").stderr


def test_the_threshold_is_benjamini_and_hochbergs():
    assert p_value(1.96**2) == pytest.approx(0.025, abs=1e-5)
    # Against 1/16, 2/16, 3/16 and 4/16, the p-values are 0.001, 0.16, 0.17 and 0.5.
    assert discovery_threshold([1.0, 9.0, 0.0, 0.9]) == 0.9
    assert discovery_threshold([1.0, 0.0, 0.0, 0.0]) == np.inf
