"""Which Chinese characters sound or look alike. models/chinese.py writes the table."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from math import log
from operator import eq
from pathlib import Path
from typing import NamedTuple

from rapidfuzz.distance import Indel

TABLE = Path(__file__).with_name("characters.tsv")
SIMPLIFIED, TRADITIONAL = "S", "T"
_BLURRED = re.compile("(?<=[zcs])h|(?<=n)g")  # many speakers do not tell zh from z, or ing from in
SHORTEST_CODE = 3  # of Cangjie's letters; less is a part that hundreds of characters have
MOST_STROKES = 6  # a greater difference says no more
FAR_RANK = 100  # that of a character that is not among the lookalikes
KEPT_PAIRS = 1 << 16


class Character(NamedTuple):
    """A row of the table."""

    scripts: str
    uses: int  # in 1.8 million characters of modern text
    readings: tuple[str, ...]  # pinyin with a tone's number, the usual one first
    phonetics: tuple[str, ...]  # the classes of its component that suggests a sound
    cangjie: str  # its parts, as that input method spells them
    outline: str  # the shapes of its four corners, and its number of strokes
    variants: str  # the same character, written otherwise
    lookalikes: str  # common characters, the nearest first


class Likeness(NamedTuple):
    """What two characters share. Each sound implies those below it."""

    tone: float = 0  # a syllable with its tone
    usual: float = 0  # the syllable that each usually has
    syllable: float = 0
    blurred: float = 0  # a syllable, to someone who blurs zh and z, ing and in, or l and n
    near: float = 0  # a syllable, but for a letter
    phonetic: float = 0  # the component that suggests a sound
    parts: float = 0  # all but one of their parts
    outline: float = 0
    code: float = 0  # how much of their parts
    corners: float = 0  # how many corners, past the first
    strokes: float = 0  # the difference in their number
    looks: float = 0  # how early one comes among the other's lookalikes


@cache
def characters() -> dict[str, Character]:
    rows = (line.split("\t") for line in TABLE.read_text("utf-8").splitlines())
    return {
        name: Character(scripts, int(n), tuple(sounds.split()), tuple(classes.split()), *rest)
        for name, scripts, n, sounds, classes, *rest in rows
    }


def script_of(text: str) -> str:
    """The script that more of a text's characters belong to."""
    table = characters()
    scripts = [table[c].scripts for c in text if c in table]
    return TRADITIONAL if scripts.count(TRADITIONAL) > scripts.count(SIMPLIFIED) else SIMPLIFIED


@cache
def in_script(character: str, script: str) -> str:
    """The ways in which a script writes a simplified character: 发 is 發 or 髮."""
    table = characters()
    if script == SIMPLIFIED:
        return character * (script in table[character].scripts)
    forms = character + table[character].variants
    return "".join(c for c in forms if script in table[c].scripts and simplified(c) == character)


def simplified(text: str) -> str:
    return text.translate(_simplifications())


@cache
def _simplifications() -> dict[int, str]:
    table = characters()
    return {
        ord(character): max(forms, key=lambda c: table[c].uses)
        for character, row in table.items()
        if SIMPLIFIED not in row.scripts
        if (forms := [c for c in row.variants if SIMPLIFIED in table[c].scripts])
    }


@cache
def sound(character: str) -> str:
    """Its usual syllable, blurred and without a tone."""
    row = characters().get(character)
    return _blurred(row.readings[0][:-1]) if row and row.readings else character


@lru_cache(KEPT_PAIRS)
def likeness(typed: str, meant: str) -> Likeness:
    a, b = characters()[typed], characters()[meant]
    shared = {kind: 1.0 for kind, _ in keys(typed) & keys(meant)}
    # Two characters that differ much share a part or a corner by chance.
    shared["code"] = max(2 * Indel.normalized_similarity(a.cangjie, b.cangjie) - 0.5, 0)
    if a.outline and b.outline:
        shared["corners"] = max(sum(map(eq, a.outline[:4], b.outline)) - 1, 0)
        shared["strokes"] = min(abs(int(a.outline[5:]) - int(b.outline[5:])), MOST_STROKES)
    else:
        shared["strokes"] = MOST_STROKES
    ranks = a.lookalikes.find(meant), b.lookalikes.find(typed)
    shared["looks"] = max((log(FAR_RANK / (rank + 1)) for rank in ranks if rank >= 0), default=0)
    return Likeness(**shared)


@cache
def keys(character: str) -> frozenset[tuple[str, str]]:
    """Two characters are alike in the ways for which they have the same key."""
    return frozenset(_keys(characters()[character]))


def _keys(character: Character) -> Iterator[tuple[str, str]]:
    for number, reading in enumerate(character.readings):
        syllable = reading[:-1]
        yield from (("tone", reading), ("syllable", syllable), ("blurred", _blurred(syllable)))
        if number == 0:
            yield "usual", syllable
            yield from (("near", key) for key in _but_one(syllable))
    yield from (("phonetic", number) for number in character.phonetics)
    if character.outline:
        yield "outline", character.outline
    yield from (("parts", key) for key in _but_one(character.cangjie) if len(key) >= SHORTEST_CODE)


def _blurred(syllable: str) -> str:
    return re.sub("^l", "n", _BLURRED.sub("", syllable))


def _but_one(code: str) -> Iterator[str]:
    yield code
    yield from (code[:i] + code[i + 1 :] for i in range(len(code)) if len(code) > 1)
