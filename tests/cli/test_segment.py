"""`likelier segment`, and misplaced spaces in the files that `fix` and `check` read."""

import pytest

TYPED = "Wemetatthecafétoday.\r\n\r\nI wan tto go hom e"
MEANT = "We met at the café today.\r\n\r\nI want to go home"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_and_standard_input_keep_their_encoding(likelier, write, encoding):
    typed, meant = TYPED.encode(encoding), MEANT.encode(encoding)
    write("a.txt", typed)
    assert likelier("segment", "a.txt").stdout_bytes == meant
    assert likelier("segment", stdin=typed).stdout_bytes == meant


def test_a_file_may_be_its_own_output(likelier, write):
    path = write("a.txt", TYPED)
    assert likelier("segment", "a.txt", "-o", "a.txt").stdout == ""
    assert path.read_bytes() == MEANT.encode()


def test_markdown_keeps_its_code(likelier, write):
    code = "\n\n```\nwhereismycard\n```\n"
    write("a.md", f"# Whereismycard{code}")
    assert likelier("segment", "a.md").stdout == f"# Where is my card{code}"


def test_nothing_gives_nothing(likelier):
    result = likelier("segment", stdin=b"")
    assert (result.exit_code, result.stdout) == (0, "")


def test_personal_words(likelier, write):
    write("words.txt", "thinkpath\n")
    result = likelier("segment", "--words", "words.txt", stdin="weusethinkpathtoday\n")
    assert result.stdout == "we use thinkpath today\n"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.pdf", b"%PDF-1.4\n\xe2\xe3\xcf\xd3\0\0\0\1", "a.pdf is not text"),
        ("a.csv", b"name,note\nAda,whereismycard\n", "a.csv is not plain text"),
        ("a.py", b"print(whereismycard)\n", "a.py is not plain text"),
    ],
)
def test_refusals_lose_nothing(likelier, write, name, content, message):
    path = write(name, content)
    result = likelier("segment", name, "-o", name)
    assert result.exit_code == 2 and message in result.stderr
    assert path.read_bytes() == content


def test_fix_mends_a_space_in_a_comment_unless_a_word_is_a_name(likelier, write):
    comment = "# We need more infor mation.\n"
    write("a.py", comment)
    assert likelier("fix", "a.py").stdout == "# We need more information.\n"
    write("b.py", f"{comment}mation = 1\n")
    assert likelier("fix", "b.py").stdout.startswith(comment)


@pytest.mark.parametrize(
    "text",
    [
        "We need more infor\nmation from you.\n",
        "We need more *infor* mation.\n",
        "## More infor mation\n\nSee [this](#more-infor-mation).\n",
    ],
)
def test_fix_joins_nothing_across_markup_or_in_a_linked_heading(likelier, write, text):
    write("a.md", text)
    assert "information" not in likelier("fix", "a.md").stdout


def test_a_strict_check_reports_a_pair_once(likelier, write):
    write("a.txt", "It hasb een a long time.\n")
    report = likelier("check", "--strict", "a.txt").stdout
    assert report.splitlines() == ["a.txt:1:4: hasb een -> has been"]
