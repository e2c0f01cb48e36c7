"""What `fix` writes into files and tables by default, and what it says of the rest."""

import json
from pathlib import Path

import pytest

CASES = (Path(__file__).with_name("data") / "judgement.jsonl").read_text("utf-8").splitlines()
DOUBTFUL = "There are many way to wait untill noon.\n"
SURE = DOUBTFUL.replace("untill", "until")
GUESSED = SURE.replace("way", "ways")
LEFT = "Left 1 doubtful word. --confidence 0.5 writes the best guess.\n"


@pytest.mark.parametrize("case", [*map(json.loads, CASES)], ids=lambda case: case["kind"])
def test_cases(likelier, write, case):
    for name, text in {case["file"]: case["input"], **case.get("others", {})}.items():
        write(name, text)
    expected = [case["expected"]] if isinstance(case["expected"], str) else case["expected"]
    assert likelier("fix", case["file"], *case.get("args", [])).stdout in expected


def test_check_reports_what_fix_leaves(likelier, write):
    write("a.txt", DOUBTFUL)
    found = json.loads(likelier("check", "--format", "json", "a.txt").stdout)
    assert {row["word"]: row["correction"] for row in found} == {"way": None, "untill": "until"}


@pytest.mark.parametrize("way", ["file", "stream", "column"])
def test_fix_counts_the_words_that_it_leaves(likelier, write, way):
    wrap = 'text\n"{}"\n'.format if way == "column" else str
    write("a.txt", wrap(DOUBTFUL))
    args = {"file": ["a.txt"], "stream": [], "column": ["--column", "text"]}[way]
    careful = likelier("fix", *args, stdin=wrap(DOUBTFUL).encode())
    bold = likelier("fix", *args, "--confidence", "0.5", stdin=wrap(DOUBTFUL).encode())
    assert (careful.stdout, careful.stderr) == (wrap(SURE), LEFT)
    assert (bold.stdout, bold.stderr) == (wrap(GUESSED), "")


def test_confidence_is_a_setting_that_the_option_overrides(likelier, write):
    write("pyproject.toml", "[tool.likelier]\nconfidence = 0.5\n")
    write("a.txt", DOUBTFUL)
    assert likelier("fix", "a.txt").stdout == GUESSED
    assert likelier("fix", "a.txt", "--confidence", "1").stdout == DOUBTFUL


@pytest.mark.parametrize("value", ["0.2", "80", "nan"])
def test_a_bad_confidence_is_refused(likelier, write, value):
    write("a.txt", DOUBTFUL)
    by_option = likelier("fix", "a.txt", "--confidence", value)
    write("pyproject.toml", f"[tool.likelier]\nconfidence = {value}\n")
    for result in by_option, likelier("fix", "a.txt"):
        assert result.exit_code == 2 and "a number from 0.5 to 1" in result.stderr


def test_each_column_learns_its_own_dialect(likelier):
    table = (
        "uk,us\nthe harbour,the harbor\nmy favrite colour,my favrite color\nmy favrite,my favrite\n"
    )
    fixed = likelier("fix", "--column", "uk", "--column", "us", stdin=table.encode()).stdout
    assert fixed.endswith("\nmy favourite,my favorite\n")
