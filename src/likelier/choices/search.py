"""The cost of a choice of which some words were typed, in any order, each perhaps with typos."""

import math
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

from likelier.choices.scan import CandidateSource, WordMatches
from likelier.choices.typos import DIGIT, FIRST_LETTER, WRONG, typo_cost, within
from likelier.choices.whole import MAX_EDITS, OMITTED_LETTER, whole_string_costs

WORDS_OMITTED = 3.0  # leaving any out; which ones is then a choice among the subsets
SKIPPED = 0.3  # each gap between the typed words in the choice
REORDERED = 2.0
SHORTENED = 3.5  # a word that was only begun
RESPACED = 4.0  # a space too few or too many
RARE_WORD = 0.3  # power on the IDF of a word that was not typed as it stands
UNMATCHED, MIN_WORDS_FOR_UNMATCHED = 16.0, 3  # a typed word that matches none
COMMON = 20  # uses; such a word is taken as typed, unless that finds nothing
LONG_TITLE = 4  # words
RESPACINGS = 2  # that are tried, commonest words first
# The log odds that a choice was meant, against none, fitted by logistic regression. A typo is
# believable in a long and common word, and among words too rare to meet in a choice by chance.
INTERCEPT, PER_WORD, PER_LETTER, PER_RARITY, PER_UNMATCHED = 3.7, 4.0, 0.93, 0.8, 9.5
MIN_IDF = 6.0  # a short list is no likelier to hold what was meant
LONG_WORD, ONE_TYPO = 6, WRONG + FIRST_LETTER  # alone, these are close however rare the word is

Pairs = dict[int, tuple[int, float]]  # by a typed word's index: the choice's word's, and the cost


def costs(typed: list[str], source: CandidateSource, n: int) -> dict[str, float]:
    """The cost of the likeliest way to type these words, for each choice that is close."""
    search = _Search(source, n)
    found = _min_costs(whole_string_costs(typed, source))
    # If there has to be a typo, a long title that needs nothing more leaves no rival a chance.
    is_long = len(typed) >= LONG_TITLE and not all(word in source.counts for word in typed)
    if is_long and min(found.values(), default=math.inf) <= ONE_TYPO:
        return found
    return _min_costs(chain(found.items(), search.by_words(typed))) or _min_costs(
        search.fallback(typed)
    )


def _min_costs(ways: Iterable[tuple[str, float]]) -> dict[str, float]:
    found: dict[str, float] = {}
    for choice, cost in ways:
        found[choice] = min(cost, found.get(choice, math.inf))
    return found


class _Search:
    """One query's work, which remembers what it has looked up."""

    def __init__(self, source: CandidateSource, n: int) -> None:
        self.source, self.counts, self.n = source, source.counts, n
        self.found: dict[str, WordMatches] = {}
        self.word_costs: dict[tuple[str, str], float] = {}

    def fallback(self, typed: list[str]) -> Iterator[tuple[str, float]]:
        """Try other spacings, and then allow typos in every word."""
        for words in self.respacings(typed):
            yield from ((choice, RESPACED + cost) for choice, cost in self.by_words(words))
        if len(typed) > 1:
            yield from self.by_words(typed, wide=True)

    def respacings(self, typed: list[str]) -> list[list[str]]:
        """The typed words with two of them joined, or one split, into words of the catalogue."""
        changes = []
        for i, word in enumerate(typed):
            if i and (typed[i - 1] + word) in self.counts:
                changes.append((i - 1, i + 1, [typed[i - 1] + word]))
            for at in range(1, len(word)):
                if word[:at] in self.counts and word[at:] in self.counts:
                    changes.append((i, i + 1, [word[:at], word[at:]]))

        def gain(change: tuple[int, int, list[str]]) -> float:
            start, end, words = change
            return sum(map(self.idf, typed[start:end])) - sum(map(self.idf, words))

        best = sorted(changes, key=gain, reverse=True)[:RESPACINGS]
        return [[*typed[:start], *words, *typed[end:]] for start, end, words in best]

    def by_words(self, typed: list[str], wide: bool = False) -> Iterator[tuple[str, float]]:
        """Close choices and their costs. A `wide` search lets one word be far from any."""
        if sum(map(len, typed)) < 2:
            return
        matches = [
            self.matches(word) if wide or self.counts.get(word, 0) < COMMON else {word: 0}
            for word in typed
        ]
        if sum(not near for near in matches) > wide:
            return
        max_unmatched = wide and len(typed) >= MIN_WORDS_FOR_UNMATCHED
        for choice, meant in self.source.containing(matches, wide, self.n).items():
            pairs = self.align(typed, matches, meant)
            if wide and len(pairs) < len(typed):
                # The other words have found the choice, so this one may be further off.
                farther = [
                    near if i in pairs else _near(typed[i], meant) for i, near in enumerate(matches)
                ]
                pairs = self.align(typed, farther, meant)
            if len(pairs) >= len(typed) - max_unmatched and self.is_close(typed, meant, pairs):
                yield choice, self.cost(typed, meant, pairs)

    def matches(self, word: str) -> WordMatches:
        """The words that this one may be a typo for, or the start of."""
        if word not in self.found:
            edits = (len(word) > 1) + (len(word) > 4) + (len(word) > 7)
            longer = {other: int(other != word) for other in self.source.completions(word)}
            self.found[word] = self.source.near(word, edits) | longer
        return self.found[word]

    def align(self, typed: list[str], matches: list[WordMatches], meant: list[str]) -> Pairs:
        """Pair the typed words with the choice's, cheapest first."""
        options = [
            (self.word_cost(typed[i], word), i, j)
            for i, near in enumerate(matches)
            for j, word in enumerate(meant)
            if word in near
        ]
        pairs: Pairs = {}
        taken = set()
        for cost, i, j in sorted(options):
            if i not in pairs and j not in taken:
                pairs[i] = j, cost
                taken.add(j)
        return pairs

    def word_cost(self, word: str, meant: str) -> float:
        if word == meant:
            return 0
        if (word, meant) not in self.word_costs:
            if meant.startswith(word):
                cut = SHORTENED + OMITTED_LETTER * (len(meant) - len(word))
                self.word_costs[word, meant] = cut + DIGIT * meant[len(word)].isdigit()
            else:
                self.word_costs[word, meant] = typo_cost(word, meant)
        return self.word_costs[word, meant]

    def idf(self, word: str) -> float:
        """Inverse document frequency: -log of the share of choices that have the word."""
        return max(math.log(self.source.size / self.counts.get(word, 0.1)), 0)

    def is_close(self, typed: list[str], meant: list[str], pairs: Pairs) -> bool:
        """Whether the typos are likelier than that none of the choices was meant."""
        idfs = {i: self.idf(meant[j]) for i, (j, _) in pairs.items()}
        coincidence = max(sum(idfs.values()) - math.log(self.source.size), 0)
        odds = INTERCEPT + PER_RARITY * coincidence - PER_UNMATCHED * (len(typed) - len(pairs))
        for i, (_, cost) in pairs.items():
            if cost:
                size = len(typed[i])
                gain = PER_WORD + PER_LETTER * size - cost - PER_RARITY * max(idfs[i], MIN_IDF)
                odds += max(gain, -INTERCEPT) if size >= LONG_WORD and cost <= ONE_TYPO else gain
        return odds >= 0

    def cost(self, typed: list[str], meant: list[str], pairs: Pairs) -> float:
        positions = [pairs[i][0] for i in sorted(pairs)]
        cost = UNMATCHED * (len(typed) - len(pairs))
        cost += sum(
            edit_cost + RARE_WORD * self.idf(meant[j])
            for j, edit_cost in pairs.values()
            if edit_cost
        )
        if len(pairs) < len(meant):
            cost += WORDS_OMITTED + math.log(math.comb(len(meant), len(pairs)))
        if positions != sorted(positions):
            cost += REORDERED
        return cost + SKIPPED * sum(b != a + 1 for a, b in pairwise([-1, *sorted(positions)]))


def _near(word: str, meant: list[str]) -> WordMatches:
    edits = min(len(word) // 2 + (len(word) == 3), MAX_EDITS)
    return {other: far for other, far, _ in within(edits, word, meant)}
