"""Finds the choices worth scoring by reading them all, which suits a short list or one query."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Protocol

from likelier.choices.typos import within
from likelier.choices.words import words_of

WordMatches = Mapping[str, int]  # the words that a typed word may stand for, with their edits
Entries = Mapping[str, list[str]]  # choices, with their words


class CandidateSource(Protocol):
    """Where a search gets its candidates."""

    size: int
    counts: Mapping[str, int]  # of each word's uses
    vocabulary: list[str]  # in order

    def near(self, word: str, edits: int) -> dict[str, int]:
        """The words within so many edits."""

    def completions(self, word: str) -> list[str]:
        """The words that start so, or the commonest of them."""

    def similar(self, letters: str) -> Entries:
        """The choices that may be spelled like this as a whole."""

    def containing(self, typed: Sequence[WordMatches], max_unmatched: int, n: int) -> Entries:
        """The choices that match all typed words but `max_unmatched`: at least the best `n`."""


def prefix_slice(word: str, vocabulary: list[str]) -> slice:
    """The part of a sorted vocabulary that starts with the word."""
    return slice(bisect_left(vocabulary, word), bisect_left(vocabulary, word + "\U0010ffff"))


class Scan:
    """A linear scan, which misses nothing."""

    def __init__(self, prior: Mapping[str, float]) -> None:
        self.entries = {choice: words_of(choice) for choice in prior}
        self.size = len(prior)
        self.counts: Mapping[str, int] = Counter(chain.from_iterable(self.entries.values()))
        self.vocabulary = sorted(self.counts)

    def near(self, word: str, edits: int) -> dict[str, int]:
        return {found: far for found, far, _ in within(edits, word, self.vocabulary)}

    def completions(self, word: str) -> list[str]:
        return self.vocabulary[prefix_slice(word, self.vocabulary)]

    def similar(self, letters: str) -> Entries:
        return self.entries

    def containing(self, typed: Sequence[WordMatches], max_unmatched: int, n: int) -> Entries:
        wanted = sorted(map(set, typed), key=lambda words: sum(map(self.counts.__getitem__, words)))
        rarest = set().union(*wanted[: max_unmatched + 1])
        return {
            choice: words
            for choice, words in self.entries.items()
            if not rarest.isdisjoint(words)
            and sum(w.isdisjoint(words) for w in wanted) <= max_unmatched
        }
