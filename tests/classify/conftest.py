import shutil

import pytest
from classifier_data import EXAMPLES, classify


@pytest.fixture(scope="session")
def tickets_model(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "tickets.likelier"
    classify("train", EXAMPLES / "tickets.csv", "--label", "team", "-o", path)
    return path


@pytest.fixture
def folder(tmp_path, monkeypatch, tickets_model):
    """A working folder with the sample tables, and `model` trained on tickets.csv."""
    for name in ("tickets.csv", "new-tickets.csv", "marry.csv"):
        shutil.copy(EXAMPLES / name, tmp_path)
    shutil.copy(tickets_model, tmp_path / "model")
    monkeypatch.chdir(tmp_path)
    return tmp_path
