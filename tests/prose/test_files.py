"""Small files, each with every acceptable result of fixing it. They are model-labelled."""

import io
import json
from pathlib import Path

import pytest
from edits import reviewed

from likelier import Corrector
from likelier.checker.stream import fix_bytes
from likelier.checker.survey import Surveyor
from likelier.checker.workspace import Workspace

LINES = (Path(__file__).parent / "data" / "files.jsonl").read_text("utf-8").splitlines()
WORKSPACE = Workspace()


@pytest.mark.parametrize("case", [*map(json.loads, LINES)], ids=lambda case: case["kind"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_only_prose_is_fixed(case, line_end, tmp_path):
    expected = case["expected"] if isinstance(case["expected"], list) else [case["expected"]]
    review = reviewed(WORKSPACE, tmp_path / case["file"], case["input"].replace("\n", line_end))
    assert review.fixed().decode() in [text.replace("\n", line_end) for text in expected]


SENTENCE = "You will recieve a letter."


@pytest.mark.parametrize(
    ("name", "line", "switch"),
    [
        ("a.txt", "{}\n", "likelier:{}\n"),
        ("a.md", "{}\n\n", "<!-- likelier:{} -->\n\n"),
        ("a.rst", "{}\n\n", ".. likelier:{}\n\n"),
        ("a.py", "# {}\n", "x = 1  # likelier:{}\n"),
        ("a.tex", "{}\n\n", "% likelier:{}\n"),
    ],
)
def test_a_block_can_be_switched_off(name, line, switch, tmp_path):
    wrong, right = line.format(SENTENCE), line.format(SENTENCE.replace("ie", "ei"))
    off, on = switch.format("off"), switch.format("on")
    text = wrong + off + wrong + on + wrong + off + wrong
    expected = right + off + wrong + on + right + off + wrong
    assert reviewed(WORKSPACE, tmp_path / name, text).fixed().decode() == expected


def test_a_switch_holds_across_the_pieces_of_a_stream():
    block = f"<!-- likelier:off -->\n{f'{SENTENCE}{chr(10)}' * 6000}likelier:on\n"
    expected = block + "You will receive a letter.\n"
    en, sink = Corrector.load("en"), io.BytesIO()
    fix_bytes(en, io.BufferedReader(io.BytesIO(f"{block}{SENTENCE}\n".encode())), sink)
    assert sink.getvalue().decode() == expected
    assert en.fix(f"{block}{SENTENCE}\n") == expected
    assert list(en.fix_many([f"likelier:off {SENTENCE}", SENTENCE])) == [
        f"likelier:off {SENTENCE}",
        "You will receive a letter.",
    ]


def test_a_malformed_notebook_is_not_called_clean(tmp_path):
    cell = {"cell_type": "markdown", "source": SENTENCE}
    whole = json.dumps({"metadata": {"padding": " " * 100_000}, "cells": [cell]})
    (tmp_path / "whole.ipynb").write_text(whole)
    (tmp_path / "cut.ipynb").write_text(whole[:-1])
    survey = Surveyor(WORKSPACE, pytest.fail).survey([tmp_path])
    assert survey.skipped == {"malformed notebook": 1}
    assert [typo.word for review in survey.reviews for typo in review.typos] == ["recieve"]


def test_a_quoted_switch_is_only_spoken_of(tmp_path):
    text = f'Write `likelier:off` or "likelier:off" first.\n\n{SENTENCE}\n'
    assert b"receive" in reviewed(WORKSPACE, tmp_path / "a.md", text).fixed()
