"""A full disk, a read-only folder, a closed pipe and Ctrl-C."""

import errno
import os
import resource
import signal
import subprocess
from pathlib import Path
from subprocess import PIPE

import pytest

from likelier.checker.document import Document
from likelier.errors import LikelierError
from likelier.spelling.results import Edit

TEXT = b"review\n" + b"We left becuase it rained.\n" * 5000
PRINTING = [
    ["fix"],
    ["fix", "a.txt"],
    ["fix", "--diff", "a.txt"],
    ["fix", "--column", "review", "a.txt"],
    ["check", "a.txt"],
]
REWRITING = [["fix", "-w", "a.txt"], ["fix", "-w", "--column", "review", "a.txt"]]


@pytest.fixture(autouse=True)
def path(scratch_folder, write):
    """Whatever happens, the file stays whole and no draft is left."""
    yield write("a.txt", TEXT)
    assert [(path.name, path.read_bytes()) for path in Path().iterdir()] == [("a.txt", TEXT)]


@pytest.mark.parametrize("arguments", PRINTING)
def test_a_closed_pipe(program, arguments):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*program, *arguments], input=TEXT, stdout=writer, stderr=PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("arguments", PRINTING)
def test_printing_to_a_full_disk(program, arguments):
    with Path("/dev/full").open("wb") as full:
        done = subprocess.run([*program, *arguments], input=TEXT, stdout=full, stderr=PIPE)
    assert (done.returncode, done.stderr) == (2, b"Error: No space left on device\n")


@pytest.mark.parametrize("arguments", REWRITING)
def test_a_disk_that_fills_during_a_rewrite(program, arguments):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(TEXT) // 2, len(TEXT) // 2))

    done = subprocess.run([*program, *arguments], preexec_fn=limit, stderr=PIPE)
    assert (done.returncode, done.stderr) == (2, b"Error: a.txt: File too large\n")


@pytest.mark.parametrize("arguments", REWRITING)
def test_a_read_only_folder(likelier, monkeypatch, arguments):
    def refuse(name, *_):  # permissions would not stop root
        raise OSError(errno.EROFS, "Read-only file system", os.fspath(name))

    with monkeypatch.context() as patch:
        patch.setattr(os, "open", refuse)
        result = likelier(*arguments)
    assert (result.exit_code, result.stderr) == (2, "Error: a.txt: Read-only file system\n")


@pytest.mark.parametrize("arguments", REWRITING)
def test_ctrl_c_during_a_rewrite(likelier, monkeypatch, arguments):
    monkeypatch.setattr(os, "fsync", lambda _: signal.raise_signal(signal.SIGINT))
    result = likelier(*arguments)
    assert (result.exit_code, result.stderr) == (130, "")


def test_ctrl_c_at_a_question(program):
    with subprocess.Popen([*program, "fix", "-i", "a.txt"], stdin=PIPE, stderr=PIPE) as fix:
        fix.stdin.write(b"y\n")
        fix.stdin.flush()
        next(line for line in fix.stderr if line.startswith(b"a.txt:3:"))
        fix.send_signal(signal.SIGINT)
        assert fix.wait() == 130
        assert b"Traceback" not in fix.stderr.read()


def test_an_edit_by_someone_else_is_not_overwritten(path):
    document = Document.decode(path, b"An older text.")
    with pytest.raises(LikelierError, match="changed while"):
        document.rewrite([Edit(0, 2, "The")])
