"""What differs between operating systems, through real processes, pipes and files.

cibuildwheel runs this on each wheel, so it needs no extra and nothing that only POSIX has.
"""

import io
import json
import os
import subprocess
import sys
import threading
import zipfile
from pathlib import Path
from subprocess import PIPE

import pytest
import xlsxwriter

WRONG, RIGHT = b"We left becuase it rained.\r\n", b"We left because it rained.\r\n"
on_windows = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows")


@pytest.fixture
def run(program):
    def run(*arguments, stdin=b"", status=0):
        done = subprocess.run([*program, *arguments], input=stdin, capture_output=True)
        assert done.returncode == status, done.stderr
        return done.stdout

    return run


def test_a_long_pipe_comes_out_whole(run):
    rest = "The café is open.\r\n".encode() * 10_000
    assert run("fix", stdin=WRONG + rest + WRONG) == RIGHT + rest + RIGHT


def test_a_line_is_answered_while_its_pipe_stays_open(program):
    line = b"It could have been wrapped here, so it waits. " + WRONG
    with subprocess.Popen([*program, "fix"], stdin=PIPE, stdout=PIPE, bufsize=0) as process:
        watchdog = threading.Timer(60, process.kill)
        watchdog.start()
        process.stdin.write(line)
        answer = process.stdout.readline()
        watchdog.cancel()
    assert answer == line.replace(WRONG, RIGHT)


def test_a_table_from_a_pipe_is_read_twice(run):
    patch = run("fix", "--diff", "--column", "a", stdin=b"a\r\n" + WRONG)
    assert patch.endswith(b"-" + WRONG + b"+" + RIGHT)


def test_a_workbook_is_checked_and_goes_into_a_pipe(run):
    with xlsxwriter.Workbook("a.xlsx") as book:
        book.add_worksheet().write_column(0, 0, ["note", WRONG.decode().strip()])
    assert b"becuase -> because" in run("check", "--column", "note", "a.xlsx", status=1)
    with zipfile.ZipFile(io.BytesIO(run("fix", "--column", "note", "a.xlsx"))) as fixed:
        assert any(RIGHT.strip() in fixed.read(name) for name in fixed.namelist())


def test_redirected_output_is_utf_8(run, write):
    write("文档/é.txt", WRONG)
    assert "file=文档/é.txt," in run("check", "--format", "github", ".", status=1).decode()
    assert run("did-you-mean", "北京大雪", stdin="北京大学\n".encode()).decode().split() == [
        "北京大学"
    ]


def test_a_reader_that_has_gone(program, write):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*program, "fix"], input=WRONG, stdout=writer, stderr=PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_excluded_files_are_not_rewritten(run, write):
    files = [write(name, WRONG) for name in ("a.md", "b.md", "old/api/c.txt", "d.txt")]
    run("fix", "-w", ".", "--exclude", "*.md", "--exclude", str(Path("old/api")))
    assert [file.read_bytes() for file in files] == [WRONG, WRONG, WRONG, RIGHT]


def test_a_table_is_rewritten_in_place(run, write):
    table = write("a.csv", b"note\r\n" + WRONG)
    run("fix", "-w", "--column", "note", "a.csv")
    assert table.read_bytes() == b"note\r\n" + RIGHT


def test_names_that_differ_in_case_never_share_an_output(likelier, write):
    write("a/t.csv", "note\none\n"), write("b/T.csv", "note\ntwo\n")
    result = likelier("fix", "--column", "note", "a/t.csv", "b/T.csv", "-o", "out")
    assert "would both become" in result.stderr or len(list(Path("out").iterdir())) == 2


def test_a_loaded_model_can_be_trained_again(run, write):
    write("corpus.txt", "the zorblat was open\n" * 5)
    run("train", "corpus.txt", "-o", "a.likelier")
    run("train", "corpus.txt", "--base", "a.likelier", "-o", "a.likelier")
    assert b"zorblat" in run("suggest", "--model", "a.likelier", "zorblot")


def test_a_classifier_is_updated_in_place_from_a_pipe(likelier, run, write):
    write("a.csv", "sky,go\r\n" + "晴,yes\r\n雨,no\r\n" * 5)
    likelier("classify", "train", "a.csv", "--label", "go", "--plain", "-o", "m")
    run("classify", "update", "m", "-", stdin=("sky,go\r\n" + "雪,ski\r\n" * 5).encode())
    assert "雪,ski," in likelier("classify", "predict", "m", stdin="sky\n雪\n".encode()).stdout
    assert sorted(path.name for path in Path().iterdir()) == ["a.csv", "m"]


@on_windows
def test_wildcards_name_files(run, write):
    write("a.md", WRONG), write("b.md", WRONG), write("c.txt", WRONG)
    found = json.loads(run("check", "--format", "json", "*.md", status=1))
    assert [typo["file"] for typo in found] == ["a.md", "b.md"]


@on_windows
def test_a_walk_follows_no_junction(run, write):
    import _winapi

    outside, inside = write("outside/a.txt", WRONG), write("project/b.txt", WRONG)
    _winapi.CreateJunction(str(outside.parent.resolve()), str(Path("project/link")))
    run("fix", "-w", "project")
    assert (outside.read_bytes(), inside.read_bytes()) == (WRONG, RIGHT)
