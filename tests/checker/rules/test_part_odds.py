"""The compiled features of a part, by their names, and the short cuts of its search."""

import random
from math import inf, log, log1p

import pytest

from likelier.checker.rules import english
from likelier.checker.rules.part_odds import slips_of
from likelier.checker.rules.suspects import HOPELESS
from likelier.checker.rules.weights import PART, SLIP, weigh
from likelier.spelling.kernel.name_parts import PartIndex
from likelier.spelling.model import bundled

KINDS = {*SLIP._fields[SLIP._fields.index("far") : -1]}


def features(part, word, project=""):
    (index := PartIndex(english.search())).add(f"{part} {project}")
    slip = next(slip for slip in slips_of(index, [part], -inf)[part] if slip.word == word)
    assert slip.odds == pytest.approx(weigh(PART + SLIP, slip.features))
    return dict(zip(PART._fields + SLIP._fields, slip.features, strict=True))


@pytest.mark.parametrize(
    ("part", "word", "kinds"),
    [
        ("windwo", "window", "swap"),
        ("mesage", "message", "doubling"),
        ("buttn", "button", "no_vowel"),
        ("moitor", "monitor", "no_consonant"),
        ("windkow", "window", "extra"),
        ("munitor", "monitor", "vowels"),
        ("xmonitor", "monitor", "extra first prefixed"),
        ("monitorf", "monitor", "extra last suffixed"),
        ("monito", "monitor", "no_consonant last clipped inflected"),
        ("fotograph", "photograph", "far first"),
    ],
)
def test_each_kind_of_slip_has_its_own_feature(part, word, kinds):
    found = features(part, word)
    assert {kind for kind in KINDS if found[kind]} == set(kinds.split())


def test_the_project_s_uses_are_features():
    found = features("zorbalt", "zorblat", "get_zorbalt zorbult zorbelt " + "zorblat " * 9)
    expected = {"bias": 1, "letters": log(7), "times": log(2), "joined": 0.5, "kin": log(3)}
    expected |= {"own": 1, "uses": log1p(9), "own_uses": log1p(9), "short": 0, "listed": 0}
    assert {name: found[name] for name in expected} == pytest.approx(expected)


def test_the_short_cuts_lose_no_part_that_has_any_hope():
    chance, parts = random.Random(0), set()
    for word in map(bundled().lexicon.text, chance.sample(range(100, 20_000), 600)):
        for _ in range(chance.choice([1, 1, 2])):
            at = chance.randrange(len(word) + 1)
            word = word[:at] + chance.choice(["", *"aeilnrst"]) + word[at + chance.randrange(2) :]
        parts.add(word)
    index = PartIndex(english.search())
    unknown, _ = index.add(" ".join(sorted(parts)))
    every = slips_of(index, unknown, -inf).items()
    hopeful = {part: slips for part, slips in every if max(s.odds for s in slips) >= HOPELESS}
    assert 50 < len(hopeful) < len(unknown) - 50
    assert slips_of(index, unknown, HOPELESS) == hopeful
