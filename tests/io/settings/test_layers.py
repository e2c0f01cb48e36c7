import json
from pathlib import Path

import pytest

from likelier.io.settings import settings_for

TEXT = "We met at the resturant, becuase it rained.\n"


@pytest.fixture
def found(likelier):
    def run(*arguments):
        words = {}
        for typo in json.loads(likelier("check", "--format=json", *arguments).stdout):
            words.setdefault(typo["file"], []).append(typo["word"])
        return words

    return run


def of(name):
    return settings_for(Path(name).resolve())


def test_lists_add_up_and_the_nearest_value_wins(write):
    write("pyproject.toml", '[tool.likelier]\nwords = ["a"]\nstrict = true\nmodel = "en-US"')
    write("docs/likelier.toml", 'words = ["b"]\nmodel = "en-GB"')
    settings = of("docs/deep/a.md")
    assert (settings.words, settings.strict, settings.model) == (("a", "b"), True, "en-GB")
    write("docs/likelier.toml", 'words = ["b"]\ninherit = false')
    assert (of("docs/a.md").words, of("docs/a.md").strict) == (("b",), False)


def test_nothing_is_inherited_from_outside_the_repository(write):
    write("likelier.toml", "strict = true")
    write("clone/.git/HEAD", "")
    assert not of("clone/a.md").strict


def test_later_and_nearer_overrides_win(write):
    write(
        "likelier.toml",
        """
        confidence = 0.6
        [[overrides]]
        paths = ["*.md", "!README.md"]
        confidence = 0.7
        [[overrides]]
        paths = ["/docs/de/"]
        confidence = 0.8
        """,
    )
    write("own/likelier.toml", "confidence = 0.9")
    names = "a.txt", "README.md", "docs/a.md", "docs/de/old/a.md", "own/a.md"
    assert [of(name).confidence for name in names] == [0.6, 0.6, 0.7, 0.8, 0.9]


def test_a_walk_and_named_files_agree(write, found):
    write(".git/HEAD", "")
    write("words.txt", "becuase")
    write(
        "likelier.toml",
        """
        exclude = ["old.md"]
        [[overrides]]
        paths = ["menus/"]
        word-files = ["words.txt"]
        exclude = ["*.txt"]
        """,
    )
    write("menus/fr/likelier.toml", 'words = ["resturant"]')
    names = ["a.txt", "menus/a.md", "menus/a.txt", "menus/fr/a.md", "menus/fr/old.md"]
    for name in names:
        write(name, TEXT)
    expected = {"a.txt": ["resturant", "becuase"], "menus/a.md": ["resturant"]}
    assert found(".") == found("--force-exclude", *names) == found("a.txt", "menus") == expected


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ('[overrides]\npaths = ["a"]', "[[overrides]]"),
        ("[[overrides]]\nstrict = true", "needs paths"),
        ('[[overrides]]\npaths = ["a"]\nstrct = true', "Did you mean 'strict'"),
        ('[[overrides]]\npaths = ["a"]\ninherit = false', "cannot be set for some paths"),
        ('[[overrides]]\npaths = ["a"]\nword-files = ["../private.txt"]', "leads outside"),
    ],
)
def test_a_malformed_override_is_an_error(likelier, write, settings, cause):
    write("likelier.toml", settings)
    result = likelier("check", ".")
    assert result.exit_code == 2 and cause in result.stderr
