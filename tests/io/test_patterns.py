import io
import random
from pathlib import Path

import pytest
from dulwich.ignore import Pattern, read_ignore_patterns

from likelier.io.patterns import Patterns

TOP = Path("/top")


@pytest.mark.parametrize(
    ("glob", "name"),
    [
        ("*a" * 40 + "b", "a" * 200),
        ("*[ab]?" * 30 + "c*", "ab" * 100),
        ("a/" + "**/a/" * 30 + "b", "a/" * 90 + "c"),
        ("**/*a*a*/" * 20 + "b", "aaaa/" * 60 + "c"),
    ],
    ids=range(4),
)
def test_many_stars_do_not_stall(glob, name):
    assert not Patterns.of(TOP, [glob]).match(TOP / name)


def test_they_match_what_the_backtracking_patterns_do():
    chance, matched = random.Random(0), 0
    for _ in range(2000):
        glob = "".join(chance.choices(["*", "*", "/**/", "a", "b", "/", "?", "[!a]"], k=6)).encode()
        patterns, (line,) = Patterns(TOP, glob), read_ignore_patterns(io.BytesIO(glob))
        for _ in range(10):
            path = TOP / "/".join(chance.choices(["a", "b", "ab", "aab", "baba"], k=3))
            expected = Pattern(line).matches(path.relative_to(TOP).as_posix().encode(), True)
            assert bool(patterns.verdict(path.parts, True)) == expected, (glob, path)
            matched += expected
    assert matched > 1000
