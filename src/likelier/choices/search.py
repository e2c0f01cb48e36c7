"""The cost of a choice of which some words were typed, in any order, each perhaps with slips."""

import math
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

from likelier.choices.scan import Readings, Source
from likelier.choices.slips import DIGIT, FIRST_LETTER, WRONG, slips, within
from likelier.choices.whole import CUT_LETTER, MOST_EDITS, as_whole

SOME_WORDS = 3.0  # leaving any out; which ones is then a choice among the subsets
SKIPPED = 0.3  # each place where the typed words jump in the choice
REORDERED = 2.0
SHORTENED = 3.5  # a word that was only begun
RESPACED = 4.0  # a space too few or too many
RARE_WORD = 0.3  # power on the rarity of a word that was not typed as it stands
STRAY, STRAY_AMONG = 16.0, 3  # a typed word that is like none of the choice's, among so many
COMMON = 20  # uses; such a word is taken as typed, unless that finds nothing
LONG_TITLE = 4  # words
RESPACINGS = 2  # that are tried, commonest words first
# The log odds that a choice was meant, against none, fitted by logistic regression. A slip is
# believable in a long and common word, and among words too rare to meet in a choice by chance.
ODDS, PER_WORD, PER_LETTER, SURPRISE, STRAY_DOUBT = 3.7, 4.0, 0.93, 0.8, 9.5
LEAST_RARITY = 6.0  # a short list is no likelier to hold what was meant
LONG_WORD, ONE_SLIP = 6, WRONG + FIRST_LETTER  # alone, these are close however rare the word is

Pairs = dict[int, tuple[int, float]]  # for a typed word's place, the choice's place and the cost


def costs(typed: list[str], source: Source, n: int) -> dict[str, float]:
    """The cost of the likeliest way to type these words, for each choice that is close."""
    search = _Search(source, n)
    found = _least(as_whole(typed, source))
    # If there has to be a slip, a long title that needs nothing more leaves no rival a chance.
    is_long = len(typed) >= LONG_TITLE and not all(word in source.counts for word in typed)
    if is_long and min(found.values(), default=math.inf) <= ONE_SLIP:
        return found
    return _least(chain(found.items(), search.by_words(typed))) or _least(search.widely(typed))


def _least(ways: Iterable[tuple[str, float]]) -> dict[str, float]:
    found: dict[str, float] = {}
    for choice, cost in ways:
        found[choice] = min(cost, found.get(choice, math.inf))
    return found


class _Search:
    """One query's work, which remembers what it has looked up."""

    def __init__(self, source: Source, n: int) -> None:
        self.source, self.counts, self.n = source, source.counts, n
        self.found: dict[str, Readings] = {}
        self.prices: dict[tuple[str, str], float] = {}

    def widely(self, typed: list[str]) -> Iterator[tuple[str, float]]:
        """Doubt the spaces, and then every word."""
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
            return sum(map(self.rarity, typed[start:end])) - sum(map(self.rarity, words))

        best = sorted(changes, key=gain, reverse=True)[:RESPACINGS]
        return [[*typed[:start], *words, *typed[end:]] for start, end, words in best]

    def by_words(self, typed: list[str], wide: bool = False) -> Iterator[tuple[str, float]]:
        """Close choices and their costs. A `wide` search lets one word be far from any."""
        if sum(map(len, typed)) < 2:
            return
        readings = [
            self.readings(word) if wide or self.counts.get(word, 0) < COMMON else {word: 0}
            for word in typed
        ]
        if sum(not near for near in readings) > wide:
            return
        strays = wide and len(typed) >= STRAY_AMONG
        for choice, meant in self.source.holders(readings, wide, self.n).items():
            pairs = self.align(typed, readings, meant)
            if wide and len(pairs) < len(typed):
                # The other words have found the choice, so this one may be further off.
                farther = [
                    near if i in pairs else _near(typed[i], meant)
                    for i, near in enumerate(readings)
                ]
                pairs = self.align(typed, farther, meant)
            if len(pairs) >= len(typed) - strays and self.is_close(typed, meant, pairs):
                yield choice, self.cost(typed, meant, pairs)

    def readings(self, word: str) -> Readings:
        """The words that this one may be a typo for, or the start of."""
        if word not in self.found:
            edits = (len(word) > 1) + (len(word) > 4) + (len(word) > 7)
            longer = {other: int(other != word) for other in self.source.completions(word)}
            self.found[word] = self.source.near(word, edits) | longer
        return self.found[word]

    def align(self, typed: list[str], readings: list[Readings], meant: list[str]) -> Pairs:
        """Pair the typed words with the choice's, cheapest first."""
        options = [
            (self.price(typed[i], word), i, j)
            for i, near in enumerate(readings)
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

    def price(self, word: str, meant: str) -> float:
        if word == meant:
            return 0
        if (word, meant) not in self.prices:
            if meant.startswith(word):
                cut = SHORTENED + CUT_LETTER * (len(meant) - len(word))
                self.prices[word, meant] = cut + DIGIT * meant[len(word)].isdigit()
            else:
                self.prices[word, meant] = slips(word, meant)
        return self.prices[word, meant]

    def rarity(self, word: str) -> float:
        """-log of the share of choices that have the word."""
        return max(math.log(self.source.size / self.counts.get(word, 0.1)), 0)

    def is_close(self, typed: list[str], meant: list[str], pairs: Pairs) -> bool:
        """Whether the slips are likelier than that none of the choices was meant."""
        rarities = {i: self.rarity(meant[j]) for i, (j, _) in pairs.items()}
        coincidence = max(sum(rarities.values()) - math.log(self.source.size), 0)
        odds = ODDS + SURPRISE * coincidence - STRAY_DOUBT * (len(typed) - len(pairs))
        for i, (_, cost) in pairs.items():
            if cost:
                size = len(typed[i])
                gain = (
                    PER_WORD + PER_LETTER * size - cost - SURPRISE * max(rarities[i], LEAST_RARITY)
                )
                odds += max(gain, -ODDS) if size >= LONG_WORD and cost <= ONE_SLIP else gain
        return odds >= 0

    def cost(self, typed: list[str], meant: list[str], pairs: Pairs) -> float:
        places = [pairs[i][0] for i in sorted(pairs)]
        cost = STRAY * (len(typed) - len(pairs))
        cost += sum(slip + RARE_WORD * self.rarity(meant[j]) for j, slip in pairs.values() if slip)
        if len(pairs) < len(meant):
            cost += SOME_WORDS + math.log(math.comb(len(meant), len(pairs)))
        if places != sorted(places):
            cost += REORDERED
        return cost + SKIPPED * sum(b != a + 1 for a, b in pairwise([-1, *sorted(places)]))


def _near(word: str, meant: list[str]) -> Readings:
    edits = min(len(word) // 2 + (len(word) == 3), MOST_EDITS)
    return {other: far for other, far, _ in within(edits, word, meant)}
