"""Specialised text with planted typos, so that the rate of typos is known.

Most of it is the descriptions of Debian 12's packages, which span the sciences and trades. Debian's
`fortunes` adds careful text that is informal. Both have a few typos of their own.
"""

import hashlib
import random
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from pathlib import Path

from trees import CACHE, Tree, debian, fetch, output_of

from likelier.spelling.model import bundled

FORTUNES = Tree("fortunes", "older", "English", "sayings", debian, "fortunes", "1:1.99.1-7.3")
# Debian keeps only the newest index of descriptions, so it is pinned by its SHA-256, that of 12.15.
INDEX_DIGEST = "62f59c3cdca9786e4f7adf9002f9f5729a684adcb4667e58e448dec9b5a46c7f"
KEYS = "qwertyuiop asdfghjkl zxcvbnm"
LISTED_SHARE, JOINED_SHARE = 0.3, 0.05  # of planted typos; the rest are slips of the finger
FIRST_SHARE = 0.07  # of slips, those at the first letter, which writers watch
SMALL_WORDS, COMMON_WORDS = 60, 40_000  # ranks in the model
# Typos for each word of six letters, and how documents differ in that and in their lines.
RATES = {"prose": 0.002, "sayings": 0.002, "titles": 0.004, "phrases": 0.02}
CARE, SIZES = (0.2, 0.2, 0.5, 0.5, 1, 3.6), (3, 20, 100, 600)
_WORD = re.compile(r"(?<!\S)([A-Za-z][a-z]{2,})(?=( [a-z]{2,})?[.,]?(?!\S))")

Planted = tuple[str, dict[int, str]]  # a text, and the intended words by their offsets


def documents(chance: random.Random) -> Iterator[tuple[str, Planted]]:
    """Documents of four kinds: paragraphs, sayings, and titles and phrases in lower case."""
    titles, paragraphs = descriptions()
    chance.shuffle(titles)
    chance.shuffle(paragraphs)
    kinds = {
        "prose": paragraphs[:9000],
        "sayings": _sayings(fetch(FORTUNES, CACHE)),
        "titles": [*map(str.lower, titles), *map(_keywords, paragraphs[9000:])],
        "phrases": [_phrase(paragraph, chance) for paragraph in paragraphs[21_000:]],
    }
    for kind, lines in kinds.items():
        while lines:
            size = chance.choice(SIZES)
            yield kind, plant("\n".join(lines[:size]), RATES[kind] * chance.choice(CARE), chance)
            del lines[:size]


def plant(text: str, rate: float, chance: random.Random) -> Planted:
    """Misspell common words, a long one more often than a short one."""
    planted, meant, done = "", {}, 0
    for match in _WORD.finditer(text):
        word, next_word = match[1], match[2]
        if chance.random() > rate * len(word) / 6 or match.start() < done:
            continue
        if next_word and chance.random() < JOINED_SHARE:
            word, typo = word + next_word, word + next_word[1:]
        elif 0 < bundled().lexicon.number(word) < COMMON_WORDS:
            typo = _misspelled(word, chance)
        else:
            continue
        if typo != word:
            planted += text[done : match.start()]
            meant[len(planted)] = word.lower()
            planted, done = planted + typo, match.start() + len(word)
    return planted + text[done:], meant


def _misspelled(word: str, chance: random.Random) -> str:
    if word in _listed() and chance.random() < LISTED_SHARE:
        return chance.choice(_listed()[word])
    at = 0 if word.islower() and chance.random() < FIRST_SHARE else chance.randrange(1, len(word))
    a, b = word[at], word[at + 1 : at + 2]
    key = KEYS.index(a)
    near = chance.choice(KEYS[max(key - 1, 0) : key + 2].replace(" ", "").replace(a, ""))
    vowel = chance.choice("aeiou") if a in "aeiou" else ""
    slip = chance.choice([b, b, b + a, near + b, a + near + b, near + a + b, a + a + b, vowel + b])
    return word[:at] + slip + word[at + 2 :]


@cache
def _listed() -> dict[str, list[str]]:
    typos = defaultdict(list)
    for line in (files("codespell_lib") / "data/dictionary.txt").read_text("utf-8").splitlines():
        typed, _, meant = line.partition("->")
        if typed.isalpha():
            typos[meant].append(typed)
    return typos


def translations() -> list[tuple[str, str]]:
    """Each package's one-line summary, and the rest of its description."""
    tree = Tree("descriptions", "older", "English", "software", _download_index, "main", "bookworm")
    text = (fetch(tree, CACHE) / "Translation-en").read_text("utf-8")
    if hashlib.sha256(text.encode()).hexdigest() != INDEX_DIGEST:
        print("Debian's descriptions have changed, so weights may move a little.", file=sys.stderr)
    return re.findall(r"^Description-en: (.*)\n((?: .*\n)*)", text, re.MULTILINE)


def _download_index(component: str, release: str, folder: Path) -> Path:
    """With lists of its own, apt needs no root and changes nothing on the machine."""
    (folder / "partial").mkdir()
    options = f"-oDir::State::Lists={folder}", f"-oDir::Cache={folder}", "-oAcquire::Languages=en"
    output_of("apt-get", *options, "update", folder=folder)
    (index,) = folder.glob(f"*_{release}_{component}_i18n_Translation-en*")
    text = output_of("/usr/lib/apt/apt-helper", "cat-file", str(index), folder=folder)
    (target := folder / "unpacked").mkdir()
    (target / "Translation-en").write_text(text, "utf-8")
    return target


def descriptions() -> tuple[list[str], list[str]]:
    """The one-line summaries and the paragraphs. Related packages repeat theirs, which is cut."""
    titles, paragraphs = {}, {}
    for title, body in translations():
        titles.setdefault(title[:20], title)
        for paragraph in (" ".join(part.split()) for part in body.split("\n .\n")):
            if len(paragraph) > 80:
                paragraphs.setdefault(paragraph[:30], paragraph)
    return list(titles.values()), list(paragraphs.values())


def _sayings(folder: Path) -> list[str]:
    texts = (path.with_suffix("").read_text("utf-8") for path in sorted(folder.rglob("*.dat")))
    return [" ".join(saying.split()) for text in texts for saying in text.split("\n%\n")]


def _bare(text: str) -> list[str]:
    return re.sub(r'[,;:()"]|\.(?!\S)', " ", text).lower().split()


def _keywords(paragraph: str) -> str:
    """A first sentence without its small words, as a catalogue would have it."""
    words = _bare(paragraph.split(". ")[0])[:20]
    return " ".join(word for word in words if not 0 < bundled().lexicon.number(word) < SMALL_WORDS)


def _phrase(paragraph: str, chance: random.Random) -> str:
    words = _bare(paragraph)
    start = chance.randrange(len(words))
    return " ".join(words[start : start + chance.randint(1, 5)])
