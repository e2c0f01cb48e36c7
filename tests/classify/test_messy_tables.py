"""The faults of real tables: labels spelt many ways, leaks, and words among numbers."""

import json
import pickle
import shlex
import warnings

import numpy as np
import polars as pl
import pytest
from classifier_data import classify, mixed, refusal, rows_of, saved

from likelier import LikelierError, NaiveBayes
from likelier.classify import UnseenValueWarning
from likelier.classify.model.labels import label_aliases

pytestmark = pytest.mark.usefixtures("folder")
CLEAN = mixed(150, classes=("Maybe", "No", "Yes"))["colour", "size", "label"]
MESSY = CLEAN.with_columns(
    pl.when(pl.int_range(pl.len()) % 4 == 0)
    .then(pl.col("label").str.to_lowercase() + " ")
    .otherwise("label")
    .alias("label")
)


@pytest.mark.parametrize(
    ("labels", "aliases"),
    [
        (["Yes", "No", "YES", "n", "TRUE"], {"YES": "Yes", "n": "No", "TRUE": "Yes"}),
        (
            ["New York", "new  york", "Ｎew York"],
            {"new  york": "New York", "Ｎew York": "New York"},
        ),
        (["1", "2", "1.0"], {"1.0": "1"}),
        (["Y", "y", "N", "n", "Q", "AA", "Aa", "0", "007", "7", "1.10", "1.1"], {}),
    ],
)
def test_labels_are_read_as_categories(labels, aliases):
    assert label_aliases(labels) == aliases


def test_a_class_takes_its_commonest_spelling_and_training_says_so(tmp_path):
    with pytest.warns(UserWarning, match="'maybe' as 'Maybe', 'no' as 'No', 'yes' as 'Yes'"):
        model = NaiveBayes().fit(MESSY, "label")
    assert saved(model, tmp_path) == saved(NaiveBayes().fit(CLEAN, "label"), tmp_path)
    assert model.score(MESSY, MESSY["label"]) == model.score(CLEAN, CLEAN["label"])


@pytest.mark.parametrize("reopen", [False, True])
@pytest.mark.filterwarnings("ignore")
def test_later_rows_keep_the_models_spelling(reopen):
    shouted = CLEAN.with_columns(pl.col("label").str.to_uppercase())
    model = NaiveBayes().partial_fit(CLEAN.filter(label="Yes"), "label", classes=["yes", "No"])
    for part in (CLEAN[:60], shouted, MESSY[:10], shouted[:100]):
        model = (pickle.loads(pickle.dumps(model)) if reopen else model).partial_fit(part, "label")
    assert model.classes_.tolist() == ["Maybe", "No", "Yes"]
    assert pickle.loads(pickle.dumps(model)).class_count_.sum() == 320 + len(
        CLEAN.filter(label="Yes")
    )


def test_every_command_reads_labels_alike():
    CLEAN.write_csv("clean.csv"), MESSY.write_csv("messy.csv")
    classify("train", "clean.csv", "--label", "label", "-o", "m")
    for command in (["m"], ["--label", "label", "--plain"]):
        clean, messy = (classify("evaluate", *command, n) for n in ("clean.csv", "messy.csv"))
        assert "'yes' as 'Yes'" in messy.stderr
        assert clean.stdout == messy.stdout
    for command in (["train", "messy.csv", "--like", "m"], ["update", "m", "messy.csv"]):
        said = classify(*command, "-o", "other").stderr
        assert "'yes' as 'Yes'" in said
        assert "3 classes" in said


def test_shards_that_spell_a_new_class_differently_are_refused():
    model = NaiveBayes(plain=True).fit(["aa", "bb"], ["one", "two"])
    a, b = (NaiveBayes().fit(["cc"], [name], like=model) for name in ("Three", "three"))
    with pytest.raises(LikelierError, match="spells a class 'Three' and the other 'three'"):
        a.merge(b)


def leaky(cells):
    table = mixed(400)["colour", "size", "label"]
    return table.with_columns(late=cells(pl.col("label"), pl.col("size")))


@pytest.mark.parametrize("options", [[], ["--plain"]])
@pytest.mark.parametrize(
    ("cells", "fault"),
    [
        (lambda y, x: pl.when(y == "a").then(x), "is filled almost only for class 'a'"),
        (lambda y, x: pl.when(y == "b", x > 1).then(pl.lit("sent")), "is filled almost only"),
        (lambda y, x: pl.when(y != "c").then(x), "is empty almost only for class 'c'"),
        (lambda y, x: "team " + y, "all but gives the label away"),
    ],
)
def test_training_names_a_column_that_gives_the_label_away(cells, fault, options):
    leaky(cells).write_csv("t.csv")
    said = classify("train", "t.csv", "--label", "label", "-o", "m", *options).stderr
    assert f"Column 'late' {fault}" in said
    assert said.count("Column '") == 1


def test_python_and_cross_validation_name_it_too():
    table = leaky(lambda y, x: x + 100 * y.rank("dense"))
    with pytest.warns(UserWarning, match="'late' all but gives the label away"):
        NaiveBayes().fit(table, "label")
    table.write_csv("t.csv")
    assert (
        "'late' all but" in classify("evaluate", "t.csv", "--label", "label", "--folds", 2).stderr
    )


def test_neither_a_common_class_nor_distinct_values_pass_for_a_leak():
    random = np.random.default_rng(0)
    table = pl.DataFrame({"name": [f"n{n // 2}" for n in range(400)], "x": random.random(400)})
    table = table.with_columns(some=pl.when(pl.col("x") < 0.4).then("x"))
    with warnings.catch_warnings(action="error"):
        for share in (0.5, 0.99):
            NaiveBayes(kinds={"name": "categorical"}).fit(table, random.random(400) < share)


@pytest.mark.parametrize("plain", [False, True])
def test_predicting_reports_a_column_that_is_far_more_often_missing(plain):
    table = leaky(lambda y, x: pl.when(x > 1.5).then(x))
    model = NaiveBayes(plain=plain).fit(table, "label")
    with warnings.catch_warnings(action="error"):
        model.predict(table[:60])
        model.predict(table[:1].with_columns(size=None))
    with pytest.warns(UnseenValueWarning, match=r"'late' is missing in 60 of 60 rows .* against 6"):
        model.predict(table[:60].with_columns(late=None))
    model.save("m"), table.with_columns(colour=None).write_csv("t.csv")
    assert "'colour' is missing in 400 of 400 rows" in classify("predict", "m", "t.csv").stderr


def survey():
    table = mixed(200)["size", "twice", "label"].cast(pl.String)
    table[3, "size"] = table[150, "size"] = "refused"
    table[7, "twice"], table[199, "twice"], table[9, "size"] = "don't know", "lots", "?"
    table.write_csv("survey.csv")
    return table


@pytest.mark.parametrize(
    "command",
    [
        "train survey.csv --label label -o other",
        "evaluate survey.csv --label label --plain",
        *(f"{command} m survey.csv" for command in ("predict", "update", "rank", "evaluate")),
    ],
)
def test_all_words_among_numbers_are_named_with_an_option_that_works(command):
    survey()
    NaiveBayes().fit(mixed(50)["size", "twice", "label"], "label").save("m")
    said = refusal(*command.split())
    assert "row 5: 'refused' in column 'size' is not a number (and 1 more row)." in said
    assert "row 9: \"don't know\" in column 'twice'" in said
    assert "row 201: 'lots' in column 'twice'" in said
    classify(*command.split(), *shlex.split(said.partition("as missing with")[2]))


def test_python_names_its_own_option():
    with pytest.raises(
        LikelierError, match=r"""missing=\['\?', "don't know", 'lots', 'refused']"""
    ):
        NaiveBayes().fit(survey(), "label")


@pytest.mark.parametrize("chosen", [["Size,a,b"], ["a,b", "size"], ["a，size、b"]])
def test_columns_chooses_the_columns(chosen):
    table = mixed(40).with_columns(a="colour", b="twice", **{"a,b": "note"})
    table.write_csv("t.csv")
    options = [part for each in chosen for part in ("--columns", each)]
    classify("train", "t.csv", "--label", "label", *options, "-o", "m")
    used = [*NaiveBayes.load("m").kinds_]
    assert used == (["size", "a,b"] if len(chosen) > 1 else ["size", "a", "b"])
    assert len(rows_of(classify("predict", "m", stdin=table[used].write_csv()))) == 41
    found = classify("evaluate", "t.csv", "--label", "label", "--plain", "--json", *options)
    assert json.loads(found.stdout)["rows"] == 40


def test_an_unknown_column_is_refused():
    options = ["tickets.csv", "--columns", "plan,mesage", "-o", "m"]
    assert "no column 'mesage'" in refusal("train", *options, "--label", "team")
    assert "--columns cannot be used" in refusal("train", *options, "--like", "model")
