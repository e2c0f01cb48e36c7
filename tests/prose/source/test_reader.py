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
