import pytest
from spelling_data import USES

TERM = "brokr"


def lines(word, count):
    return "".join(sentence.format(word) + "\n" for sentence in USES[:count])


@pytest.fixture
def found(likelier):
    return lambda *paths: likelier("check", *paths).stdout.count("\n")


def test_a_term_that_recurs_in_a_document_is_a_word(likelier, write):
    write("once.txt", lines(TERM, 1))
    write("often.txt", lines(TERM, 10))
    assert likelier("fix", "once.txt").stdout == lines("broker", 1)
    assert likelier("fix", "often.txt").stdout == lines(TERM, 10)


@pytest.mark.parametrize(
    "elsewhere", [f"class Job{TERM.title()}:\n    {TERM}_id = {TERM}()\n", lines(TERM, 10)]
)
def test_the_project_is_evidence_even_when_one_file_is_named(likelier, write, elsewhere):
    write("pyproject.toml", "")
    write("docs/a.txt", lines(TERM, 1))
    assert likelier("fix", "docs/a.txt").stdout == lines("broker", 1)
    write("src/b.py", elsewhere)
    assert likelier("fix", "docs/a.txt").stdout == lines(TERM, 1)


@pytest.mark.parametrize(("name", "marker"), [("a.txt", ""), ("a.md", "- "), ("a.py", "# ")])
@pytest.mark.parametrize(
    "sentences",
    [
        ["You will recieve a letter.", "They recieve no pay.", "We did not recieve it."],
        ["Open teh door.", "It is in teh box.", "Read all of teh book.", "Go to teh end."] * 20,
        ["It occured twice.", "An error has occured here.", "This never occured to me."],
    ],
)
def test_a_popular_misspelling_stays_wrong_however_often(found, write, name, marker, sentences):
    write(name, "".join(f"{marker}{sentence}\n" for sentence in sentences))
    assert found(name) == len(sentences)


def test_a_plain_typo_twice_is_reported_twice(found, write):
    write("a.md", "We met at the resturant.\n\nThe resturant was shut.\n")
    assert found("a.md") == 2


def test_a_short_string_in_a_comment_may_be_an_abbreviation(likelier, write):
    write("a.py", text := "# It is in the fst column of the table.\n")
    assert likelier("fix", "a.py").stdout == text


def test_a_compound_in_a_comment_is_jargon_and_a_lost_space_is_not(likelier, write):
    write("a.py", "# Put the contextmanager onthe stack.\n")
    assert likelier("fix", "a.py").stdout == "# Put the contextmanager on the stack.\n"
