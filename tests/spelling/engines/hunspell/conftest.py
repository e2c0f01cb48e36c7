"""German is the real dictionary, which `make test` fetches. The others are written here."""

from pathlib import Path

import pytest
from dictionary_fixtures import install, shrink  # noqa: F401

from likelier import Corrector
from likelier.spelling import registry

FETCHED = Path(__file__).parents[4] / "build" / "hunspell"


@pytest.fixture(scope="session")
def german_machine(tmp_path_factory):
    """The environment of a machine that has used German once."""
    assert (FETCHED / "de_DE.dic").exists(), "Run: make build/hunspell/de_DE.dic"
    environment = {"DICPATH": str(FETCHED), "XDG_CACHE_HOME": str(tmp_path_factory.mktemp("cache"))}
    with pytest.MonkeyPatch.context() as patch:
        for name, value in environment.items():
            patch.setenv(name, value)
        shrink(patch, 20_000)
        Corrector.load("de")
    return environment


@pytest.fixture
def de(german_machine, monkeypatch):
    for name, value in german_machine.items():
        monkeypatch.setenv(name, value)
    return Corrector.load("de")


@pytest.fixture
def builds(monkeypatch):
    """The name of each model that gets built for the cache."""
    names, build = [], registry._build
    monkeypatch.setattr(registry, "_build", lambda *parts: (names.append(parts[1]), build(*parts)))
    return names
