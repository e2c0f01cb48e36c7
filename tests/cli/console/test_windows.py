"""The parts of the support for Windows that run anywhere. test_platforms.py runs there."""

import os
import sys
from pathlib import Path

import pytest

from likelier.cli import main
from likelier.cli.console.windows import Pipe, prepare_streams, with_wildcards


@pytest.mark.parametrize(
    ("typed", "expanded"),
    [
        ("fix -w *.md", "fix -w a.md b.md"),
        ("fix -w . --exclude *.md", "fix -w . --exclude *.md"),
        ("check --strict **/*.txt", "check --strict deep/c.txt"),
        ("check [a].md *.rst", "check a.md *.rst"),
        ("check [b].tex", "check [b].tex"),
        ("suggest ?.md ~", "suggest ?.md ~"),
        ("suggest teh --words ~/w", "suggest teh --words /home/w"),
        ("classify train *.md --label *", "classify train a.md b.md --label *"),
    ],
)
def test_only_paths_are_expanded(typed, expanded, write, monkeypatch):
    monkeypatch.setenv("HOME", "/home")
    for name in "a.md", "b.md", "deep/c.txt", "[b].tex", "b.tex":
        write(name, "")
    name, *args = typed.split()
    assert [name, *with_wildcards(main.get_command(None, name), args)] == expanded.split()


@pytest.mark.parametrize(("chosen", "encoding"), [("", "utf-8"), ("cp1252", "cp1252")])
def test_streams_leave_the_code_page_unless_it_was_chosen(chosen, encoding, tmp_path, monkeypatch):
    reader, writer = os.pipe()
    os.write(writer, "é\n".encode(encoding))
    os.close(writer)
    with (
        os.fdopen(reader, encoding="cp1252") as pipe,
        Path(tmp_path, "out").open("w", encoding="cp1252") as file,
        monkeypatch.context() as patch,
    ):
        patch.setenv("PYTHONIOENCODING", chosen)
        for name, stream in {"stdin": pipe, "stdout": file, "stderr": None}.items():
            patch.setattr(sys, name, stream)
        prepare_streams()
        assert isinstance(sys.stdin.buffer.raw, Pipe) and sys.stdout.seekable()
        print(sys.stdin.readline().upper(), end="", flush=True)
    assert Path(tmp_path, "out").read_text(encoding) == "É\n"
