"""Damaged input, limits and a hostile machine. Set FUZZ_ROUNDS for a longer fuzz."""

import errno
import json
import os
import random
import resource
import signal
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from classifier_data import classify, refusal

from likelier import LikelierError, NaiveBayes
from likelier.classify.model.counts import LIMITS
from likelier.io import files, storage

pytestmark = pytest.mark.usefixtures("folder")
ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "25"))
FIXTURE = Path(__file__).parent.parent / "fixtures" / "classifier-format-2.likelier"
FORMAT_1 = FIXTURE.with_name("classifier-format-1.likelier")
COMMAND = [sys.executable, "-m", "likelier", "classify"]
QUERY = {
    "plan": ["pro", None],
    "months": [18, 2],
    "amount": [49.5, None],
    "message": ["Please refund invoice 12", "The app crashes 崩溃"],
}
ODD_VALUES = [
    None,
    True,
    -1,
    0,
    0.5,
    1e308,
    2**70,
    float("nan"),
    "",
    "words",
    "\ud800",
    [],
    {},
    [1],
]


def mutated(data, chance):
    data = bytearray(data)
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(data) + 1)
        patch = chance.choice([chance.randbytes(1), *(bytes([c]) for c in b'",;\t\n\r\0{9')])
        data[at : at + chance.choice([0, 1, 1, 1, 9, len(data)])] = patch * chance.randint(0, 2)
    return bytes(data)


def answers(path):
    """Whether a model gives probabilities. The only other thing it may do is raise our error."""
    try:
        model = NaiveBayes.load(path)
        np.testing.assert_allclose(model.predict_proba(QUERY).sum(axis=1), 1)
        model.explain({name: cells[:1] for name, cells in QUERY.items()})
        model.merge(model)
    except LikelierError:
        return False
    return True


def test_format_1_still_opens_and_gives_the_same_probabilities():
    model = NaiveBayes.load(FORMAT_1)
    assert model.classes_.tolist() == ["account", "billing", "technical"]
    expected = [
        [5.9506875182e-11, 0.99999999993, 9.0809103594e-12],
        [9.363615853e-11, 1.6898786604e-15, 0.99999999991],
    ]
    np.testing.assert_allclose(model.predict_proba(QUERY), expected, rtol=1e-9)
    model.save("m")
    np.testing.assert_array_equal(
        NaiveBayes.load("m").predict_proba(QUERY), model.predict_proba(QUERY)
    )


@pytest.mark.parametrize("options", [[], ["--keep-settings"]])
def test_format_1_takes_an_update(options):
    old = NaiveBayes.load(FORMAT_1)
    pl.concat([pl.read_csv("tickets.csv")] * 2).write_csv("t.csv")
    classify("update", FORMAT_1, "t.csv", "--label", "team", "-o", "m", *options)
    model = NaiveBayes.load("m")
    assert model.class_count_.sum() == old.class_count_.sum() + 60
    assert model.predict(QUERY).tolist() == ["billing", "technical"]
    assert (classify("merge", "m", FORMAT_1, "-o", "m", status=None).exit_code == 0) == bool(
        options
    )


def test_format_2_gives_the_same_probabilities():
    model = NaiveBayes.load(FIXTURE)
    assert model.parents_
    expected = [
        [0.0022708182078, 0.96792829939, 0.029800882406],
        [0.16770301711, 0.16171063051, 0.67058635239],
    ]
    np.testing.assert_allclose(model.predict_proba(QUERY), expected, rtol=1e-9)


def test_a_model_with_bytes_changed_or_cut_is_refused():
    chance, whole = random.Random(1), FIXTURE.read_bytes()
    for _ in range(5 * ROUNDS):
        Path("m").write_bytes(mutated(whole, chance))
        if answers("m"):  # only the header's spacing can have changed
            NaiveBayes.load("m").save("m")
            assert Path("m").read_bytes() == whole


def test_a_wrong_model_with_a_right_checksum_gives_an_error_or_an_answer():
    chance, outcomes = random.Random(2), set()
    stored = storage.load(FIXTURE, "classifier")
    for _ in range(2 * ROUNDS):
        settings = json.loads(json.dumps(stored.settings))
        arrays = {name: np.array(array) for name, array in stored.arrays.items()}
        if chance.random() < 0.5:
            name = chance.choice(sorted(arrays))
            arrays[name].view(np.uint8)[chance.randrange(arrays[name].nbytes)] = chance.randrange(
                256
            )
            arrays[name] = arrays[name][: chance.choice([None, None, None, -1, 0])]
        else:
            column = chance.choice(settings["columns"])
            factors = column["factors"] + column["links"]
            holder = chance.choice([settings, settings["offsets"], column, *factors])
            holder[chance.choice(sorted(holder))] = chance.choice(ODD_VALUES)
        storage.save("m", "classifier", settings, arrays)
        outcomes.add(answers("m"))
    assert outcomes == {True, False}


@pytest.mark.parametrize("suffix", ["csv", "tsv", "jsonl", "parquet", "xlsx"])
def test_a_table_with_bytes_changed_or_cut_gives_an_error_or_an_answer(suffix):
    table, path = pl.read_csv("tickets.csv", null_values="?").head(6), Path(f"t.{suffix}")
    {
        "csv": table.write_csv,
        "tsv": lambda path: path.write_text(table.write_csv(separator="\t"), encoding="utf-16"),
        "jsonl": table.write_ndjson,
        "parquet": table.write_parquet,
        "xlsx": table.write_excel,
    }[suffix](path)
    chance, whole, statuses = random.Random(3), path.read_bytes(), set()
    for _ in range(ROUNDS):
        path.write_bytes(mutated(whole, chance))
        arguments = chance.choice(
            [["predict", "model", path], ["train", path, "--label", "team", "-o", "m"]]
        )
        statuses.add(classify(*arguments, status=None).exit_code)
    assert 2 in statuses
    assert statuses <= {0, 2}


def test_too_many_classes_or_columns_are_refused():
    Path("t.csv").write_text("x,y\n" + "".join(f"a,{n}\n" for n in range(10_001)))
    assert "more than 10,000 classes" in refusal("train", "t.csv", "--label", "y", "-o", "m")
    Path("t.csv").write_text(",".join(map(str, range(10_001))))
    assert "more than 10,000 columns" in refusal("train", "t.csv", "--label", "1", "-o", "m")


@pytest.mark.parametrize(
    ("unit", "limit"), [("classes", 2), ("categories", 2), ("distinct words", 50), ("bytes", 999)]
)
def test_an_update_past_a_limit_is_refused(unit, limit, monkeypatch):
    monkeypatch.setitem(LIMITS, unit, limit)
    model = NaiveBayes(kinds="categorical" if unit == "categories" else None)
    model.fit(["aa", "bb"], [0, 1])
    with pytest.raises(LikelierError, match=f"more than {limit} {unit}"):
        model.partial_fit([f"word{n}" for n in range(60)], [2] * 60)
    assert model.class_count_.tolist() == [1, 1]


@pytest.mark.parametrize(
    "arguments",
    [
        "update model tickets.csv",
        "predict model tickets.csv -o old.csv",
        "predict model tickets.csv -o old.xlsx",
    ],
)
def test_a_full_disk_loses_nothing(arguments, folder):
    for name in ("old.csv", "old.xlsx"):
        Path(name).write_text("earlier results")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    done = subprocess.run(
        COMMAND + arguments.split(),
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)),
    )
    assert done.returncode == 2
    assert "File too large" in done.stderr
    assert "Traceback" not in done.stderr
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_a_read_only_folder_is_named(monkeypatch):
    def read_only(path, *_, **__):  # permissions would not stop root, as whom containers run
        raise OSError(errno.EROFS, os.strerror(errno.EROFS), str(path))

    monkeypatch.setattr(files, "open", read_only, raising=False)
    assert "model: Read-only file system" in refusal("update", "model", "tickets.csv")


@pytest.mark.parametrize("command", ["predict", "explain"])
def test_a_closed_pipe_is_silent(command):
    pl.concat([pl.read_csv("tickets.csv")] * 2000).write_csv("long.csv")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, command, "model", "long.csv"], **pipes) as process:
        process.stdout.readline()
        process.stdout.close()
        assert b"Error" not in process.stderr.read()
    assert process.returncode == 141


def test_ctrl_c_leaves_the_model_as_it_was(folder):
    pl.concat([pl.read_csv("tickets.csv")] * 1000).write_csv("long.csv")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    script = (
        "from likelier import cli; from likelier.runtime import progress;"
        "progress.QUIET_SECONDS = 0;"
        "cli.main(['classify', 'update', 'model'] + ['long.csv'] * 20)"
    )
    with subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.PIPE) as process:
        assert process.stderr.readline().startswith(b"Counting")
        process.send_signal(signal.SIGINT)
        assert b"Traceback" not in process.stderr.read()
    assert process.returncode == 130
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_updates_at_the_same_time_lose_no_rows(folder):
    Path("link").symlink_to("model")
    before = set(folder.iterdir())
    # All have counted before any saves, and saving is slow, so that the runs must overlap.
    script = """if True:
        import sys, time
        from likelier import cli
        from likelier.classify.model import modelfile
        from likelier.classify.train import training

        count, save = training.train_like, modelfile.save

        def count_and_wait(*arguments):
            training.train_like = count
            return [count(*arguments), print(flush=True), sys.stdin.read()][0]

        training.train_like = count_and_wait
        modelfile.save = lambda *a: [time.sleep(0.2), save(*a)]
        cli.main(["classify", "update", sys.argv[1], "tickets.csv"])
    """
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with ExitStack() as stack:
        runs = [
            stack.enter_context(subprocess.Popen([sys.executable, "-c", script, name], **pipes))
            for name in ("model", "link", "model")
        ]
        for run in runs:
            run.stdout.readline()
        for run in runs:
            run.stdin.close()
    assert [run.returncode for run in runs] == [0] * 3
    assert NaiveBayes.load("model").class_count_.sum() == 4 * 30
    assert set(folder.iterdir()) == before
