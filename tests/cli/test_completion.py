"""Shell completion, as Click's script for bash asks for it."""

import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from likelier.cli.group import COMMANDS, main


def asking(line):
    return {
        "_LIKELIER_COMPLETE": "bash_complete",
        "COMP_WORDS": line,
        "COMP_CWORD": str(line.count(" ")),
    }


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("likelier che", "plain,check"),
        ("likelier classify pre", "plain,predict"),
        ("likelier check --format s", "plain,sarif"),
        ("likelier fix --encoding none --confidence x --di", "plain,--diff"),
        ("likelier check do", "file,do"),
        ("likelier fix -o ou", "file,ou"),
        ("likelier suggest --model mi", "file,mi"),
        ("likelier birthday --plot cu", "file,cu"),
    ],
)
def test_answers(line, answer):
    assert CliRunner().invoke(main, env=asking(line)).output.split() == [answer]


def test_listing_every_command_loads_no_model_and_nothing_heavy():
    script = """
import atexit, sys
sys.addaudithook(lambda event, a: event == "open" and ".likelier" in str(a[0]) and print(a[0]))
atexit.register(lambda: print(*{"numpy", "polars", "torch", "pygls", "dask"} & set(sys.modules)))
from likelier.cli import main
main(prog_name="likelier")
"""
    env = os.environ | asking("likelier ")
    output = subprocess.check_output([sys.executable, "-c", script], env=env, text=True)
    assert output.split() == [f"plain,{name}" for name in COMMANDS]
