"""Which Chinese characters sound or look alike. models/chinese.py writes the table."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

TABLE = Path(__file__).with_name("characters.tsv")
SIMPLIFIED, TRADITIONAL = "S", "T"
_BLURRED = re.compile("(?<=[zcs])h|(?<=n)g")  # many speakers do not tell zh from z, or ing from in
SHORTEST_CODE = 3  # of Cangjie's letters; less is a part that hundreds of characters have


class Character(NamedTuple):
    """A row of the table."""

    scripts: str
    uses: int  # in 1.8 million characters of modern text
    readings: tuple[str, ...]  # pinyin with a tone's number, the usual one first
    phonetics: tuple[str, ...]  # the classes of its component that suggests a sound
    cangjie: str  # its parts, as that input method spells them
    outline: str  # the shapes of its four corners, and its number of strokes
    variants: str  # the same character, written otherwise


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


def in_script(character: str, script: str) -> str:
    """A character, or its variant in a script that lacks it."""
    table = characters()
    forms = character + table[character].variants if character in table else ""
    return next((c for c in forms if c in table and script in table[c].scripts), character)


def simplified(text: str) -> str:
    return text.translate(_simplifications())


@cache
def _simplifications() -> dict[int, str]:
    return {ord(character): in_script(character, SIMPLIFIED) for character in characters()}


def alike(typed: str) -> dict[str, Likeness]:
    """The other characters that this one may have been typed for."""
    shared: defaultdict[str, tuple[str, ...]] = defaultdict(tuple)
    for key in _keys(characters()[typed]):
        for other in _index()[key]:
            shared[other] += key[:1]
    same = typed + characters()[typed].variants
    return {other: _likeness(kinds) for other, kinds in shared.items() if other not in same}


@cache
def _likeness(kinds: tuple[str, ...]) -> Likeness:
    return Likeness(**dict.fromkeys(kinds, 1))


@cache
def _index() -> dict[tuple[str, str], list[str]]:
    index = defaultdict(list)
    for name, character in characters().items():
        for key in dict.fromkeys(_keys(character)):
            index[key].append(name)
    return index


def _keys(character: Character) -> Iterator[tuple[str, str]]:
    """Two characters are alike in the ways for which they have the same key."""
    for number, reading in enumerate(character.readings):
        syllable = reading[:-1]
        yield from (("tone", reading), ("syllable", syllable))
        yield "blurred", re.sub("^l", "n", _BLURRED.sub("", syllable))
        if number == 0:
            yield "usual", syllable
            yield from (("near", key) for key in _but_one(syllable))
    yield from (("phonetic", number) for number in character.phonetics)
    if character.outline:
        yield "outline", character.outline
    yield from (("parts", key) for key in _but_one(character.cangjie) if len(key) >= SHORTEST_CODE)


def _but_one(code: str) -> Iterator[str]:
    yield code
    yield from (code[:i] + code[i + 1 :] for i in range(len(code)) if len(code) > 1)
