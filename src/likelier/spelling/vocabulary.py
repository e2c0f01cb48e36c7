"""Every word of a collection, in flat memory: what a search of it is likely to hold."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from heapq import nlargest
from typing import Any, NamedTuple, Protocol
from zlib import crc32

from likelier.spelling.language import folded
from likelier.spelling.lattice import Lattice, Trait

MOST_COUNTED = 100_000  # words
SLOTS = 1 << 23  # of a Bloom filter of the rarer words; at a million, 1 in 9 is a false positive
SHORTEST_TERM = 4  # letters; a shorter one is near too many typos of other words
ESTABLISHED = 3  # uses; a rarer word may itself be a slip

# Words with only punctuation round them. A tag, a call or a part number holds no word.
_PLAIN = re.compile(r"[^\w@#$/\\.]*+((?:[^\W\d_]++['/-])*[^\W\d_]++)[^\w(=]*")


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

    def lacks(self, word: str) -> bool:
        """Whether there is a collection, and no text of it has this folded word."""
        if word in self.times or not self.tokens:
            return False
        slot = _slot(word)
        return not (self.rare_bits and self.rare_bits[slot // 8] >> slot % 8 & 1)

    def plus(self, texts: Iterable[str], typos: Iterable[str]) -> "Vocabulary":
        """With the words of more texts, in which these were misspelled."""
        tokens: Counter[str] = Counter()
        for text in texts:
            tokens.update(text.split())
        times, wrong = Counter(self.times), set(map(folded, typos))
        for token, count in tokens.items():
            if plain := _PLAIN.fullmatch(folded(token)):
                for word in re.split("[/-]", plain[1].removesuffix("'s")):
                    times[word] += count * (word not in wrong)
        kept, rare_bits = dict(times), self.rare_bits
        if len(times) > MOST_COUNTED:
            kept = dict(nlargest(MOST_COUNTED, times.items(), key=lambda item: item[::-1]))
            bits = bytearray(rare_bits or SLOTS // 8)
            for slot in map(_slot, times.keys() - kept):
                bits[slot // 8] |= 1 << slot % 8
            rare_bits = bytes(bits)
        return Vocabulary(self.tokens + tokens.total(), kept, rare_bits)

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


def _slot(word: str) -> int:
    return crc32(word.encode(errors="replace")) % SLOTS
