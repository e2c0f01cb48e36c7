"""Made-up data for the classifier's tests, and ways to run and compare models."""

import csv
import io
from pathlib import Path

import numpy as np
import polars as pl
from click.testing import CliRunner

from likelier.cli import main

EXAMPLES = Path(__file__).parent.parent / "examples"


def mixed(rows, seed=0, classes=("a", "b", "c")):
    """A table with a column of each kind. Its last column repeats another, which naive Bayes
    counts twice, and its words come in bursts."""
    random = np.random.default_rng(seed)
    y = random.integers(len(classes), size=rows)
    usage = np.random.default_rng(99).lognormal(0, 0.7, (len(classes), 400)) / np.arange(3, 403)
    usage /= usage.sum(axis=1, keepdims=True)
    words = [random.choice(400, random.integers(2, 7), p=usage[c]).repeat(2) for c in y]
    size = random.normal(y, 1.5).round(2)
    return pl.DataFrame(
        {
            "colour": np.array(["red", "green", "blue", "grey"])[(y + random.poisson(1, rows)) % 4],
            "size": size,
            "note": [" ".join(f"w{word}" for word in text) for text in words],
            "twice": 2 * size,
            "label": np.array(classes)[y],
        }
    )


def calibration_error(model, table):
    probabilities = model.predict_proba(table)
    confidence = probabilities.max(axis=1)
    hits = model.classes_[probabilities.argmax(axis=1)] == table["label"].to_numpy()
    bins = np.minimum((10 * confidence).astype(int), 9)
    return np.abs(np.bincount(bins, hits - confidence)).sum() / len(table)


def saved(model, folder):
    """A model's bytes: its settings and every count."""
    model.save(folder / "compared.likelier")
    return (folder / "compared.likelier").read_bytes()


def classify(*arguments, status=0, stdin=None):
    result = CliRunner().invoke(
        main, ["classify", *map(str, arguments)], input=stdin, catch_exceptions=False
    )
    assert status is None or result.exit_code == status, result.output
    return result


def refusal(*arguments):
    return classify(*arguments, status=2).stderr


def rows_of(result):
    return list(csv.reader(io.StringIO(result.stdout_bytes.decode(), newline="")))


def interacting(rows, seed=0):
    """A table whose columns tell little one at a time: the sign of x × y matters, and many calls
    mean one thing on one plan and the opposite on the other."""
    random = np.random.default_rng(seed)
    x, y, noise = random.normal(size=(3, rows)).round(3)
    pro, calls = random.integers(2, size=rows), random.poisson(3, rows)
    odds = 2 * np.sign(x * y) + 2 * np.where(pro == (calls > 2), 1, -1) + 0.3 * x
    label = np.where(random.logistic(size=rows) < odds, "yes", "no")
    plan = np.array(["basic", "pro"])[pro]
    return pl.DataFrame(
        {"x": x, "y": y, "plan": plan, "calls": calls, "noise": noise, "label": label}
    )


def log_loss(model, table):
    logs = model.predict_log_proba(table)
    return -logs[model.classes_ == table["label"].to_numpy()[:, None]].mean()
