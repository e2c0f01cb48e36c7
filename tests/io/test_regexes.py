import re

import pytest

from likelier.errors import LikelierError
from likelier.io import regexes
from likelier.io.regexes import BadPattern, Matcher

TEXT = "José García met 😀 the café's naïve owner \udcff at 0xBEEF, aa.\nSecond line"


@pytest.mark.parametrize(
    "pattern",
    [
        r"\w+ \w+",
        r"\bcafé\b",
        "[^ -~]+",
        r"(?m)^S.*$",
        r"(?<=0x)[A-F]+",
        r"(\w)\1",
        "a{,2}\\.",
        r"\bna",
    ],
)
def test_it_finds_what_python_does(pattern):
    expected = [match.span() for match in re.finditer(pattern, TEXT)]
    assert expected and list(Matcher(0, "a").spans(pattern, TEXT)) == expected


def test_nested_repeats_take_linear_time():
    assert list(Matcher(0, "a").spans("(a+)+b|(a|aa)*c", "a" * 100_000)) == []


@pytest.mark.parametrize("pattern", ["(?=a)(a|aa)+$", "a.*b|a"])
def test_one_that_is_slow_is_refused(monkeypatch, pattern):
    monkeypatch.setattr(regexes, "SECONDS", 0.05)
    with pytest.raises(LikelierError, match=r"takes too long on a\.md"):
        list(Matcher(0, "a.md").spans(pattern, "a" * 300_000 + "!"))


@pytest.mark.parametrize(
    "pattern", ["[a", "a{999999999}", "((a{999}){999}){999}", "(?=a)(?R)", "(?=a)" + "(" * 5000]
)
def test_one_that_cannot_be_compiled_is_refused(pattern):
    with pytest.raises(BadPattern):
        Matcher(0, "a").validate(pattern)
