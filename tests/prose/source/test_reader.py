import re

import pytest

from likelier.prose import choose_reader


# In quadratic time, each of these would take many minutes.
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.c", "FOO" + "\n" * 200_000 + "x"),
        ("a.d", "FOO" + "\n" * 200_000 + "x"),
        ("a.c", "/* a\n" * 100_000),
        ("a.js", "/* a\n" * 100_000),
        ("a.rb", "a\n" + "([" * 200_000),
    ],
    ids=lambda value: value[:5],
)
def test_broken_source_is_read_in_linear_time(name, text):
    assert not choose_reader(name, "", guess=False).read(text).mask.strip()


def test_the_remarks_of_a_batch_file_are_its_prose():
    text = (
        "REM Builds the docs\n  @rem and\n:: cleans up\ncd docs & rem after itself\n"
        'echo rem is shown\nset "A=b & rem quoted"\necho a ^& rem escaped\nremove old files\n'
        "call a::b not this\n"
    )
    mask = choose_reader("make.bat", "", guess=False).read(text).mask
    assert " ".join(re.findall("[A-Za-z]+", mask)) == "Builds the docs and cleans up after itself"
