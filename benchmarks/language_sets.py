"""Typos in several languages, alone and planted in sentences.

A folder of data has `LANGUAGE-words.tsv` or `LANGUAGE-KIND-words.tsv`, with a typo and its word on
each line, and `LANGUAGE-clean.txt`, with an edited sentence on each.
"""

import html
import random
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from zipfile import ZipFile
from zlib import crc32

from measures import Pairs, read_sets
from spaces import slips
from training import debian, handbook

LOWER_CASE = "[a-zß-öø-ÿœа-яё]"


def typo_sets(folder: Path) -> dict[str, Pairs]:
    """Each set by a name that starts with its language."""
    return {name.removesuffix("-words"): pairs for name, pairs in read_sets(folder).items()}


def clean_sentences(folder: Path, language: str) -> list[str]:
    return (folder / f"{language}-clean.txt").read_text("utf-8").rstrip("\n").split("\n")


def autocorrections(locale: str) -> Pairs:
    """The single words that LibreOffice replaces as they are typed."""
    (path,) = debian("libreoffice-common").parent.glob(f"**/acor_{locale}.dat")
    listing = html.unescape(ZipFile(path).read("DocumentList.xml").decode())
    pairs = re.findall(r'abbreviated-name="(\w+)" block-list:name="(\w+)"', listing)
    return [(a, b) for a, b in pairs if (a + b).isalpha() and a.lower() != b.lower()]


def translated_sentences(locale: str) -> list[str]:
    """The sentences of the handbook's paragraphs that are not left in English."""
    english = set(handbook())
    paragraphs = (text for text in handbook(locale) if text not in english)
    sentences = (part for text in paragraphs for part in re.split(r"(?<=\w\w[.?!]) ", text))
    return [text for text in sentences if not re.search(r"(?i)\b(the|and|with|this)\b", text)]


def is_fitted(text: str) -> bool:
    """Whether a word or a sentence is in the half that the weights were fitted on."""
    return crc32(text.lower().encode()) % 2 == 0


def planted(
    pairs: Pairs, sentences: list[str], is_common: Callable[[str], bool] = lambda word: False
) -> Iterator[tuple[str, str]]:
    """Each typo, and its word, in the place of a random word in the middle of a sentence.

    Lists keep the capital that opened a sentence. If the word `is_common` in lower case, such a
    typo comes first instead.
    """
    chance = random.Random(1)
    rows = [words for words in map(str.split, sentences) if _slots(words)]
    for pair in pairs:
        words = chance.choice(rows)
        at = chance.choice(_slots(words))
        before = [] if pair[0].istitle() and is_common(pair[1].lower()) else words[:at]
        typed, meant = (" ".join([*before, word, *words[at + 1 :]]) for word in pair)
        yield typed, meant


def misspaced(sentences: list[str], kind: str) -> Pairs:
    """Each sentence with one missing, stray or misplaced space, among words in lower case."""
    return slips(sentences, [kind], LOWER_CASE)


def _slots(words: list[str]) -> list[int]:
    return [i for i, word in enumerate(words) if i and word.isalpha() and word.islower()]
