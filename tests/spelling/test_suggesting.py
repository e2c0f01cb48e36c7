"""Single words, in Python and on the command line."""

import json
import subprocess
import sys

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import likelier
from likelier import Corrector, LikelierError, ModelError
from likelier.cli import main


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("speling", "spelling"),
        ("vety", "very"),
        ("newmonia", "pneumonia"),
        ("fotograf", "photograph"),
        ("onthe", "on the"),
        ("alot", "a lot"),
        ("Becuase", "Because"),
        ("BECUASE", "BECAUSE"),
        ("dosen’t", "doesn’t"),
    ],
)
def test_corrects(en, typed, meant):
    assert en.correct(typed) == en.suggest(typed)[0].word == meant


@pytest.mark.parametrize(
    "word",
    ["form", "wont", "colour", "Paris", "wren's", "x86", "東京", "iPhne", "Oluwaseun", "xqzvw"],
)
def test_keeps(en, word):
    assert en.correct(word) == en.suggest(word)[0].word == word


def test_a_typo_never_becomes_a_slur(en):
    assert "kraut" in en
    assert "kraut" not in dict(en.suggest("krautt", n=100))


def test_membership(en):
    assert [word in en for word in ["door", "DOOR", "don’t", "teh", "", 1]] == [1, 1, 1, 0, 0, 0]


def test_probabilities_follow_bayes_rule(en):
    rows = en.explain("lates")
    evidence = sum(row.prior * row.likelihood for row in rows) / sum(row.posterior for row in rows)
    assert [row.posterior for row in rows] == pytest.approx(
        [row.prior * row.likelihood / evidence for row in rows]
    )
    assert likelier.suggest("lates", n=3) == en.suggest("lates", n=9)[:3]


def test_a_wild_string_leaves_a_chance_that_no_suggestion_was_meant(en):
    slip, wild = (sum(row.posterior for row in en.explain(w)) for w in ("speling", "shtrugol"))
    assert wild < 0.8 < 0.99 < slip


@given(st.text(st.characters()) | st.text("abcdeo'", max_size=60))
def test_any_string_has_an_answer(en, word):
    shares = [suggestion.probability for suggestion in en.suggest(word)]
    assert shares == sorted(shares, reverse=True)
    assert sum(shares) <= 1 + 1e-9
    assert en.correct(word) == (en.suggest(word)[0].word if word else "")


def test_bad_arguments_are_named(en):
    with pytest.raises(LikelierError, match="Choose from learned"):
        Corrector.load("en", channel="psychic")
    with pytest.raises(LikelierError, match="between 0 and 100"):
        en.suggest("teh", n=-1)
    with pytest.raises(TypeError, match="not bytes"):
        en.fix(b"teh")
    with pytest.raises(TypeError, match="Put it in a list"):
        en.with_words("kubectl")


def test_a_saved_model_keeps_its_words(tmp_path):
    Corrector.train(["the cat sat"]).with_words(["zebra"]).save(tmp_path / "m")
    assert Corrector.load(tmp_path / "m").correct_many(["teh", "zebar"]) == ["the", "zebra"]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: data[:-10], "truncated"),
        (lambda data: b"word 12\n" * 20, "not a Likelier model"),
        (lambda data: data.replace(b'"likelier":"2"', b'"likelier":"3"'), "has format 3"),
    ],
)
def test_a_bad_model_file_is_explained(tmp_path, damage, cause):
    path = tmp_path / "m"
    Corrector.train(["the cat sat"]).save(path)
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(ModelError, match=cause):
        Corrector.load(path)
    result = CliRunner().invoke(main, ["suggest", "teh", "--model", str(path)])
    assert (result.exit_code, cause in result.stderr) == (2, True)


def suggest(*args):
    return CliRunner().invoke(main, ["suggest", *args]).stdout


def test_command(en):
    assert [line.split()[:2] for line in suggest("teh", "watre").splitlines()] == [
        ["teh:", "the"],
        ["watre:", "water"],
    ]
    (answer,) = json.loads(suggest("lates", "-n", "2", "--json"))
    assert answer["suggestions"] == [found._asdict() for found in en.suggest("lates", 2)]
    table = suggest("watre", "--explain", "-n", "1").splitlines()
    assert table[0].split() == ["watre", "prior", "likelihood", "posterior"]
    assert table[1].startswith("water")
    assert "\x1b" not in suggest("\x1b[2J")


def test_correcting_imports_nothing_heavy():
    script = """
import sys, likelier
from likelier.cli import main
likelier.fix("teh"), likelier.Corrector.load("en").with_words(["a"]).fix_many(["teh"])
for args in ["suggest", "teh", "--explain"], ["fix"]:
    main(args, standalone_mode=False)
print(sorted({"numpy", "polars", "sklearn", "pandas", "pyarrow"} & set(sys.modules)))
"""
    output = subprocess.check_output([sys.executable, "-c", script], input=b"teh\n")
    assert output.splitlines()[-2:] == [b"the", b"[]"]
