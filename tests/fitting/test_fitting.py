"""The optimiser, the writing of weights, and one whole stage on a few words."""

import subprocess
import sys
from importlib import import_module
from math import log
from pathlib import Path

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from likelier.spelling.model.weight_files import CURRENT, read_rows

ROOT = Path(__file__).parent.parent.parent


@pytest.fixture(scope="module")
def fitting():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(ROOT)
        for name in "logit", "stages", "suggestions":
            import_module(f"fitting.{name}")
        yield sys.modules["fitting"]


def test_two_readings_are_logistic_regression(fitting):
    chance = np.random.default_rng(0)
    features, weights = chance.normal(size=(200, 3)), chance.random(200)
    hits = features @ [2, -1, 0] + chance.logistic(size=200) > 0
    choices = [
        fitting.logit.Choice([0 * row, row], [0, 0], [not hit, hit], weight)
        for row, hit, weight in zip(features, hits, weights, strict=True)
    ]
    peer = LogisticRegression(C=1 / 2, fit_intercept=False, tol=1e-9).fit(features, hits, weights)
    assert fitting.logit.fit_logit(choices, 2) == pytest.approx(peer.coef_[0], abs=1e-4)


def test_unmarked_errors_are_allowed_for(fitting):
    # One word in ten is marked, and half of all errors are: so one in five is wrong.
    marked = fitting.logit.Choice([[0], [1]], [0, 3], [0, 0.5], 100)
    unmarked = fitting.logit.Choice([[0], [1]], [0, 3], [1, 0.5], 900)
    (bias,) = fitting.logit.fit_logit([marked, unmarked], 0)
    assert bias + 3 == pytest.approx(log(1 / 4), abs=1e-4)


def test_only_the_fitted_lines_are_rewritten(fitting, write):
    path = write("weights.txt", "# a.b.c\na.b.c 1 hand\n\na.b.d 2 hand\na.b.e 3 hand\n")
    fitted = {"a.b.c": 1.2345, "a.b.e": -0.001}
    changes = fitting.stages.write_weights(path, "trial", fitted)
    assert changes == ["a.b.c: 1 -> 1.23", "a.b.e: 3 -> 0"]
    text = path.read_text("utf-8")
    assert " ".join(text.split()) == "# a.b.c a.b.c 1.23 trial a.b.d 2 hand a.b.e 0 trial"
    assert fitting.stages.write_weights(path, "trial", fitted) == []
    with pytest.raises(ValueError, match=r"no line for a\.b\.f"):
        fitting.stages.write_weights(path, "trial", {"a.b.c": 5, "a.b.f": 1})
    assert path.read_text("utf-8") == text


def test_each_source_is_a_stage_or_by_hand(fitting):
    assert {source for *_, source in read_rows(CURRENT)} <= {*fitting.STAGES, "hand"}


def test_surprising_answers_raise_the_temperature(fitting, write, tmp_path):
    def temperature(*lines):
        for name in fitting.suggestions.SETS:
            write(f"words/{name}.tsv", "".join(f"{line}\n" * 2 for line in lines))
        return fitting.suggestions.fit(tmp_path)["english.lone.temperature"]

    usual = "teh\tthe", "lates\tlater", "lates\tlatest", "mesage\tmessage", "qzx\telephant"
    assert 0 < temperature(*usual) < temperature(*usual, "teh\ttea", "mesage\tmassage")


@pytest.mark.parametrize(("stage", "cause"), [("suggestions", "toefl.tsv"), ("x", "no stage x")])
def test_a_mistake_is_named_and_changes_nothing(stage, cause, tmp_path):
    before = CURRENT.read_bytes()
    command = [sys.executable, "-m", "fitting", tmp_path, stage]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert result.returncode and cause in result.stderr and "Traceback" not in result.stderr
    assert CURRENT.read_bytes() == before
