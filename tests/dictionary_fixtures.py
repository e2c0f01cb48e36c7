"""Small Hunspell dictionaries for tests: `from dictionary_fixtures import install`."""

from itertools import islice

import pytest

from likelier.spelling.engines.hunspell import installed
from likelier.spelling.training.hunspell import channel, frequencies, recipe


def shrink(patch, words):
    """Learn from only the commonest words of each list, which takes a fraction of the time."""
    listed, lists = frequencies.commonest, frequencies._lists
    few = "de", "en", "fr", "tr"
    patch.setattr(frequencies, "_lists", lambda size: {code: lists("small")[code] for code in few})
    patch.setattr(frequencies, "commonest", lambda *names: islice(listed(*names), words))
    patch.setattr(recipe, "MOST_CHECKED", words)
    patch.setattr(recipe, "COMPOUNDS_CHECKED", words // 10)
    patch.setattr(channel, "MOST_PAIRS", 100)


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
