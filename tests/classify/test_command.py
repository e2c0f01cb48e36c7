"""The commands, as a user runs them."""

import json
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from classifier_data import calibration_error, classify, mixed, refusal, rows_of
from matplotlib.image import imread
from sklearn import metrics

from likelier import NaiveBayes
from likelier.runtime import progress

pytestmark = pytest.mark.usefixtures("folder")


def test_training_shows_the_kinds():
    result = classify(
        "train", "tickets.csv", "--label", "Team", "--kind", "months=gaussian", "-o", "m"
    )
    lines = [" ".join(line.split()) for line in result.stderr.splitlines()]
    assert "id ignored identifiers" in lines
    assert any(line.startswith("months numeric (gaussian)") for line in lines)
    assert lines[-1] == "Saved m: 30 rows, 3 classes."
    assert not result.stdout


@pytest.mark.filterwarnings("ignore:Column .* has unseen values")
def test_python_and_the_command_line_agree():
    rows = rows_of(classify("predict", "model", stdin=Path("new-tickets.csv").read_bytes()))
    model = NaiveBayes().fit(pl.read_csv("tickets.csv"), "team")
    expected = model.predict_proba(pl.read_csv("new-tickets.csv")).tolist()
    assert [list(map(float, row[-3:])) for row in rows[1:]] == expected
    assert [row[-4] for row in rows] == ["prediction", "billing", "technical"]


def test_shards_merge_and_updates_add_up():
    table = pl.read_csv("tickets.csv", infer_schema=False)
    table[:11].write_csv("first.csv")
    table[11:].select(table.columns[::-1]).write_csv("second.csv")
    whole = Path("model").read_bytes()
    for name in ("first", "second"):
        classify("train", f"{name}.csv", "--like", "model", "-o", name)
    classify("merge", "second", "first", "-o", "merged")
    classify("update", "first", "second.csv")
    classify("train", "first.csv", "second.csv", "--label", "team", "-o", "both")
    assert [Path(name).read_bytes() for name in ("merged", "first", "both")] == [whole] * 3


def test_explain_adds_up_and_shows_the_textbooks_fractions():
    classify("train", "marry.csv", "--label", "嫁否", "--plain", "--alpha", "0", "-o", "m")
    text = classify("explain", "m", stdin="帅,性格,身高,上进\n不帅,不好,矮,不上进\n").stdout
    assert "= 1/19" in text
    assert "= 1/864" in text
    why = json.loads(classify("explain", "model", "new-tickets.csv", "--row", "2", "--json").stdout)
    assert (why["row"], why["prediction"]) == (2, "technical")
    assert why["score"] == pytest.approx(why["prior"] + sum(e["weight"] for e in why["evidence"]))


def test_evaluate_agrees_with_scikit_learn():
    test = mixed(300, seed=1)
    test.write_csv("test.csv")
    model = NaiveBayes(plain=True).fit(mixed(300), "label")
    model.save("m")
    found = json.loads(classify("evaluate", "m", "test.csv", "--json").stdout)
    actual, predicted = test["label"], model.predict(test)
    precision, recall, _, rows = metrics.precision_recall_fscore_support(actual, predicted)
    assert found["accuracy"] == pytest.approx(metrics.accuracy_score(actual, predicted))
    assert found["log_loss"] == pytest.approx(metrics.log_loss(actual, model.predict_proba(test)))
    assert found["calibration_error"] == pytest.approx(calibration_error(model, test))
    assert found["confusion_matrix"] == metrics.confusion_matrix(actual, predicted).tolist()
    scores = [list(score.values()) for score in found["classes"].values()]
    one_hot, chances = model.classes_ == actual.to_numpy()[:, None], model.predict_proba(test)
    auc = metrics.roc_auc_score(one_hot, chances, average=None)
    average = metrics.average_precision_score(one_hot, chances, average=None)
    np.testing.assert_allclose(scores, np.column_stack([precision, recall, rows, auc, average]))
    assert (found["auc"], found["average_precision"]) == pytest.approx((auc.mean(), average.mean()))


def test_cross_validation_scores_each_row_once_and_never_after_training_on_it():
    memorable = [(f"only{n} word{n}", "ab"[n < 50]) for n in range(100)]
    pl.DataFrame(memorable, ["text", "y"], orient="row").write_csv("t.csv")
    found = json.loads(classify("evaluate", "t.csv", "--label", "y", "--plain", "--json").stdout)
    assert (found["rows"], found["accuracy"]) == (100, 0.5)
    assert found["log_loss"] == pytest.approx(np.log(2))


def test_evaluate_counts_a_class_that_the_model_lacks_as_wrong_and_draws():
    Path("t.csv").write_text(Path("tickets.csv").read_text().replace("billing", "$\\frac$"))
    text = classify("evaluate", "model", "t.csv", "--plot", "figure.png").stdout
    assert "63.3%" in text
    assert imread("figure.png").std() > 0.05


def test_a_terminal_escape_in_a_label_stays_text():
    Path("t.csv").write_text("x\x1b[2J,y\na,\x1b]0;hi\x07\nb,c\n")
    outputs = [classify("train", "t.csv", "--label", "y", "-o", "m").stderr]
    outputs += [classify(command, "m", "t.csv").stdout for command in ("explain", "evaluate")]
    assert all("\\x1b" in output and "\x1b" not in output for output in outputs)


def test_long_runs_show_progress(monkeypatch):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    report = classify("train", "tickets.csv", "--label", "team", "-o", "m").stderr
    assert all(f"{stage}: " in report for stage in ("Sampling", "Counting", "Tuning"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("train tickets.csv -o m", "--label"),
        ("train nothing.csv --label team -o m", "nothing.csv: No such file"),
        ("train tickets.csv --label team -o tickets.csv", "also an input"),
        ("train tickets.csv --label team -o nowhere/m", "no folder nowhere"),
        ("train tickets.csv --label team --kind plan -o m", "COLUMN=KIND"),
        ("train tickets.csv --label team --encoding klingon -o m", "not an encoding"),
        ("train tickets.csv --like model --alpha 0 -o m", "--alpha cannot be used with --like"),
        ("predict tickets.csv model", "not a Likelier model"),
        ("predict model marry.csv", "marry.csv has no column 'plan'"),
        ("predict model tickets.csv -o model", "also an input"),
        ("predict model tickets.csv -o out.parquet", ".csv, .tsv or .xlsx"),
        ("update model new-tickets.csv", "no column 'team'"),
        ("explain model new-tickets.csv --row 3", "has 2 rows"),
        ("explain model new-tickets.csv --against sales", "no class 'sales'"),
        ("evaluate marry.csv --label 嫁否 --folds 13", "too few for 13 folds"),
        ("merge model -o m", "at least two"),
    ],
)
def test_bad_usage_is_named_and_changes_nothing(arguments, message, folder):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert message in refusal(*arguments.split())
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
