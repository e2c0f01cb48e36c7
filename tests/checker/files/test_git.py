import subprocess
from pathlib import Path

import pytest

TYPO = "We stayed in becuase it rained.\n"


def git(*arguments):
    identity = "-c", "user.name=a", "-c", "user.email=a@example.com"
    subprocess.run(["git", *identity, *arguments], check=True, capture_output=True)


@pytest.fixture
def branches(write):
    """`topic` adds a typo. Since it left `main`, that has mended an older one."""
    git("init", "-b", "main", "origin")
    for branch, name, text in [
        ("-Bmain", "old.txt", TYPO),
        ("-btopic", "new.txt", TYPO),
        ("main", "old.txt", "Mended.\n"),
    ]:
        git("-C", "origin", "checkout", branch), write(f"origin/{name}", text)
        git("-C", "origin", "add", "."), git("-C", "origin", "commit", "-m", name)
    return Path("origin").resolve().as_uri()


def test_a_clone_too_shallow_for_a_merge_base_is_refused(likelier, branches):
    git("clone", "--depth=1", "--no-single-branch", "--branch=topic", branches, "clone")
    result = likelier("check", "--since=origin/main", "clone")
    assert (result.exit_code, result.stdout) == (2, "") and "--unshallow" in result.stderr
    git("-C", "clone", "fetch", "--unshallow")
    assert likelier("check", "--since=origin/main", "clone").stdout.startswith("clone/new.txt")


def test_a_shallow_merge_is_compared_with_its_parent(likelier, branches):
    git("-C", "origin", "checkout", "-b", "pull"), git("-C", "origin", "merge", "topic")
    git("clone", "--depth=1", "--no-single-branch", "--branch=pull", branches, "clone")
    assert likelier("check", "--since=origin/main", "clone").stdout.startswith("clone/new.txt")


@pytest.mark.parametrize(
    "key",
    [
        "core.fsmonitor",
        "filter.a.b.clean",
        "filter.a.b.process",
        "diff.a.textconv",
        "diff.external",
    ],
)
def test_git_runs_no_program_that_the_repository_names(likelier, write, branches, key):
    program = write("origin/.git/hooks/post-index-change", f"#!/bin/sh\ntouch {Path.cwd()}/ran\n")
    program.chmod(0o755)
    git("-C", "origin", "config", key, str(program.resolve()))
    git("-C", "origin", "config", "filter.a.b.required", "true")
    write("origin/.gitattributes", "* filter=a.b diff=a\n")
    write("origin/likelier.toml", 'since = "main"')
    assert likelier("check", "origin").exit_code == 0  # with a stale index, which Git refreshes
    write("origin/old.txt", "Mended.\n" + TYPO)
    assert likelier("check", "origin").stdout.startswith("origin/old.txt:2:")
    assert not Path("ran").exists()


def test_only_the_command_line_makes_a_partial_clone_fetch(likelier, write, branches):
    git("-C", "origin", "config", "uploadpack.allowFilter", "true")
    git("clone", "--filter=blob:none", branches, "clone")
    write("clone/old.txt", "Mended.\n" + TYPO), write("clone/likelier.toml", 'since = "HEAD~"')
    assert likelier("check", "clone").exit_code == 2
    assert likelier("check", "--since=HEAD~", "clone").exit_code == 0
