"""The compiled counter of uses, against the same rules written as patterns."""

import random
import re
from collections import Counter

from likelier.spelling.kernel.uses import UseCounter, neighbours
from likelier.spelling.language import folded

PART = r"[A-Z]?[^\W\d_A-Z]+(?:['’](?!s\b)[a-z]+)?|[A-Z]+(?![a-z])"
SEAM = r"""</?[a-z]\w*>|(?<=["'])>|\\[nt]|[(=][a-z]?(?=["'])|—|\](?=\()"""
PIECES = [*"abnstAB_1éÉ中²'’\"<>/\\(=]—-. \n\t\xa0\udc80😀", "<b>", "</b>", "'s", "the", " ", " "]


def test_counts_and_neighbours_are_those_of_the_patterns():
    chance = random.Random(0)
    for _ in range(3000):
        text = "".join(chance.choices(PIECES, k=chance.randrange(30)))
        run = ["", *re.sub(SEAM, " ", text).replace("\n", " \0 ").split(), ""]
        run = [token.replace("\0", "\n") for token in run]
        held = [set(map(folded, re.findall(PART, token))) for token in run]
        times = Counter(word for words in held for word in words)
        strange = set(sorted(times)[::2])
        counter = UseCounter({*times, "absent"}, strange)
        found = [
            (token, set(words), *beside) for token, words, *beside in counter.count(text, set())
        ]
        assert counter.times == {**times, "absent": 0}, text
        assert counter.tokens == len(run)
        assert found == [
            (run[i], words, run[i - 1], run[i + 1])
            for i, words in enumerate(held)
            if words & strange
        ]


def test_a_settled_token_is_counted_but_not_returned_and_data_is_neither():
    counter = UseCounter({"teh"}, {"teh"})
    assert counter.count("getTeh " + "teh_" * 60, {"getTeh"}) == []
    assert counter.times == {"teh": 1}


def test_the_neighbours_of_a_place_are_those_of_a_pattern():
    chance, two = random.Random(0), re.compile(r"( +[a-z']+)?( +[a-z']+)?")
    for _ in range(3000):
        before, after = ("".join(chance.choices("abB'  ,é", k=chance.randrange(9))) for _ in "ba")
        left, far_left = (side[::-1] for side in two.match(before[::-1].lower()).groups(""))
        assert neighbours(before, after) == (far_left, left, *two.match(after.lower()).groups(""))
