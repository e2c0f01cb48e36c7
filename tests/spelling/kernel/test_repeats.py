"""A line that comes again is not decoded again, and nothing shows that."""

import random
from functools import reduce
from itertools import accumulate

from likelier import Corrector
from likelier.spelling.lattice import Census

LINES = [
    "Permission is hereby granted to any person.",
    "A glass of watre.",
    'He said, "it is fine',
    "We came hom e late.",
    "We came hom  e late.",
    "The colour of the sky is grey. " * 30,
    "naïve \ufffc 😀 text",
    "One line\rand another",
    "",
]


def test_a_text_has_the_places_and_the_census_of_its_lines_when_each_is_new():
    chance = random.Random(0)
    lines = [
        " " * chance.choice([0, 1, 19]) + chance.choice(LINES) + " " * chance.choice([0, 1, 2, 19])
        for _ in range(80)
    ]
    lines += [lines[0], "A glass of watre.", "A glass of watre."]  # the last has no line feed
    alone = [Corrector.load().lattice(f"{line}\n", masked=True) for line in lines[:-1]]
    alone.append(Corrector.load().lattice(lines[-1], masked=True))
    places, census = Corrector.load().lattice("\n".join(lines), masked=True)
    starts = accumulate((len(line) + 1 for line in lines), initial=0)
    assert [(p.start, p.end, p.before, p.after, p.readings) for p in places] == [
        (start + p.start, start + p.end, p.before, p.after, p.readings)
        for start, each in zip(starts, alone, strict=False)
        for p in each.places
    ]
    assert census == reduce(Census.plus, (each.census for each in alone))
    assert places and census.british
