import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from likelier.checker.document import Document
from likelier.checker.typos import Typo
from likelier.checker.workspace import Workspace
from likelier.io.decoding import UTF_8
from likelier.io.files import STDIN
from likelier.servers import ispell
from likelier.servers.ispell import Speller, model_for
from likelier.spelling import Suggestion

PROGRAM = [sys.executable, "-c", "from likelier.cli.ispell import main; main()"]
pytestmark = pytest.mark.usefixtures("scratch_folder")


def talk(*lines, **options):
    """The replies, less their suggestions after the first."""
    speller = Speller(Workspace(), **options)
    return [
        re.sub(r" \d+( \d+: [^,]*).*", r"\1", r) for line in lines for r in speller.answer(line)
    ]


def run(*arguments, text=b""):
    home = os.environ | {"HOME": str(Path.cwd() / "home")}
    home.pop("WORDLIST", None)
    return subprocess.run([*PROGRAM, *arguments], input=text, capture_output=True, env=home)


def test_each_word_gets_a_line_and_offsets_count_characters():
    assert talk("glass of watre", "", "^🚀 cafe\u0301's watre, 12") == [
        *("*", "*", "& watre 9: water", ""),
        "",
        *("*", "& watre 11: water", ""),
    ]


def test_the_findings_are_those_of_check(likelier):
    line = "Teh door was open, and their was alot of noise near `teh` qzxv."
    records = json.loads(likelier("check", "-", "--format", "json", stdin=line).stdout)
    expected = [
        f"& {r['word']} {len(meant)} {r['column']}: {', '.join(meant)}"
        for r in records
        if (meant := [suggestion["word"] for suggestion in r["suggestions"]])
    ]
    speller = Speller(Workspace())
    assert len(expected) == 3
    assert [*speller.answer("!"), *speller.answer(f"^{line}")] == [*expected, ""]


def test_strict_reports_what_has_no_near_miss(write):
    write("likelier.toml", "strict = true")
    assert talk("^qqzzxxqqzzxx") == ["# qqzzxxqqzzxx 1", ""]
    assert talk("^qqzzxxqqzzxx", strict=False) == ["*", ""]


def test_terse_and_verbose_modes():
    lines = "!", "it teh", "%", "it", "`", "it isn't", "% ignored", "^*it"
    assert talk(*lines) == ["& teh 3: the", "", "*", "", "* it", "* isn't", "", "*", ""]


def test_words_are_accepted_at_once_and_saved_when_asked(write):
    mine = write("mine", "resturant/S\n")
    lines = "*Speling", "&Recieve", "@teh", "*", "!", "^speling recieve teh resturant watre"
    assert talk(*lines, personal=mine) == ["& watre 31: water", ""]
    assert mine.read_text() == "resturant/S\n"
    talk(*lines, "#", "#", personal=mine)
    assert mine.read_text() == "resturant/S\nSpeling\nrecieve\n"


def test_with_no_personal_file_check_learns_the_word(likelier):
    talk("*watre", "#")
    assert likelier("check", "-", stdin="A glass of watre.").exit_code == 0


def test_formatters():
    tex, html, nroff = r"^\emph{watre} $teh door$", "^<b>watre</b><pre>", r"^\fBwatre\fP"
    assert talk("!", "+", tex, "~.tex", "+tex", tex) == ["& watre 7: water", ""] * 2
    assert talk("!", "+html", f"{html}teh door") == ["& watre 4: water", ""]
    assert talk("!", "-", nroff, "+nroff", nroff) == ["& watre 4: water", ""] * 2


def test_options_for_words():
    assert talk("teh", always_right=3) == ["*", ""]
    assert talk("AT&T", word_characters="&") == ["*", ""]
    assert talk("It is somethingelse", compounds=True) == ["*", "*", "-", ""]
    assert talk("!", "It is somethingelse") == ["& somethingelse 6: something else", ""]


def test_a_reply_never_names_a_span_with_a_space(monkeypatch):
    typo = Typo(0, 9, 1, 1, "the waetr", [Suggestion("theatre", 1)], 1, None, None)
    monkeypatch.setattr(ispell.Pipeline, "typos_alone", lambda *_, **__: [typo])
    assert talk("^the waetr") == ["*", "# waetr 5", ""]


def test_a_list_leaves_out_what_would_mark_a_right_word():
    def listed(text):
        return list(Speller(Workspace()).misspelled(Document(STDIN, text, UTF_8)))

    wrong = "Teh door was open, and their was a noise.\n"
    assert listed(wrong) == ["Teh", "their"]
    assert listed(wrong.replace("door", "door of their house")) == ["Teh"]


def test_names_of_dictionaries():
    names = {"english": "en", "american-huge": "en-US", "en_GB": "en-GB", "deutsch8": "de"}
    names |= {"de": "de", "de_DE": "de_DE", "my/model8": "my/model8", "default": None}
    assert {name: model_for(name) for name in names} == names


def test_the_program_as_emacs_starts_it(write):
    write("home/mine", "teh\n")
    text = b"!\n-\n^caf\xe9 teh colour\r\n~latin1\n^The caf\xc3\xa9 has color\n*watre\n#\n"
    done = run("-a", "-m", "-d", "british", "-B", "-p", "mine", text=text)
    banner, *replies = done.stdout.decode("latin-1").split("\n")
    assert banner.startswith("@(#) International Ispell Version 3.1.20 (but really Likelier ")
    assert (replies[0], replies[-3:], done.stderr) == ("", ["& color 1 15: colour", "", ""], b"")
    assert Path("home/mine").read_text() == "teh\nwatre\n"
    assert run("-vv").stdout.decode() == f"{banner}\n"


def test_the_program_lists_words():
    done = run("-l", "-t", "-Ttex", text="Café \\cite{teh} watre.\r\nTeh end.".encode())
    assert (done.stdout, done.returncode) == (b"watre\nTeh\n", 0)


def test_a_failed_start_prints_no_banner():
    done = run("-a", "-d", "missing.likelier", text=b"teh\n")
    assert (done.stdout, done.returncode) == (b"", 2)
    assert done.stderr.startswith(b"Error: missing.likelier")


def test_the_program_takes_in_a_new_list_of_words_between_lines(write):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*PROGRAM, "-a"], **pipes) as program:

        def reply():
            print("resturant", file=program.stdin, flush=True)
            return "".join(iter(program.stdout.readline, "\n"))

        assert "& resturant" in reply()
        write("likelier.toml", "words = ['resturant']")
        assert reply() == "*\n"
