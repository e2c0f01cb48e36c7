import json
from pathlib import Path

import pytest

from likelier.io.settings import find_settings

TYPO = "We stayed in becuase it rained.\n"


def flagged(result):
    return sorted({finding["file"] for finding in json.loads(result.stdout)})


@pytest.mark.parametrize(
    "glob, left",
    [
        ("*.md", ["docs/old/c.txt"]),
        ("old", ["a.md", "docs/b.md"]),
        ("docs/*.md", ["a.md", "docs/old/c.txt"]),
        ("./docs/", ["a.md"]),
    ],
)
def test_exclude_holds_for_folders_and_named_files(likelier, write, glob, left):
    names = ["a.md", "docs/b.md", "docs/old/c.txt"]
    for name in names:
        write(name, TYPO)
    for paths in (["."], names):
        assert flagged(likelier("check", "--format=json", "--exclude", glob, *paths)) == left
    likelier("fix", "-w", "--exclude", glob, ".")
    assert [name for name in names if Path(name).read_text() != TYPO] == left


def test_exclude_in_a_folder_elsewhere(likelier, write, monkeypatch):
    write("there/a.md", TYPO), write("there/docs/b.md", TYPO)
    monkeypatch.chdir(write("here/x", "").parent)
    for glob in ("docs/*.md", "../there/docs"):
        result = likelier("check", "--format=json", "--exclude", glob, "../there")
        assert flagged(result) == ["../there/a.md"]


def test_standard_input_takes_the_format_and_settings_of_its_name(likelier, write):
    write("sub/likelier.toml", 'words = ["definately"]')
    code = 'x = "becuase é"  # We stayed in becuase it definately rained.\r\n'
    result = likelier("check", "--stdin-filename", "sub/new.py", "-", stdin=code)
    assert [line.split(" ->")[0] for line in result.stdout.splitlines()] == [
        *("sub/new.py:1:6: becuase", "sub/new.py:1:33: becuase")
    ]
    fixed = likelier("fix", "--stdin-filename", "sub/new.py", stdin=code.encode("cp1252"))
    assert fixed.stdout_bytes == code.replace("in becuase", "in because").encode("cp1252")
    assert not Path("sub/new.py").exists()


def test_excluded_input_passes_through(likelier, write):
    write("likelier.toml", 'exclude = ["*.md"]\nstdin-filename = "a.md"')
    assert likelier("fix", "--force-exclude", stdin=TYPO).stdout == TYPO
    assert likelier("check", "--force-exclude", "-", stdin=TYPO).exit_code == 0
    assert likelier("check", "-", stdin=TYPO).stdout.startswith("a.md:1:14")


@pytest.mark.parametrize("heading", ["", "[tool.likelier]\n"])
def test_likelier_toml_wins_over_pyproject(likelier, write, heading):
    write("a.md", TYPO), write("b.md", TYPO)
    write("pyproject.toml", '[tool.likelier]\nexclude = ["a.md"]')
    write("likelier.toml", heading + 'exclude = ["b.md"]')
    assert flagged(likelier("check", "--format=json", ".")) == ["a.md"]


@pytest.mark.parametrize(
    "line, message",
    [
        ("exlcude = []", "Did you mean 'exclude'?"),
        ("word_files = []", "Did you mean 'word-files'?"),
        ("zzz = 1", "The settings are model"),
        ('strict = "yes"', "must be true or false"),
        ('columns = ["a"]', "columns must be like"),
    ],
)
def test_a_bad_setting_is_explained(likelier, write, line, message):
    write("likelier.toml", line)
    result = likelier("check", ".")
    assert (result.exit_code, message in result.stderr) == (2, True)


def test_a_dialect_is_a_name_and_no_path(write):
    write("likelier.toml", 'model = "en-GB"')
    assert find_settings(Path.cwd()).model == "en-GB"
