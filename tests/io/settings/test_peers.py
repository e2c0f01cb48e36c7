"""Each tool's settings spare the first typo of TEXT, and leave the second to be found."""

import json
import os
from pathlib import Path

import pytest

from likelier.checker.workspace import Workspace
from likelier.io.settings import settings_for
from likelier.servers.ispell import Speller

TEXT = "We met at the resturant.\n\nThis is definately the last version.\n"
WORDS = '{"words": ["Resturant"]}'
DEFINED = '"dictionaryDefinitions": [{"name": "ours", "path": "./lists/ours.txt"}]'
SPARING = [
    {".codespellrc": "[codespell]\nignore-words-list = foo,\n  resturant\nquiet-level = 3\n"},
    {".codespellrc": '[codespell]\rignore-words-list = "foo, resturant"  # ours\r'},
    {"setup.cfg": "\ufeff[flake8]\r\nx = 1%\r\n[codespell]\r\nignore-words-list: resturant\r\n"},
    {"pyproject.toml": '[tool.codespell]\nignore-words-list = ["foo", "resturant"]\ncount = true'},
    {".codespellrc": "[codespell]\nignore-words = a.txt, b", "a.txt": "x", "b": "resturant \r\n"},
    {".codespellrc": "[codespell]\nexclude-file = lines", "lines": "We met at the resturant.\n"},
    {".codespellrc": "[codespell]\nignore-regex = ^We[^!]*$"},
    {".codespellrc": "[codespell]\nignore-regex = (?<=the )\\w+"},
    {".codespellrc": "[codespell]\nignore-multiline-regex = met.*This"},
    {"_typos.toml": '[default.extend-words]\nResturant = "Resturant"'},
    {".typos.toml": '[default.extend-identifiers]\nresturant = "resturant"'},
    {"typos.toml": "[default]\nextend-ignore-re = ['(?Rm)^We.*$']"},
    {"typos.toml": "[default]\nextend-ignore-words-re = ['^rest']"},
    {"typos.toml": "[default]\nextend-ignore-identifiers-re = ['\\Arest\\p{Ll}+\\z']"},
    {"typos.toml": "[type.md.extend-words]\nresturant = 'resturant'"},
    {"typos.toml": "[type.x]\nextend-glob = ['{a,b}.*']\nextend-ignore-re = ['\\<rest']"},
    {"pyproject.toml": "[tool.typos.default]\nextend-ignore-re = ['rest']"},
    {"Cargo.toml": "[workspace.metadata.typos]\ndefault.extend-ignore-re = ['rest']"},
    {"cspell.json": '/* ours */ {"words": ["rest\\u0075rant",], // it is\n}'},
    {".vscode/cSpell.json": WORDS},
    {".config/cspell.yaml": "ignoreWords:\n  - no\n  - resturant # ours\n"},
    {"package.json": f'{{"cspell": {WORDS}}}'},
    {"package.json": '{"devDependencies": {"cspell": "9"}}', ".cspell.jsonc": WORDS},
    {"cspell.config.toml": 'words = ["resturant"]'},
    {"cspell.config.mjs": "import {d} from 'x'\nexport default d({words: ['resturant']})"},
    {"cspell.config.ts": "const c: C = { ignoreRegExpList: [/rest\\w+/g] }; export default c"},
    {"cspell.json": '{"import": ["@cspell/dict-x", "a/b.yml"]}', "a/b.yml": "words: [resturant]"},
    {"cspell.json": '{"import": "ours/c.json"}', "node_modules/ours/c.json": WORDS},
    {"cspell.json": f'{{{DEFINED}, "dictionaries": ["ours"]}}', "lists/ours.txt": "resturant* # a"},
    {"cspell.json": '{"ignoreRegExpList": ["P"], "patterns": [{"name": "p", "pattern": "REST"}]}'},
    {"cspell.json": '{"overrides": [{"filename": "**/*.{md,rst}", "words": ["resturant"]}]}'},
    {"cspell.json": '{"languageSettings": [{"languageId": "markdown", "words": ["resturant"]}]}'},
]  # fmt: skip
NOT_SPARING = [
    {".codespellrc": "[codespell]\nignore-words-list = Resturant"},
    {".codespellrc": "[codespell]\nignore-regex = x", "setup.cfg": "[codespell]\nignore-regex = r"},
    {"typos.toml": "[type.rust.extend-words]\nresturant = 'resturant'"},
    {"typos.toml": "", "_typos.toml": "[default.extend-words]\nresturant = 'resturant'"},
    {"cspell.json": f"{{{DEFINED}}}", "lists/ours.txt": "resturant"},
    {"cspell.json": '{"ignoreRegExpList": ["/REST/g"]}'},
    {"cspell.json": '{"overrides": [{"filename": "*.py", "words": ["resturant"]}]}'},
    {"cspell.json": WORDS, "likelier.toml": "other-checkers = false"},
    {"cspell.json": WORDS, "docs/likelier.toml": "other-checkers = false"},
    {"cspell.json": WORDS, "docs/likelier.toml": "inherit = false"},
    {"cspell.json": WORDS, "likelier.toml": "overrides = [{paths=['*.md'], other-checkers=false}]"},
]  # fmt: skip


@pytest.fixture
def check(likelier, write):
    def run(files, path="docs/a.md"):
        for name, text in ({".git/HEAD": "", "docs/a.md": TEXT} | files).items():
            write(name, text)
        result = likelier("check", "--format=json", path)
        found = json.loads(result.stdout)
        return [typo["word"] for typo in found if typo["file"] == "docs/a.md"], result.stderr

    return run


@pytest.mark.parametrize("files", SPARING)
def test_what_they_accept_is_spared(check, files):
    words, notes = check(files, ".")
    assert words == ["definately"]
    assert notes.count("Also read") == 1 and "Passed over" not in notes


@pytest.mark.parametrize("files", NOT_SPARING)
def test_and_nothing_else_is(check, files):
    assert check(files)[0] == ["resturant", "definately"]


@pytest.mark.parametrize(
    ("name", "settings", "left"),
    [
        (".codespellrc", "[codespell]\nskip = *.txt, old", ["a.md", "docs/a.md"]),
        (".codespellrc", "[codespell]\nskip = ./docs/*.txt", ["a.md", "docs/a.md", "old/a.md"]),
        (".codespellrc", "[codespell]\nskip = */old/*,./a.md", ["docs/a.md"]),
        (".codespellrc", "[codespell]\nskip = ./docs,a*", []),
        ("typos.toml", "files.extend-exclude = ['*.{md,txt}', '!/a.md']", ["a.md"]),
        ("typos.toml", "type.md.check-file = false", ["docs/old/b.txt"]),
        ("typos.toml", "default.check-file=false\ntype.txt.check-file=true", ["docs/old/b.txt"]),
        ("cspell.json", '{"ignorePaths": ["./a.md", "docs/**"]}', ["old/a.md"]),
        (".vscode/cspell.json", '{"ignorePaths": ["/old", "**/docs"]}', ["a.md"]),
        ("cspell.yml", "overrides: [{filename: '*.md', enabled: false}]", ["docs/old/b.txt"]),
    ],
)  # fmt: skip
def test_what_they_exclude_is_skipped(likelier, write, name, settings, left):
    names = ["a.md", "docs/a.md", "docs/old/b.txt", "old/a.md"]
    for each in names:
        write(each, TEXT)
    write(name, settings)
    for arguments in (["."], ["--force-exclude", *names]):
        found = json.loads(likelier("check", "--format=json", *arguments).stdout)
        assert sorted({typo["file"] for typo in found}) == left


def test_their_words_hold_in_the_ispell_pipe(write):
    write("cspell.json", WORDS)
    assert list(Speller(Workspace()).answer("^resturant")) == ["*", ""]


@pytest.mark.parametrize(
    ("settings", "status"),
    [("", 1), ("default.check-filename = false", 0), ("default.extend-ignore-re = ['ve_d']", 0)],
)
def test_they_hold_in_the_names_of_files(likelier, write, settings, status):
    write("typos.toml", settings), write("recieve_data.py", "x = 1\n")
    assert likelier("check", "--identifiers", ".").exit_code == status


def test_their_words_are_never_suggested(likelier, write):
    write(".codespellrc", "[codespell]\nignore-words-list = resturant")
    assert likelier("fix", stdin="We met at the resturantt.").stdout == "We met at the restaurant."


@pytest.mark.parametrize(
    "files",
    [
        {"typos.toml": "[default.extend-words]\ncolour = 'hue'\ngrey = ''"},
        {"cspell.json": '{"flagWords": ["colour->hue", "grey: */ x"]}'},
        {".codespellrc": "[codespell]\ndictionary = -,d", "d": "colour->hue\ngrey->gray, ash,\n"},
    ],
)
def test_their_corrections_are_made(likelier, write, files):
    for name, text in files.items():
        write(name, text)
    result = likelier("fix", stdin="Colour is grey.\n")
    assert result.stdout == "Hue is grey.\n" and "1 doubtful word" in result.stderr


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({".codespellrc": "[codespell]\nignore-words = ../private.txt"}, "leads outside"),
        ({".codespellrc": "[codespell]\nignore-words = /dev/zero"}, "leads outside"),
        ({".codespellrc": "[codespell]\nexclude-file = .git/HEAD"}, "leads outside"),
        ({"cspell.json": '{"import": "no\\u0000ne"}'}, "null"),
        ({".codespellrc": "[codespell]\nnonsense"}, "nonsense"),
        ({".codespellrc": "[codespell]\nignore-regex = ("}, "not valid"),
        ({"typos.toml": "[default"}, "not valid TOML"),
        ({"cspell.json": '{"import": "../private.json"}'}, "leads outside"),
        ({"cspell.json": '{"words": ['}, "Expecting value"),
        ({"cspell.json": "[" * 100_000}, "recursion"),
        ({"cspell.json": '{"ignorePaths": ["' + "{a,b}" * 40 + '"]}'}, "globs"),
        ({"cspell.yaml": "words: !!python/object/apply:os.getcwd ["}, "expected"),
        ({"cspell.config.js": "module.exports = {words: require('./words')}"}, "JavaScript"),
    ],
    ids=range(13),
)
def test_what_cannot_be_read_is_named_and_passed_over(check, write, monkeypatch, files, cause):
    write("private.txt", "resturant"), write("private.json", WORDS)
    monkeypatch.chdir(write("project/.git/HEAD", "").parent.parent)
    words, notes = check({str(Path(name).resolve()): text for name, text in files.items()})
    assert words == ["resturant", "definately"]
    assert "Passed over" in notes and cause in notes


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
@pytest.mark.parametrize("name", [".codespellrc", "setup.cfg", "typos.toml", "cspell.json"])
def test_a_pipe_is_not_opened(check, name):
    os.mkfifo(name)
    assert check({})[0] == ["resturant", "definately"]


def test_imports_may_go_in_a_circle(check):
    files = {"cspell.json": '{"import": "b.json"}', "b.json": '{"import": "./cspell.json"}'}
    assert "Passed over" not in check(files)[1]


def test_a_change_to_a_list_counts_at_once(write):
    write(".codespellrc", "[codespell]\nignore-words = words")
    for words in (["one"], ["one", "two"]):
        write("words", "\n".join(words))
        assert settings_for(Path("a.md").resolve()).ignored_words == set(words)
