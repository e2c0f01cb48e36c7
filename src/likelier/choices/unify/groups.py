"""Values that differ only in case, spacing, punctuation or accents, taken together."""

import re
import unicodedata
from collections.abc import Container, Mapping
from typing import NamedTuple

from likelier.choices.words import words_of

# Where punctuation is meaning: -1.5 is not 15, A- is not A, and a.b@c.org is not ab@c.org.
_VERBATIM = re.compile(
    r"""(?<!\S) [^\s@]++ @ \S++  |  :// \S++
      | (?: (?<![\w)]) (?: -[$€£¥]? )? \.? )? \d++ (?: [.,:/-] \d++ )*+
      | (?<= \d ) \ ? ['"′″]++ | ^ \( (?= [$€£¥]? [\d.,]++ \) )
      | (?<= [^\W\d] ) -++ (?! \w | \s*+ [^\W\d] )""",
    re.VERBOSE,
)
_MAY_BE_VERBATIM = re.compile(r"[\d@:-]")
_DASHES = str.maketrans("‐‑‒–—−’”", "------'\"")


class Group(NamedTuple):
    """Its first spelling stands for it."""

    spellings: list[str]
    rows: float
    words: list[str]
    letters: str
    verbatim: str  # its numbers, and whatever else another value must share exactly
    is_choice: bool


def grouped(counts: Mapping[str, float], choices: Container[str]) -> list[Group]:
    """The groups of the values that have a letter or a digit: choices first, then commonest."""
    alike: dict[tuple[str, str], Group] = {}
    for value, rows in counts.items():
        words = words_of(value.lower())
        if not any(map(str.isalnum, letters := "".join(words))):
            continue
        if group := alike.get(key := (letters, _verbatim(value))):
            group.spellings.append(value)
        else:
            alike[key] = Group([value], rows, words, *key, value in choices)
    groups = list(alike.values())
    for at, (spellings, *_) in enumerate(groups):
        if len(spellings) > 1:
            spellings.sort(key=lambda v: (v not in choices, -counts[v], _untidiness(v), v))
            groups[at] = groups[at]._replace(
                rows=sum(map(counts.__getitem__, spellings)),
                words=words_of(spellings[0].lower()),
                is_choice=spellings[0] in choices,
            )
    groups.sort(key=lambda group: (not group.is_choice, -group.rows, group.spellings[0]))
    return groups


def _verbatim(value: str) -> str:
    if not value.isascii():  # full-width forms are plain, but 10² is not 102
        value = re.sub("[！-～]+", lambda m: unicodedata.normalize("NFKC", m[0]), value)
        value = value.translate(_DASHES)
    if not _MAY_BE_VERBATIM.search(value):
        return ""
    return " ".join(map(str.strip, _VERBATIM.findall(value.strip().lower())))


def _untidiness(value: str) -> tuple[bool, ...]:
    """Which of two equally common spellings to keep: one that took more care to type."""
    return (
        value != " ".join(value.split()),
        not value[:1].isupper(),
        value.isupper(),
        value.isascii(),
        not value.istitle(),
    )
