"""A stranger's project reaches nothing outside itself."""

import os
from pathlib import Path

import pytest

TYPO = "We stayed in becuase it rained. Ask Zorblatt.\n"


@pytest.fixture(params=[".git/HEAD", "pyproject.toml"])
def check(request, likelier, write):
    write("private.txt", "Zorblat\n")
    write(f"project/{request.param}", "")
    write("project/a.md", TYPO)

    def run(settings=None):
        if settings:
            write("project/likelier.toml", settings)
        result = likelier("check", "project")
        assert "Zorblat\n" not in result.output
        return result.exit_code, result.stderr

    return run


@pytest.mark.parametrize("key", ['word-files = ["%s"]', 'model = "%s"', 'stdin-filename = "%s"'])
@pytest.mark.parametrize("path", ["../private.txt", "link", "out/private.txt", "pipe", ".GIT/x"])
def test_a_path_is_a_regular_file_of_the_project(check, key, path):
    Path("project/link").symlink_to("../private.txt")
    Path("project/out").symlink_to("..")
    os.mkfifo("project/pipe")
    status, message = check(key % path)
    assert status == 2
    assert ("is not a regular file" if path == "pipe" else "leads outside") in message


def test_a_package_may_use_the_words_of_its_repository(likelier, write):
    write(".git/HEAD", ""), write("words.txt", "becuase\n"), write("a/b.md", TYPO)
    write("a/likelier.toml", 'word-files = ["../words.txt"]')
    assert "becuase" not in likelier("check", "a").output


def test_a_home_folder_is_no_project(likelier, write, monkeypatch):
    monkeypatch.setenv("HOME", str(Path.cwd()))
    write(".git/HEAD", ""), write("private.txt", "Zorblat\n"), write("a/b.md", TYPO)
    write("a/likelier.toml", 'word-files = ["../private.txt"]')
    assert "leads outside" in likelier("check", "a").stderr


@pytest.mark.parametrize("name", [".likelier-words.txt", "likelier.toml", "sub/pyproject.toml"])
def test_a_link_out_of_the_project_is_refused(check, name):
    Path("project/sub").mkdir()
    Path("project", name).symlink_to(Path("private.txt").resolve())
    status, message = check()
    assert status == 2 and "leads outside" in message


@pytest.mark.parametrize("name", [".likelier-words.txt", "likelier.toml", ".gitignore"])
def test_a_pipe_is_not_opened(check, name):
    os.mkfifo(f"project/{name}")
    assert check()[0] == 1


def test_a_link_to_a_gitignore_is_not_followed(check, write):
    Path("project/.gitignore").symlink_to(write("rules", "*").resolve())
    assert check()[0] == 1


def test_a_hook_rewrites_nothing_through_a_link(likelier, write):
    outside = write("outside.md", TYPO)
    write("project/.git/HEAD", "")
    Path("project/a.md").symlink_to("../outside.md")
    assert likelier("fix", "-w", "--force-exclude", "project/a.md").exit_code == 0
    assert outside.read_text() == TYPO


@pytest.mark.parametrize("name", ["..", "net", "../absent"])
def test_a_neural_model_lies_in_the_project(check, write, name):
    write("project/net/config.json", "{}")
    Path("project/net/vocab.txt").symlink_to("../../private.txt")
    status, message = check(f'neural-model = "{name}"')
    assert status == 2 and "The setting neural-model" in message


def test_settings_download_no_model(check, monkeypatch):
    hub = pytest.importorskip("huggingface_hub")
    monkeypatch.setattr(hub, "snapshot_download", lambda *_, **__: pytest.fail("downloaded"))
    status, message = check('neural-model = "stranger/anything"')
    assert status == 2 and "--neural-model stranger/anything" in message


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("words = " + "[" * 5000 + "]" * 5000, "nested too deeply"),
        ("columns = " + "{a = " * 5000 + "1" + "}" * 5000, "nested too deeply"),
        ("a" + '.b . "c"' * 100_000 + " = 1", "nested too deeply"),
        (r'word-files = ["a\u0000"]', "NUL"),
        (r'model = "a\u0000"', "NUL"),
        (r'columns = { "\u0000" = ["a"] }', "NUL"),
        ("words = ['\0']", "not valid TOML"),
        (f'model = "{"a" * 5000}"', "too long"),
    ],
    ids=range(8),
)
def test_malformed_settings_are_an_error(check, settings, cause):
    status, message = check(settings)
    assert status == 2 and cause in message
