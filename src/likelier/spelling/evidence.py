"""What a document or a collection shows beyond one line: its style, and how it uses words."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from heapq import nlargest
from operator import add
from types import MappingProxyType
from typing import NamedTuple

from likelier.spelling.kernel.uses import LONGEST_TOKEN, UseCounter
from likelier.spelling.language import folded
from likelier.spelling.lattice import Census, Place, Trait
from likelier.spelling.vocabulary import Vocabulary

ENOUGH = 50  # sentences or names for one word, past which more change nothing
MOST_WORDS = 50_000  # whose uses are remembered

_IN_SENTENCE = re.compile(r"""[\[("'“‘*_#/]*[^\W\d_][^\W\d_A-Z]*(?:['’/-][^\W\d_]+)*[^\w(=`]*_*""")
_NAME = re.compile(r"\w+")


class Use(NamedTuple):
    """How some texts use a word."""

    times: int = 0
    sentences: int = 0  # different ones, so a line that is pasted many times counts once
    names: int = 0  # different names in code that hold it


_UNUSED = Use()


class Evidence(NamedTuple):
    """The default is that of a line alone."""

    census: Census = Census()
    tokens: int = 0  # in the texts whose uses were counted
    uses: Mapping[str, Use] = MappingProxyType({})
    vocabulary: Vocabulary = Vocabulary()  # of a collection that may be searched

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Evidence, (self.census, self.tokens, dict(self.uses), self.vocabulary)

    def use(self, word: str) -> Use:
        return self.uses.get(folded(word), _UNUSED)

    def plus(self, other: "Evidence") -> "Evidence":
        uses = dict(self.uses)
        for word, use in other.uses.items():
            uses[word] = Use._make(map(add, use, uses.get(word, _UNUSED)))
        if len(uses) > MOST_WORDS:
            uses = dict(nlargest(MOST_WORDS, uses.items(), key=lambda item: (item[1], item[0])))
        return Evidence(self.census.plus(other.census), self.tokens + other.tokens, uses)


def count_uses(places: Iterable[Place], texts: Iterable[str]) -> Evidence:
    """How the texts use the readings of some places. The census is left empty."""
    wanted, strange = words_of(places)
    counter = UseCounter(wanted, strange)
    contexts, names = company(counter, strange, texts if wanted else ())
    uses = {
        word: Use(times, len(contexts.get(word, ())), min(len(names.get(word, ())), ENOUGH))
        for word, times in counter.times.items()
    }
    return Evidence(Census(), counter.tokens, uses)


def words_of(places: Iterable[Place]) -> tuple[set[str], set[str]]:
    """All the readings of some places, and the unknown words that were typed there."""
    wanted: set[str] = set()
    strange: set[str] = set()
    for place in places:
        wanted.update(folded(reading.word) for reading in place.readings)
        if not place.readings[0].traits & Trait.KNOWN:
            strange.add(folded(place.readings[0].word))
    return wanted, strange


def company(
    counter: UseCounter, strange: set[str], texts: Iterable[str]
) -> tuple[Mapping[str, set[tuple[str, str]]], Mapping[str, set[str]]]:
    """Count texts. Returns each strange word's pairs of neighbours, and the names that hold it."""
    settled: set[str] = set()  # the tokens that can show nothing more
    names: defaultdict[str, set[str]] = defaultdict(set)
    contexts: defaultdict[str, set[tuple[str, str]]] = defaultdict(set)
    for text in texts:
        for token, words, before, after in counter.count(text, settled):
            if token in settled or "://" in token or "#" in token[1:]:
                settled.add(token)
            elif not _IN_SENTENCE.fullmatch(token):
                settled.add(token)
                for word in strange.intersection(words):
                    if len(names[word]) < ENOUGH:
                        names[word].update(n for n in _NAME.findall(token) if word in n.lower())
            elif open_words := [word for word in words if len(contexts[word]) < ENOUGH]:
                for word in open_words:
                    contexts[word].add((_letters(before), _letters(after)))
            else:
                settled.add(token)
    return contexts, names


def _letters(token: str) -> str:
    token = token[:LONGEST_TOKEN].lower()
    return token if token.isalpha() else "".join(filter(str.isalpha, token))
