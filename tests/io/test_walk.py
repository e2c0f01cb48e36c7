import os
import random
import subprocess
from pathlib import Path

import pytest

from likelier.io.walk import find_files

FOLDERS = ["", "a/", "b/", "a/a/", "a/b/", "b/{{x}}/", "a/b/é/"]
FILES = [folder + name for folder in FOLDERS for name in ("a.md", "b.txt", "c", "\udcff.md")]
PARTS = ["*", "*", "**", "*.md", "*.txt", "a", "b", "a*", "?", "[ab]", "[!a]*", "a.md", "é", "b "]
PARTS += ["{a,b}", "{{x}}", "[[:alpha:]].md", "\\a", "[", "#", "\udcff*"]


@pytest.fixture
def found(write):
    subprocess.run(["git", "init", "-q"], check=True)
    for name in FILES:
        write(name, "")

    def run(*names, **options):
        entries = find_files(list(map(Path, names)), pytest.fail, **options)
        return {entry.path.as_posix() for entry in entries} & set(FILES)

    return run


def rule(chance):
    path = "/".join(chance.choices(PARTS, k=chance.choice([1, 1, 1, 2, 3])))
    return chance.choice(["", "", "/", "!", "!", "!/"]) + path + chance.choice(["", "", "/"])


def test_random_rules_ignore_what_git_ignores(found, write):
    outcomes = set()
    for seed in range(200):
        chance = random.Random(seed)
        for name in (".git/info/exclude", ".gitignore", "a/.gitignore", "a/b/.gitignore"):
            write(name, os.fsencode("\n".join(rule(chance) for _ in range(chance.randrange(5)))))
        git = ["git", "-c", f"core.excludesFile={os.devnull}", "check-ignore", "-z", "--stdin"]
        ignored = subprocess.run(git, input=os.fsencode("\0".join(FILES)), capture_output=True)
        kept = set(FILES) - set(os.fsdecode(ignored.stdout).split("\0"))
        assert found(".") == found(*FILES, force_exclude=True) == kept, seed
        outcomes.add(frozenset(kept))
    assert len(outcomes) > 50


def test_a_list_of_what_to_keep(found, write):
    write(".gitignore", "*\n!*/\n!*.md\n")
    assert found(".") == found(".", "a/b") == {name for name in FILES if name.endswith(".md")}


def test_gitignore_cannot_undo_the_exclude_setting(found, write):
    write(".gitignore", "!*.md\n")
    write("pyproject.toml", '[tool.likelier]\nexclude = ["*.md"]\n')
    assert found(".") == {name for name in FILES if not name.endswith(".md")}
