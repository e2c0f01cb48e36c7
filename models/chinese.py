"""Writes the table of Chinese characters from Unicode's Unihan database, and a font.

python models/chinese.py src/likelier/spelling/engines/neural/characters.tsv
"""

import bz2
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from unicodedata import normalize

import numpy as np
from glyphs import similarities
from sources import debian

PARTS = "Readings", "DictionaryLikeData", "Variants", "OtherMappings", "IRGSources"
COMMON_BIG5 = range(0xA440, 0xC67F)
LOOKALIKES = 20
TONES = {"\u0304": "1", "\u0301": "2", "\u030c": "3", "\u0300": "4"}
_SYLLABLE = re.compile(r"[^\W\d]+")
_CODE = re.compile(r"U\+(\w+)")


def unihan() -> dict[str, dict[str, str]]:
    """Each character's fields."""
    fields: defaultdict[str, dict[str, str]] = defaultdict(lambda: defaultdict(str))
    folder = debian("unicode-data") / "usr/share/unicode"
    for part in PARTS:
        with bz2.open(folder / f"Unihan_{part}.txt.bz2", "rt", encoding="utf-8") as lines:
            for code, name, value in (line.split("\t") for line in lines if line[0] == "U"):
                fields[chr(int(code[2:], 16))][name] = value.strip()
    return fields


def numbered(syllable: str) -> str:
    """Pinyin as it is typed, with the tone last: lǜ is lv4."""
    letters = normalize("NFD", syllable).replace("u\u0308", "v")
    tone = next((digit for mark, digit in TONES.items() if mark in letters), "5")
    return "".join(filter(str.isascii, letters)) + tone


def rows() -> list[tuple[str, ...]]:
    fields = unihan()
    simplified = {character for character, field in fields.items() if field["kTGH"]}
    traditional = {
        c for c, field in fields.items() if int(field["kBigFive"] or "0", 16) in COMMON_BIG5
    }
    variants = defaultdict(set)
    for character, field in fields.items():
        for kind in "kSimplifiedVariant", "kTraditionalVariant", "kSemanticVariant", "kZVariant":
            for other in (chr(int(code, 16)) for code in _CODE.findall(field[kind])):
                variants[character].add(other)
                variants[other].add(character)
    # A rarer character is traditional too, unless it was simplified from another.
    traditional |= {
        c for c in simplified if fields[c]["kBigFive"] and not fields[c]["kTraditionalVariant"]
    }
    listed = simplified | traditional
    table = []
    for character in sorted(listed):
        field = fields[character]
        syllables = _SYLLABLE.findall(
            f"{field['kMandarin']} {field['kHanyuPinlu']} {field['kTGHZ2013']}"
        )
        corners = field["kFourCornerCode"]
        table.append(
            (
                character,
                "S" * (character in simplified) + "T" * (character in traditional),
                str(sum(map(int, re.findall(r"\d+", field["kHanyuPinlu"])))),
                " ".join(dict.fromkeys(map(numbered, syllables))),
                field["kPhonetic"].replace("*", ""),
                field["kCangjie"],
                corners and f"{corners[:4]}/{field['kTotalStrokes'].split()[0]}",
                "".join(sorted(variants[character] & listed - {character})),
            )
        )
    return [(*row, others) for row, others in zip(table, lookalikes(table), strict=True)]


def lookalikes(table: list[tuple[str, ...]]) -> Iterator[str]:
    """For each row, the common characters of its script that look most like it, nearest first."""
    cosines = similarities([row[0] for row in table])
    common = {
        scripts: np.flatnonzero([row[2] != "0" and scripts[0] in row[1] for row in table])
        for scripts in ("S", "T", "ST")
    }
    for (character, scripts, *_, variants), row in zip(table, cosines, strict=True):
        nearest = common[scripts][
            np.argsort(-row[common[scripts]], kind="stable")[: 2 * LOOKALIKES]
        ]
        others = (table[number][0] for number in nearest if row[number] > 0)
        yield "".join(c for c in others if c not in character + variants)[:LOOKALIKES]


if __name__ == "__main__":
    Path(sys.argv[1]).write_text("".join("\t".join(row) + "\n" for row in rows()), "utf-8")
