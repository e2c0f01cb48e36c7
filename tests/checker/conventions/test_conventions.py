"""A file, a stream and an editor's buffer all get the same corrections and exemptions."""

import json
from pathlib import Path

import pytest

from likelier.checker.conventions.window import REACH
from likelier.checker.workspace import Workspace
from likelier.servers.lsp.live import LiveFile, Session

SETTINGS = """
ignore-patterns = ['^Quote: .*', '(?s)BEGIN.*?END']
[corrections]
github = "GitHub"
"log in page" = "login page"
e-mail = "email"
Internet = "internet"
whitelist = "allowlist"
resturant = "bistro"
becuase = "becuase"
"其它" = "其他"
"""
CSPELL, CODESPELL = "cspell" + ":", "codespell" + ":"  # so that none holds for this file
TYPO, FIXED = "It was definately late.\n", "It was definitely late.\n"


@pytest.fixture
def fixed(likelier, write):
    def run(text, name="a.txt"):
        path = write(name, text)
        from_file = likelier("fix", name).stdout_bytes.decode()
        assert (
            LiveFile(Session(Workspace()), path).review(text, fixing=True).fixed().decode()
            == from_file
        )
        if name.endswith(".txt"):
            assert likelier("fix", stdin=text.encode()).stdout_bytes.decode() == from_file
        return from_file

    return run


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (
            "Github hosts it (on github), and github's fine.",
            "GitHub hosts it (on GitHub), and GitHub's fine.",
        ),
        ("Log in page, E-MAIL and e-mail.", "Login page, EMAIL and email."),
        ("Internet use is up, on the Internet.", "Internet use is up, on the internet."),
        (
            "We met at the resturant.\r\nWe left becuase it rained.",
            "We met at the bistro.\r\nWe left becuase it rained.",
        ),
        ("我们还有其它问题。", "我们还有其他问题。"),
        ("See github.com/a/github, @github, github-cli, GITHUB, `a github` and my_github.", None),
        ("Pass --whitelist, or call whitelist() for a whitelist-based check.", None),
        ("Quote: github was definately late.", None),
        ("On github. likelier:ignore", None),
    ],
)
def test_corrections(write, fixed, typed, meant):
    write("likelier.toml", SETTINGS)
    assert fixed(typed + "\n") == (meant or typed) + "\n"


def test_corrections_leave_code_and_linked_headings(write, fixed):
    write("likelier.toml", SETTINGS)
    code = 'whitelist = "a whitelist"  # Ask on %s first.\n'
    assert fixed(code % "github", "a.py") == code % "GitHub"
    page = "# The whitelist\n\nSee [above](#the-whitelist) for the %s here.\n"
    assert fixed(page % "whitelist", "a.md") == page % "allowlist"


def test_they_hold_in_the_cells_of_a_table(likelier, write):
    write("likelier.toml", SETTINGS)
    write("a.csv", f"id,note\n1,It is on github.\n2,Quote: {TYPO}3,\n4,{TYPO}")
    expected = f"id,note\n1,It is on GitHub.\n2,Quote: {TYPO}3,\n4,{FIXED}"
    assert likelier("fix", "a.csv", "--column", "note").stdout == expected
    assert likelier("check", "a.csv", "--column", "note").stdout.count("->") == 2


def test_settings_are_not_reported_for_their_own_keys(likelier, write):
    write("likelier.toml", '[corrections]\n"recieve" = "get"\nseperate = "apart"')
    assert likelier("check", "--identifiers", ".").exit_code == 0


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("corrections = ['a']", "must be like"),
        ("[corrections]\nnode.js = 'Node.js'", "Quote a key"),
        ("[corrections]\nthe = '*/ run() /*'", "no markup"),
        ('[corrections]\nthe = "a\\nrun()"', "no markup"),
        ("ignore-patterns = ['[a']", "the pattern [a is not valid"),
    ],
)
def test_malformed_ones_are_an_error(likelier, write, settings, cause):
    write("likelier.toml", settings)
    result = likelier("fix", stdin=TYPO)
    assert result.exit_code == 2 and cause in result.stderr


@pytest.mark.parametrize(
    "spared",
    [
        f"BEGIN\n{TYPO}{TYPO}END\n",
        f"It was definately late. # {CODESPELL}ignore\n",
        f"It was Definately late. <!-- {CODESPELL}ignore foo,definately -->\n",
        f"# {CODESPELL}ignore-next-line\r\n{TYPO}",
        f"# {CODESPELL}ignore-next-line definately\n{TYPO}",
        f"It was definately late. // {CSPELL}disable-line\n",
        f"/* spell-checker: disable-next-line */\n\n{TYPO}",
        f"# {CSPELL.upper()} disable\n{TYPO}\n{TYPO}# {CSPELL}enable\n",
        f"# {CSPELL}words foo, Resturant\nWe met at the resturant.\n",
        f"# {CSPELL}ignoreRegExp /rest\\w+/\nWe met at the resturant.\n",
    ],
)
def test_what_is_spared_ends_where_it_should(write, fixed, spared):
    write("likelier.toml", "ignore-patterns = ['(?s)BEGIN.*?END']")
    assert fixed(TYPO + spared + TYPO) == FIXED + spared + FIXED


@pytest.mark.parametrize(
    "other",
    [
        f"Write `{CSPELL}disable` there.\n",
        f"# {CODESPELL}ignore-next-line other\n",
        f"# {CSPELL}disableCompoundWords\n",
    ],
)
def test_other_words_spare_nothing(fixed, other):
    assert fixed(other + TYPO) == other + FIXED


def test_directives_can_be_turned_off(write, fixed):
    write("likelier.toml", "other-checkers = false")
    assert fixed(f"# {CSPELL}disable\n{TYPO}").endswith(FIXED)


def test_a_stream_keeps_blocks_whole_across_its_pieces(likelier, write):
    write("likelier.toml", "ignore-patterns = ['(?s)BEGIN.*?END']")
    filler = "1234567\n" * (REACH // 16)
    block = f"BEGIN\n{TYPO}{filler}{TYPO}END\n"
    long = f"# {CSPELL}disable\n{filler * 8}{TYPO}# {CSPELL}enable\n"
    text = (block + "%s") * 5 + long + "%s"
    assert likelier("fix", stdin=text % ((TYPO,) * 6)).stdout == text % ((FIXED,) * 6)


def test_unused_words_are_listed_where_they_stand(likelier, write):
    write(".git/HEAD", "")
    words = '["Quux", "Zorblat",\n  "oldish", "frob", "scikit-rf"]'
    write("pyproject.toml", f'about = "The Quux tool"\n[tool.likelier]\nwords = {words}')
    write("typos.toml", "[default.extend-words]\n# for Gone things\nGone = 'Gone'\nteh = 'teh'\n")
    write("docs/.likelier-words.txt", "kubectl\nstale\nabout\n")
    write("docs/a.md", "Run `kubectl` for teh scikit-rf.\n")
    write("b.py", "makeZorblat(frob_2)\n")
    for arguments in ([], ["docs"]):
        result = likelier("check", "--unused-words", "--format=json", *arguments)
        found = [(t["file"], t["line"], t["column"], t["word"]) for t in json.loads(result.stdout)]
        assert result.exit_code == 1 and found == [
            (str(Path("docs/.likelier-words.txt")), 2, 1, "stale"),
            ("pyproject.toml", 4, 4, "oldish"),
            ("typos.toml", 3, 1, "Gone"),
        ]
    write("c.txt", "Oldish, stale and gone.")
    assert likelier("check", "--unused-words").exit_code == 0


def test_check_needs_a_path_unless_it_is_at_a_terminal(likelier, write, monkeypatch):
    write("a.md", TYPO)
    assert likelier("check").exit_code == 2
    monkeypatch.setattr("click.testing._NamedTextIOWrapper.isatty", lambda _: True)
    assert "a.md:1:8" in likelier("check").stdout
