"""What a document or a collection shows beyond one line: its style, and how it uses words."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from heapq import nlargest
from operator import add
from types import MappingProxyType
from typing import NamedTuple

from likelier.runtime.regex import lazy_regex
from likelier.spelling.kernel.uses import LONGEST_TOKEN, UseCounter, neighbours
from likelier.spelling.language import ENGLISH, folded
from likelier.spelling.lattice import Census, Place, Trait
from likelier.spelling.vocabulary import Vocabulary

ENOUGH = 50  # sentences or names for one word, past which more change nothing
MOST_WORDS = 50_000  # whose uses are remembered, and as many phrases

_IN_SENTENCE = lazy_regex(r"""[\[("'“‘*_#/]*[^\W\d_][^\W\d_A-Z]*(?:['’/-][^\W\d_]+)*[^\w(=`]*_*""")
_NAME = lazy_regex(r"\w+")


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
    phrases: Mapping[str, int] = MappingProxyType({})

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        uses, phrases = dict(self.uses), dict(self.phrases)
        return Evidence, (self.census, self.tokens, uses, self.vocabulary, phrases)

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
    counter = UseCounter(wanted, unknown, phrases=phrases)
    contexts, names = collect_contexts(counter, unknown, texts if wanted else ())
    uses = {
        word: Use(times, len(contexts.get(word, ())), min(len(names.get(word, ())), ENOUGH))
        if times
        else _UNUSED
        for word, times in counter.times.items()
    }
    return Evidence(Census(), counter.tokens, uses, phrases=counter.phrases())


def in_question(places: Iterable[Place]) -> tuple[set[str], set[str], list[str]]:
    """All the readings of some places, the unknown words typed there, and the readings' phrases.

    A phrase may come twice: few do, and a set of them is slow to make and to read.
    """
    readings: set[str] = set()
    unknown: set[str] = set()
    phrases: list[str] = []
    seen: set[tuple[str, ...]] = set()
    for place in places:
        typed, words = place.readings[0], [reading.word for reading in place.readings]
        readings.update(words)
        if not typed.traits & Trait.KNOWN:
            unknown.add(typed.word)
        if not typed.other_context:  # only the weights that go with a network weigh phrases
            continue
        far_left, left, right, far_right = neighbours(place.before, place.after)
        if far_left or far_right:
            phrases.append(f"{far_left}{left}{typed.word.lower()}{right}{far_right}")
        if (left or right) and (key := (left, right, *words)) not in seen:
            seen.add(key)
            for word in map(str.lower, words):
                both = f"{left}{word}{right}"
                phrases += (both, left + word, word + right) if left and right else (both,)
    unknown = set(map(folded, unknown))
    return set(map(folded, readings)).union(*map(other_forms, unknown)), unknown, phrases


@lru_cache(2**14)
def other_forms(word: str) -> tuple[str, ...]:
    """What a word would be without a regular ending, or with one."""
    return *ENGLISH.stems(word), word + "s"


def collect_contexts(
    counter: UseCounter, unknown: set[str], texts: Iterable[str]
) -> tuple[Mapping[str, set[tuple[str, str]]], Mapping[str, set[str]]]:
    """Count texts. Returns each unknown word's pairs of neighbours, and the names that hold it."""
    settled: set[str] = set()  # the tokens that can show nothing more
    names: defaultdict[str, set[str]] = defaultdict(set)
    contexts: defaultdict[str, set[tuple[str, str]]] = defaultdict(set)
    for text in texts:
        for token, words, before, after in counter.count(text, settled):
            if token in settled or "://" in token or "#" in token[1:]:
                settled.add(token)
            elif not _IN_SENTENCE.fullmatch(token):
                settled.add(token)
                for word in unknown.intersection(words):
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
