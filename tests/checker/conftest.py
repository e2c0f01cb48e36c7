import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from likelier.cli import main


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def likelier():
    """Run the command line in this process."""

    def run(*arguments, stdin=None):
        return CliRunner().invoke(main, arguments, input=stdin, catch_exceptions=False)

    return run


@pytest.fixture
def program():
    """The start of a command that runs it in a process of its own."""
    return [sys.executable, "-m", "likelier"]


@pytest.fixture
def write():
    """Create a file and its folders, with exactly these bytes or this UTF-8."""

    def create(name, content):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return create
