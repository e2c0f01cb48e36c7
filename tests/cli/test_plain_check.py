"""`check` with paths alone, which the program runs without Click."""

import subprocess
import sys

import pytest

PROGRAM = """
import atexit, sys
from likelier.cli import run
sys.addaudithook(lambda event, a: event == "import" and a[0] in SLOW and print("imports", a[0]))
SLOW = "click", "dataclasses", "logging"
run()
"""


def program(*arguments):
    command = [sys.executable, "-c", PROGRAM, *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.fixture(autouse=True)
def project(write):
    write(".git/HEAD", "")
    write(".gitignore", "b.md\n")
    write(".codespellrc", "[codespell]\nignore-words-list = mesage\n")
    write("a.py", "def recieve_mail():\n    pass  # We recieve the mesage here.\n")
    write("b.md", "A glass of watre.\n")
    write("c.txt", "All is well.\n")


@pytest.mark.parametrize(
    "arguments",
    [["."], ["c.txt"], ["a.py", "b.md"], ["--force-exclude", "b.md"], ["b.md", "--force-exclude"]],
)
def test_it_says_what_click_s_command_says_and_imports_nothing_slow(likelier, arguments):
    plain, full = program("check", *arguments), likelier("check", *arguments)
    assert (plain.returncode, plain.stdout) == (full.exit_code, full.stdout)
    assert plain.stderr == full.stderr


@pytest.mark.parametrize("arguments", [["absent.md"], [""], ["--strict"], ["--force-exclude"]])
def test_anything_else_goes_to_click(write, arguments):
    write("--strict", "A file may be named as an option is.")
    result = program("check", *arguments)
    assert "imports click" in result.stdout and "Usage:" in result.stderr


def test_a_bad_setting_is_named_with_a_guess(write):
    write("likelier.toml", "exlcude = []")
    result = program("check", "c.txt")
    assert result.returncode == 2 and "Did you mean 'exclude'?" in result.stderr
