"""A line that comes again is not decoded again, and nothing shows that."""

import random
from functools import reduce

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
    alone = [Corrector.load().lattice(line, masked=True) for line in lines]
    places, census = Corrector.load().lattice("\n".join(lines), masked=True)
    assert [p.readings for p in places] == [p.readings for each in alone for p in each.places]
    assert census == reduce(Census.plus, (each.census for each in alone))
    assert places and census.british
