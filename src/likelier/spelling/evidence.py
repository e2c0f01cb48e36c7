"""What a document or a collection shows beyond one line: its style, and how it uses words."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from heapq import nlargest
from itertools import compress, count
from operator import add
from types import MappingProxyType
from typing import NamedTuple

from likelier.spelling.language import folded
from likelier.spelling.lattice import Census, Place, Trait

ENOUGH = 50  # sentences or names for one word, past which more change nothing
LONGEST_TOKEN = 200  # a longer one is data
MOST_WORDS = 50_000  # whose uses are remembered

_PART = re.compile(r"[A-Z]?[^\W\d_A-Z]+(?:['’](?!s\b)[a-z]+)?|[A-Z]+(?![a-z])")
_IN_SENTENCE = re.compile(r"""[\[("'“‘*_#/]*[^\W\d_][^\W\d_A-Z]*(?:['’/-][^\W\d_]+)*[^\w(=`]*_*""")
# Markup and string syntax that would make a word of a sentence look like code.
_SEAM = re.compile(
    r"""[<>\\(=—\]](?:(?<=<)/?[a-z]\w*>|(?<=["']>)|(?<=\\)[nt]|(?<=[(=])[a-z]?(?=["'])|(?<=—)|(?<=\])(?=\())"""
)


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

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Evidence, (self.census, self.tokens, dict(self.uses))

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
    wanted: set[str] = set()
    strange: set[str] = set()
    for place in places:
        wanted.update(folded(reading.word) for reading in place.readings)
        if not place.readings[0].traits & Trait.KNOWN:
            strange.add(folded(place.readings[0].word))
    tokens: Counter[str] = Counter()
    held: dict[str, set[str]] = {}  # the wanted words in each token
    suspects: set[str] = set()  # the tokens that hold a strange word in a sentence
    names: defaultdict[str, set[str]] = defaultdict(set)
    contexts: defaultdict[str, set[tuple[str, str]]] = defaultdict(set)
    for text in texts if wanted else ():
        run = ["", *_SEAM.sub(" ", text).replace("\n", " . ").split(), ""]
        tokens.update(run)
        for token in set(run).difference(held):
            held[token] = words = wanted.intersection(_parts(token))
            if not words & strange or "://" in token or "#" in token[1:]:
                continue
            if _IN_SENTENCE.fullmatch(token):
                suspects.add(token)
            else:
                for word in words & strange:
                    names[word] |= {n for n in re.findall(r"\w+", token) if word in n.lower()}
        for at in compress(count(), map(suspects.__contains__, run)):
            for word in held[run[at]]:
                if len(contexts[word]) < ENOUGH:
                    contexts[word].add((_letters(run[at - 1]), _letters(run[at + 1])))
    times: Counter[str] = Counter()
    for token, words in held.items():
        for word in words:
            times[word] += tokens[token]
    uses = {w: Use(times[w], len(contexts[w]), min(len(names[w]), ENOUGH)) for w in wanted}
    return Evidence(Census(), tokens.total(), uses)


def _parts(token: str) -> Iterable[str]:
    if token.isalpha() and token.islower():
        return (token,)
    return map(folded, _PART.findall(token) if len(token) <= LONGEST_TOKEN else ())


def _letters(token: str) -> str:
    return "".join(filter(str.isalpha, token[:LONGEST_TOKEN].lower()))
