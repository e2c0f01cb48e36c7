"""German is the real dictionary, which `make test` fetches. The others are written here."""

from itertools import islice
from pathlib import Path

import pytest

from likelier import Corrector
from likelier.spelling import installed, named_models
from likelier.spelling.training import dictionaries, habits, usage

FETCHED = Path(__file__).parents[3] / "build" / "hunspell"


def shrink(patch, words):
    """Learn from only the commonest words of each list, which takes a fraction of the time."""
    frequencies, lists = usage.frequencies, usage._lists
    few = "de", "en", "fr", "tr"
    patch.setattr(usage, "_lists", lambda size: {code: lists("small")[code] for code in few})
    patch.setattr(usage, "frequencies", lambda *names: islice(frequencies(*names), words))
    patch.setattr(dictionaries, "MOST_CHECKED", words)
    patch.setattr(dictionaries, "COMPOUNDS_CHECKED", words // 10)
    patch.setattr(habits, "MOST_PAIRS", 100)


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
def install(write, tmp_path, monkeypatch):
    """Put a dictionary on a machine that has no other, and an empty cache."""
    monkeypatch.setenv("DICPATH", str(tmp_path / "dictionaries"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(installed, "SYSTEM_FOLDERS", ())
    shrink(monkeypatch, 500)

    def create(name, stems="kala talo", rules="", encoding="UTF-8"):
        lines = [str(len(stems.split())), *stems.split(), ""]
        write(f"dictionaries/{name}.aff", f"SET {encoding}\n{rules}".encode(encoding))
        return write(f"dictionaries/{name}.dic", "\n".join(lines).encode(encoding))

    return create


@pytest.fixture
def builds(monkeypatch):
    """The name of each model that gets built for the cache."""
    names, build = [], named_models._build
    monkeypatch.setattr(
        named_models, "_build", lambda *parts: (names.append(parts[1]), build(*parts))
    )
    return names
