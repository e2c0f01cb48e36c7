import json
from pathlib import Path

import pytest

TYPO = "We stayed in becuase it rained.\n"
WORDS = "becuase\nrecieve\nseperate\nteh\nwierd\n"
PEOPLE = "".join(f"- Ann Becuase (@ann{n})\n" for n in range(6))

LEFT = {
    "test data file": [
        *("tests/novel.txt", "test/fixtures/page.html", "pkg/a/testdata/in_test.go"),
        *("src/test/resources/mail.txt", "spec/samples/a.md", "web/__fixtures__/a.js"),
        *("tests/data/cases/a.py", "t/expected/1.txt", "fixtures/app/README.md"),
        *("out/a.approved.txt", "integration-tests/a.rst", "tests/pkg/golden/a.c"),
    ],
    "licence": [
        *(
            "LICENSES/MIT.txt",
            "COPYING.LESSER.txt",
            "MIT-LICENSE.md",
            "NOTICE",
            "licenses/zlib.txt",
        ),
        "docs/THIRD_PARTY_NOTICES.md",
    ],
    "list of people": ["MAINTAINERS", "docs/CREDITS.md", "THANKS.txt", "AUTHORS.old.txt"],
}
BY_CONTENT = {
    "docs/spelling_wordlist.txt": "becuase\nrecieve\n",
    "tools/en.txt": WORDS.replace("\n", "\r"),
    "tools/dictionary.txt": "becuase because\nrecieve receive\n",
    "team.md": PEOPLE,
    "fonts/OFL.txt": f"Copyright 2020\n\nPermission is hereby granted, free of charge.\n{TYPO}",
}
READ = [
    *("tests/test_a.py", "tests/helpers.py", "tests/README.md", "tests/data/test_loader.py"),
    *("src/test/java/data/LoaderTest.java", "docs/tests/writing.md", "docs/fixtures/index.md"),
    *("spec/grammar.md", "data/notes.md", "snapshots/store.go", "src/license.py", "contest/a.md"),
    *("thesis/acknowledgements.tex", "MAINTAINERS_GUIDE.md"),
    *("docs/maintainers.md", "docs/words.txt", "latest/a.txt", "docs/licenses/choosing.md"),
]


def content(name):
    marks = {".py": "# ", ".go": "// ", ".js": "// ", ".c": "// ", ".java": "// "}
    return marks.get(Path(name).suffix, "") + TYPO


@pytest.fixture
def files(write):
    left = {name: content(name) for names in LEFT.values() for name in names} | BY_CONTENT
    files = left | {name: content(name) for name in READ}
    for name, text in files.items():
        write(name, text)
    return files


@pytest.mark.parametrize("in_repository", [False, True])
@pytest.mark.parametrize("as_hook", [False, True])
def test_only_the_projects_own_text_is_fixed(likelier, write, files, in_repository, as_hook):
    if in_repository:
        write(".git/HEAD", ""), write("tests/pkg/pyproject.toml", "")
    likelier("fix", "-w", *(["--force-exclude", *files] if as_hook else ["."]))
    assert {
        name for name, text in files.items() if Path(name).read_bytes() != text.encode()
    } == set(READ)


def test_each_kind_is_counted(likelier, files):
    summary = likelier("check", "--identifiers", ".").stderr
    assert "12 test data files, 7 licences, 5 lists of people, 3 lists of words." in summary


def test_what_is_named_is_read(likelier, write, files):
    def flagged(*paths):
        return {f["file"] for f in json.loads(likelier("check", "--format=json", *paths).stdout)}

    assert "tests/novel.txt" in flagged("tests")  # in no project, it may be any folder
    write(".git/HEAD", "")
    assert flagged("tests") == {name for name in READ if name.startswith("tests/")}
    named = {"test/fixtures/page.html", "LICENSES/MIT.txt", "MAINTAINERS"}
    assert flagged("test/fixtures", "LICENSES", "MAINTAINERS") == named


def test_a_fixture_on_standard_input_passes_through(likelier, write):
    write(".git/HEAD", "")
    assert (
        likelier("fix", "--force-exclude", "--stdin-filename=tests/a.txt", stdin=TYPO).stdout
        == TYPO
    )
