import json

import pytest

from likelier.checker.rules.articles import articles_for

LONG = "The cache keeps each answer until somebody asks for one of"


@pytest.mark.parametrize(
    ("name", "typed", "fixed"),
    [
        ("a.txt", "We walked to the the station.", "We walked to the station."),
        (
            "a.md",
            "It gives a empty list for an specific user.",
            "It gives an empty list for a specific user.",
        ),
        (
            "a.md",
            "It then raises a `IndexError` for you.",
            "It then raises an `IndexError` for you.",
        ),
        ("a.txt", "On the 21th or the 12nd of March.", "On the 21st or the 12th of March."),
        ("a.py", f"# {LONG} the\r\n# the other pages.\r\n", f"# {LONG} the\r\n# other pages.\r\n"),
    ],
)
def test_sure_slips_are_written(likelier, write, name, typed, fixed):
    assert likelier("fix", str(write(name, typed))).stdout_bytes.decode() == fixed


def test_a_stream_is_fixed_as_a_file_is(likelier):
    assert likelier("fix", stdin=f"{LONG} the\nthe rest.\n").stdout == f"{LONG} the\nrest.\n"


@pytest.mark.parametrize(
    "text",
    [
        "He had had enough, and knew that that was the end.",
        "Pass an unsigned long long to it, or log in in the morning.",
        "If a is empty, Plan A ends in an FAQ for the reader of a URL.",
        "Set the offset in in-memory images, and send a RST to an smtp server.",
        "# Install\ninstall it now.\n\n| yes | yes |\n|---|---|\n| a | apple |\n",
        "The 11th, 112th and 21st of them weighed 12st each.",
        "Wir denken an den Mann und an die Leute, die die Wohnung gekauft haben.",
    ],
)
def test_what_is_right_is_left(likelier, write, text):
    assert likelier("check", str(write("a.md", text))).stdout == ""


@pytest.mark.parametrize(
    ("name", "text", "word"),
    [
        ("a.txt", "The file is read an then it is closed.", "an"),  # for "and"
        ("a.txt", "We set the the and go.", "the the"),  # a word is missing
        ("a.py", 'fail("This is not the name of the the file")', "the the"),
        ("a.py", "a = 1  # Returns a empty list for this.", "a"),
    ],
)
def test_some_slips_are_only_reported(likelier, write, name, text, word):
    (found,) = json.loads(likelier("check", "--format=json", str(write(name, text))).stdout)
    assert found["word"] == word and 0.5 < found["probability"] <= 1
    assert found["correction"] in (None, "and")


def test_full_confidence_writes_nothing(likelier):
    text = "We walked to the the station.\n"
    assert likelier("fix", "--confidence", "1", stdin=text).stdout == text


@pytest.mark.parametrize(
    ("articles", "words"),
    [
        ({"an"}, "hour honest heir apple umbrella uninformed usher onerous HTML MP 8 11 18,000"),
        ({"a"}, "user unique European one house URL UUID PDF year unanimous utility 110 1 new map"),
        ({"a", "an"}, "SQL FAQ NASA herb historic smtp"),
    ],
)
def test_articles_go_by_sound(articles, words):
    assert [word for word in words.split() if articles_for(word) != articles] == []
