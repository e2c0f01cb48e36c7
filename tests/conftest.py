import math
import os
import random
import signal
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from likelier import Corrector
from likelier.cli import main
from likelier.runtime import progress

# Each core has a worker already, and threads of torch or NumPy that spin would only slow them.
os.environ["OMP_NUM_THREADS"] = "1"

# A background job starts with SIGINT ignored, and so would each program that a test interrupts.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

SENTENCES = [
    "Teh door was open, and their was alot of noise.",
    "A glass of watre, plese.",
    'She said "hello" to the resturant\'s owner.',
    "Run `git comit` before you recieve the café's bill.",
    "Nothing is wrong here.",
    "speling",
    "zorblatt",
    "",
]


@pytest.fixture(autouse=True)
def no_progress(monkeypatch):
    """On a busy machine any job is long enough to show progress, so tests must ask for it."""
    monkeypatch.setattr(progress, "QUIET_SECONDS", math.inf)


@pytest.fixture(scope="session")
def en():
    return Corrector.load("en")


@pytest.fixture(scope="session")
def texts():
    """Enough rows for several batches, no two alike, so that any change of order shows."""
    chance = random.Random(1)
    return SENTENCES + [f"{chance.choice(SENTENCES)} {row}" for row in range(8000)]


@pytest.fixture
def custom(tmp_path):
    """A corrector whose file is gone. It turns "zorblatt" into "zorblat"."""
    path = tmp_path / "custom.likelier"
    Corrector.train(["the zorblat was open"] * 5, channel="nearest").save(path)
    corrector = Corrector.load(path, channel="nearest")
    path.unlink()
    return corrector


@pytest.fixture
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def likelier(scratch_folder):
    """Run the command line in this process."""

    def run(*arguments, stdin=None):
        return CliRunner().invoke(main, arguments, input=stdin, catch_exceptions=False)

    return run


@pytest.fixture
def program(scratch_folder):
    """The start of a command that runs it in a process of its own."""
    return [sys.executable, "-m", "likelier"]


@pytest.fixture
def write(scratch_folder):
    """Create a file and its folders, with exactly these bytes or this UTF-8."""

    def create(name, content):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return create
