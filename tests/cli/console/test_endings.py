"""A full disk, a read-only folder, closed streams, signals and too little memory."""

import errno
import os
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path
from subprocess import PIPE

import pytest

from likelier.checker.document import Document
from likelier.errors import LikelierError
from likelier.io.decoding import UTF_8
from likelier.spelling.results import Edit

TEXT = b"review\n" + b"We left becuase it rained.\n" * 5000
PRINTING = [
    ["fix"],
    ["fix", "a.txt"],
    ["fix", "--diff", "a.txt"],
    ["fix", "--column", "review", "a.txt"],
    ["fix", "--diff", "--column", "review", "a.txt"],
    ["check", "a.txt"],
]
REWRITING = [["fix", "-w", "a.txt"], ["fix", "-w", "--column", "review", "a.txt"]]


@pytest.fixture
def program(program):
    """With no progress, which any job would show on a busy machine."""
    quiet = "from likelier.runtime import progress; progress.QUIET_SECONDS = float('inf')"
    return [
        program[0],
        "-c",
        f"{quiet}; import runpy; runpy.run_module('likelier', {{}}, '__main__')",
    ]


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
    document = Document(path, "An older text.", UTF_8)
    with pytest.raises(LikelierError, match="changed while"):
        document.rewrite([Edit(0, 2, "The")])


@pytest.mark.parametrize(
    "arguments", [*PRINTING[:4], ["check", "a.txt"], ["suggest", *["teh"] * 60]]
)
def test_a_short_write_is_an_error_when_unbuffered(program, arguments, tmp_path_factory):
    """The limit falls inside the last write, so that no later one can fail."""
    size = len(subprocess.run([*program, *arguments], input=TEXT, capture_output=True).stdout)
    with (tmp_path_factory.mktemp("out") / "out").open("wb") as out:
        done = subprocess.run(
            [*program, *arguments],
            input=TEXT,
            stdout=out,
            stderr=PIPE,
            env=os.environ | {"PYTHONUNBUFFERED": "1"},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size - 1, size - 1)),
        )
    assert (done.returncode, done.stderr) == (2, b"Error: File too large\n")


@pytest.mark.parametrize("arguments", [*PRINTING, ["birthday", "23"], ["--help"]])
def test_closed_standard_output(program, arguments):
    command = [*program, *arguments]
    done = subprocess.run(command, input=TEXT, stderr=PIPE, preexec_fn=lambda: os.close(1))
    assert (done.returncode, done.stderr) == (2, b"Error: Standard output is closed.\n")


def test_rewriting_needs_neither_stream(program, tmp_path_factory):
    (other := tmp_path_factory.mktemp("other") / "b.txt").write_bytes(TEXT)
    subprocess.run(
        [*program, "fix", "-w", other], preexec_fn=lambda: os.closerange(1, 3), check=True
    )
    assert other.read_bytes() == TEXT.replace(b"becuase", b"because")


@pytest.mark.parametrize("arguments", [["fix", "-w", "."], ["check", "absent"], ["--help"]])
def test_a_closed_pipe_on_both_streams(program, arguments, tmp_path_factory):
    (folder := tmp_path_factory.mktemp("other")).joinpath("b.txt").write_bytes(TEXT)
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*program, *arguments], cwd=folder, stdout=writer, stderr=writer)
    os.close(writer)
    assert done.returncode == 141


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_leaves_no_draft(program, number):
    with subprocess.Popen(
        [*program, "fix", "-o", "a.txt"],
        stdin=PIPE,
        stderr=PIPE,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    ) as fix:
        while not list(Path().glob(".likelier-*")) and fix.poll() is None:
            time.sleep(0.01)
        fix.send_signal(number)
        assert (fix.wait(), fix.stderr.read()) == (128 + number, b"")


def test_running_out_of_memory(program):
    with Path("/dev/zero").open("rb") as endless:
        done = subprocess.run(
            [*program, "check", "-"],
            stdin=endless,
            stderr=PIPE,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2**29, 2**29)),
        )
    assert (done.returncode, done.stderr) == (2, b"Error: Out of memory.\n")


@pytest.mark.parametrize(
    ("ending", "status"), [("sys.exit(3)", 3), ("sys.exit('No.')", 1), ("1 / 0", 1), ("None", 0)]
)
def test_a_quick_exit_keeps_the_status_the_output_and_the_handlers(ending, status):
    code = (
        "import atexit, sys; from likelier.cli.console.endings import run_program\n"
        f"run_program(lambda: (atexit.register(print, 'b', end=''), print('a', end=''), {ending}))"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True)
    assert (done.stdout, done.returncode) == (b"ab", status)
