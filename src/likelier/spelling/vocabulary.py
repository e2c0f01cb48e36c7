"""Every word of a collection, in flat memory: what a search of it is likely to hold."""

import re
from array import array
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from heapq import nlargest
from typing import Any, NamedTuple, Protocol
from zlib import crc32

from likelier.runtime.regex import lazy_regex
from likelier.spelling.language import folded
from likelier.spelling.lattice import Lattice, Trait

MOST_COUNTED = 100_000  # words
SLOTS = 1 << 23  # of a Bloom filter of the rarer words; at a million, 1 in 9 is a false positive
MOST_POSTINGS = 1 << 20  # past which only a sample of the lines is indexed
LONGEST_TITLE = 300  # characters; words that are further apart say little of each other
SHORTEST_TERM = 4  # letters; a shorter one is near too many typos of other words
ESTABLISHED = 3  # uses; a rarer word may itself be a slip

# Words with only punctuation round them. A tag, a call or a part number holds no word.
_PLAIN = lazy_regex(r"[^\w@#$/\\.]*+((?:[^\W\d_]++['/-])*[^\W\d_]++)[^\w(=]*")


class Checker(Protocol):
    """What a vocabulary asks of a corrector."""

    def __contains__(self, word: object) -> bool: ...
    def lattice(self, text: str) -> Lattice: ...
    def check_many(self, texts: Iterable[Any]) -> list[Any]: ...


class Vocabulary(NamedTuple):
    """The default is that of no collection."""

    tokens: int = 0
    times: Mapping[str, int] = {}  # 0 for a typo
    rare_bits: bytes = b""  # a bit for each word that was too rare to be counted
    terms: tuple[str, ...] = ()  # that the model lacks, and that may be suggested
    postings: Mapping[str, Sequence[int]] = {}  # the hashes of the lines that hold a word
    sampled: int = 0  # the lines in those
    hash_limit: int = 1 << 32  # below which a line is sampled

    def lacks(self, word: str) -> bool:
        """Whether there is a collection, and no text of it has this folded word."""
        if word in self.times or not self.tokens:
            return False
        slot = _slot(word)
        return not (self.rare_bits and self.rare_bits[slot // 8] >> slot % 8 & 1)

    def plus(self, texts: Iterable[str], typos: Iterable[str]) -> "Vocabulary":
        """With the words of more texts, in which these were misspelled."""
        texts, tokens, words_of = list(texts), Counter[str](), cache(words_in)
        for text in texts:
            tokens.update(text.split())
        times, wrong = Counter(self.times), set(map(folded, typos))
        for token, count in tokens.items():
            for word in words_of(token):
                times[word] += count * (word not in wrong)
        kept, rare_bits = dict(times), self.rare_bits
        if len(times) > MOST_COUNTED:
            kept = dict(nlargest(MOST_COUNTED, times.items(), key=lambda item: item[::-1]))
            bits = bytearray(rare_bits or SLOTS // 8)
            for slot in map(_slot, times.keys() - kept):
                bits[slot // 8] |= 1 << slot % 8
            rare_bits = bytes(bits)
        counted = Vocabulary(self.tokens + tokens.total(), kept, rare_bits)
        return self._index(texts, words_of, counted)

    def _index(
        self, texts: list[str], words_of: Callable[[str], list[str]], counted: "Vocabulary"
    ) -> "Vocabulary":
        """`counted` with postings. A sample by hash depends on no order, nor on repeated lines."""
        limit, postings = self.hash_limit, defaultdict[str, list[int]](list)
        for line in {line for text in texts for line in text.split("\n")}:
            if (key := crc32(line.encode(errors="replace"))) < limit:
                for token in line[:LONGEST_TITLE].split():
                    for word in words_of(token):
                        postings[word].append(key)
        for word, keys in self.postings.items():
            postings[word] += keys
        lines = {
            word: sorted(set(keys)) for word, keys in postings.items() if word in counted.times
        }
        while sum(bisect_left(keys, limit) for keys in lines.values()) > MOST_POSTINGS:
            limit //= 2
        kept = {word: array("I", keys[: bisect_left(keys, limit)]) for word, keys in lines.items()}
        sampled = len(set().union(*kept.values()))
        return counted._replace(postings=kept, sampled=sampled, hash_limit=limit)

    def with_terms(self, corrector_for: Callable[["Vocabulary"], Checker]) -> "Vocabulary":
        """With its terms: the unknown words that are no listed typos, nor slips of commoner words.

        `corrector_for` makes a corrector for searches of a vocabulary.
        """
        known = corrector_for(Vocabulary())
        unknown = [
            word
            for word, count in self.times.items()
            if count and len(word) >= SHORTEST_TERM and word not in known
        ]
        typed = (place.readings[0] for place in known.lattice("\n".join(unknown)).places)
        listed = {reading.word for reading in typed if reading.traits & Trait.LISTED}
        unknown = [word for word in unknown if word not in listed]
        times = {word: count for word, count in self.times.items() if count >= ESTABLISHED}
        terms = [word for word in unknown if word in times]
        rare = [word for word in unknown if word not in times]
        findings = corrector_for(Vocabulary(self.tokens, times, terms=tuple(terms))).check_many(
            rare
        )
        terms += (word for word, found in zip(rare, findings, strict=True) if not found)
        return self._replace(terms=tuple(terms))


def words_in(token: str) -> list[str]:
    """The folded words of what stands between two spaces."""
    plain = _PLAIN.fullmatch(folded(token))
    return re.split("[/-]", plain[1].removesuffix("'s")) if plain else []


def _slot(word: str) -> int:
    return crc32(word.encode(errors="replace")) % SLOTS
