import random
import re

import pytest

from likelier.prose import spans
from likelier.prose.kernel.characters import Prefiltered, join_lines, merge_objects
from likelier.prose.markup import codelike, comments, markdown, rest
from likelier.prose.masks import OBJECT, SEAM
from likelier.prose.source import reader

PREFILTERED = {
    name: value
    for module in (spans, codelike, comments, markdown, rest, reader)
    for name, value in vars(module).items()
    if isinstance(value, Prefiltered)
}


@pytest.mark.parametrize("name", [name for name, it in PREFILTERED.items() if it.pattern])
def test_a_prefiltered_pattern_finds_what_the_plain_one_would(name):
    quick, chance = PREFILTERED[name], random.Random(0)
    plain = re.compile(quick.pattern, re.M)
    words = re.findall(r"(?<!\\)[A-Za-z]{2,}", quick.pattern)
    marks = [*"-`<>(){}[]%\"'~$=:._*#|\\aé", *"  \n\t", "\r\n", " " * 39]
    found = 0
    for _ in range(5000):
        kinds = chance.choices([marks, marks, quick.literals, words or marks], k=10)
        text, at = "".join(map(chance.choice, kinds)), chance.randrange(3)
        ours, theirs = quick.search(text, at), plain.search(text, at)
        assert (ours and ours.span()) == (theirs and theirs.span()), (text, at)
        found += bool(ours)
    assert found


@pytest.mark.parametrize(
    ("mask", "merged"),
    [
        ("a OOOed b", "a O     b"),
        ("un'OO's, O", "O      , O"),
        ("O-separated, O-name ", "O separated, O-name "),
        ("SSmainSS.py SSboldSS.", "  O     .py   bold  ."),
        ("汉OO字", "汉O 字"),
    ],
)
def test_objects_take_in_the_letters_that_touch_them(mask, merged):
    signs = str.maketrans("OS", OBJECT + SEAM)
    assert merge_objects(mask.translate(signs)) == merged.translate(signs)


def test_only_a_line_of_the_right_length_is_joined_to_what_continues_it():
    text = "one\n two\nThree.\nFour\nfive and six\nseven\n"
    assert join_lines(text, 3, 6) == "one  two\nThree. Four five and six\nseven\n"


@pytest.mark.parametrize("filler", ["x", "é", "汉", "😀"])
def test_each_of_many_literals_is_found_wherever_it_stands(filler):
    literals = [f"{a}{b}!" for a in "abcdefghij" for b in "klmnopqrst"]
    quick = Prefiltered("[a-j][k-t]!", *literals)
    for at, literal in enumerate(literals):
        text = f"{filler * at} {literal}{filler * (at % 11)}"
        assert quick.search(text).span() == (at + 1, at + 4)
        assert not quick.may_match(text.replace("!", "?"))
