"""Reads the text files of weights, whose first lines give their form."""

from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

CURRENT = Path(__file__).with_name("weights.txt")
FROZEN = CURRENT.with_name("frozen_weights.txt")
PAIRS = CURRENT.with_name("pairs.tsv")
PARENTS = {"scratch": "english", "dictionary": "scratch"}  # a set lists only what differs

Groups = dict[str, dict[str, float]]


def read_rows(path: Path) -> Iterator[tuple[str, float, str]]:
    """Each weight's full name, value and source."""
    for line in path.read_text("utf-8").splitlines():
        if line and not line.startswith("#"):
            key, value, source = line.split()
            yield key, float(value), source


def read_sets(path: Path) -> dict[str, Groups]:
    """Each set, with what it inherits."""
    sets: dict[str, Groups] = {}
    for key, value, _ in read_rows(path):
        name, group, weight = key.split(".")
        sets.setdefault(name, {}).setdefault(group, {})[weight] = value
    for name, parent in PARENTS.items():
        sets[name] = overlaid(sets[parent], sets[name])
    return sets


@cache
def pair_offsets() -> dict[tuple[str, str], float]:
    """What to add to the log odds that an English word was typed for a rival, by both."""
    rows = (line.split("\t") for line in PAIRS.read_text("utf-8").splitlines())
    return {(typed, meant): float(offset) for typed, meant, offset in rows}


def overlaid(below: Groups, above: Mapping[str, Any]) -> Groups:
    """The weights `below`, each with its value `above` if it has one there."""
    return {
        group: {name: above.get(group, {}).get(name, value) for name, value in values.items()}
        for group, values in below.items()
    }
