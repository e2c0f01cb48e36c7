"""What a document or a collection shows beyond one line: its style, and how it uses words."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from heapq import nlargest
from operator import add
from typing import NamedTuple

from likelier.spelling.kernel.uses import UseCounter
from likelier.spelling.kernel.wording import wording
from likelier.spelling.language import ENGLISH, folded
from likelier.spelling.lattice import Census, Place
from likelier.spelling.vocabulary import Vocabulary

MOST_WORDS = 50_000  # whose uses are remembered, and as many phrases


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
    uses: dict[str, Use] = {}  # noqa: RUF012
    vocabulary: Vocabulary = Vocabulary()  # of a collection that may be searched
    phrases: dict[str, int] = {}  # noqa: RUF012

    def use(self, word: str) -> Use:
        return self.uses.get(folded(word), _UNUSED)

    def plus(self, other: "Evidence") -> "Evidence":
        uses = {**self.uses, **other.uses}
        for word in self.uses.keys() & other.uses.keys():
            uses[word] = Use._make(map(add, self.uses[word], other.uses[word]))
        if len(uses) > MOST_WORDS:
            uses = dict(nlargest(MOST_WORDS, uses.items(), key=lambda item: (item[1], item[0])))
        (counts := Counter(self.phrases)).update(other.phrases)
        phrases = dict(counts.most_common(MOST_WORDS) if len(counts) > MOST_WORDS else counts)
        census, tokens = self.census.plus(other.census), self.tokens + other.tokens
        return Evidence(census, tokens, uses, phrases=phrases)


def count_uses(places: Iterable[Place], texts: Iterable[str]) -> Evidence:
    """How the texts use the readings of some places. The census is left empty."""
    wanted, unknown, phrases = in_question(places)
    counter = UseCounter(wanted, unknown, phrases)
    counter.count(texts if wanted else ())
    uses = {word: Use(*use) if use[0] else _UNUSED for word, use in counter.uses().items()}
    return Evidence(Census(), counter.tokens, uses, phrases=counter.phrases())


def in_question(places: Iterable[Place]) -> tuple[set[str], set[str], list[str]]:
    """The `wording` of some places, with the other forms of its unknown words among the first."""
    readings, unknown, phrases = wording(places)
    return readings.union(*map(other_forms, unknown)), unknown, phrases


@lru_cache(2**14)
def other_forms(word: str) -> tuple[str, ...]:
    """What a word would be without a regular ending, or with one."""
    return *ENGLISH.stems(word), word + "s"
