import json
import sys

import pytest
from click.testing import CliRunner

from likelier.cli import main


def birthday(arguments):
    return CliRunner().invoke(main, f"birthday {arguments}")


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("23", {"probability": 0.5072972343239854, "days": 365, "exact": True}),
        ("1e9 --bits 122", {"probability": 9.403954797174345e-20}),
        ("2 --days 2^256", {"probability": 2**-256, "days": 2**256}),
        ("--bits 64", {"n": 5056937541, "risk": 0.5}),
        ("-p 50% --alphabet 16 --length 8", {"n": 77164}),
        ("-p 1/2 -k 3", {"n": 88}),
        ("-p 0.5 --rate 2", {"seconds": 11.5}),
        ("23 --rate 1/min", {"seconds": 23 * 60}),
        ("23 --rate '46 per day'", {"seconds": 43200}),
        ("23 --rate 1/2/hours", {"seconds": 46 * 3600}),
        ("2 -p 2^-32 --alphabet 16", {"days": 2**32, "bits": 32, "length": 8}),
        ("1e13 --bits 64 -k 3", {"exact": False}),
        ("400 --days 10 -k 400", {"probability": "1e-399"}),
    ],
)
def test_json(arguments, expected):
    report = json.loads(birthday(f"{arguments} --json").stdout)
    assert {key: report[key] for key in expected} == expected


@pytest.mark.parametrize(
    ("arguments", "phrase"),
    [
        ("23", "0.5072972343239854 (50.73%)"),
        ("1", ": 0 (0%)"),
        ("300", "(all but certain)"),
        ("366", ": 1 (100%)"),
        ("1e9 --bits 122 --rate 1000/s", "11.6 days"),
        ("--bits 64 -k 3", "approximation"),
        ("10000 --bits 1024 -k 10000", "1 in "),
        ("23 --trials 100 --seed 7", "(100 trials, seed 7)"),
    ],
)
def test_text(arguments, phrase):
    assert phrase in birthday(arguments).stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("-5", "cannot be negative"),
        ("many", "not a number"),
        ("2 --bits 8 --days 9", "one way"),
        ("2 --alphabet 62", "go together"),
        ("2 --alphabet 0123456789 --length 4", "number of symbols"),
        ("2 --bits 1e12", "limit of 2^1024"),
        ("2 -p 1% --bits 8", "Drop one of them or --bits"),
        ("-p 50", "between 0 and 1"),
        ("2 --rate 0/s", "above 0"),
        ("2 --rate 1/fortnight", "no unit of time"),
        ("2 --plot curve.txt", "image format"),
    ],
)
def test_bad_input_names_its_cause(arguments, cause):
    result = birthday(arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr


@pytest.mark.parametrize(
    ("arguments", "labels"),
    [
        ("23", ["Exact", "Group of 23: 50.73%", "Simulated: 10,000 trials"]),
        ("1e9 --bits 122", ["9.404e-20", "log scale", "too large to simulate"]),
        ("--bits 64 -k 3", ["Approximate", "about 50%"]),
        ("0", ["Group of 0: 0%"]),
        ("1 --bits 1024", ["Group of 1: 0%"]),
        ("2 --days 1", ["Group of 2: 100%", "Simulated"]),
        ("2^1024", ["log scale", "Simulated"]),
    ],
)
def test_the_plot_marks_the_answer(tmp_path, arguments, labels):
    path = tmp_path / "curve.svg"
    assert birthday(f"{arguments} --plot '{path}'").exit_code == 0
    drawn = path.read_text(encoding="utf-8")
    assert [label for label in labels if label not in drawn] == []


def test_a_plot_without_matplotlib_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert "[plot]" in birthday("23 --plot curve.png").stderr
