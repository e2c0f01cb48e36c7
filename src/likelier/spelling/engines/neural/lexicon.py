"""The words of Chinese, and how much better a line divides into them after one change.

A line's cost is that of its likeliest division into words, by the bigrams that
models/chinese_words.py writes. A change's gain is the cost that it saves. All of this is in
simplified characters.
"""

import lzma
from collections import defaultdict
from functools import cache
from itertools import accumulate
from math import inf
from pathlib import Path

from likelier.io import storage
from likelier.spelling.engines.neural.characters import sound

FILE, KIND = Path(__file__).with_name("bigrams.likelier.xz"), "chinese bigrams"
STEP = 0.25  # nats in a unit of the file
MARKS = "，。；？！：“”、"  # which are words too
LONGEST = 4  # characters of a word
UNLISTED = 19.0  # the cost of a character that is no word
RAREST_MEANT = 16.5  # the cost of the rarest word that is proposed
BEAM = 6.0  # nats behind the best division of a line's start or end
_WIDE = str.maketrans(",;?!:", "，；？！：")

Paths = list[tuple[str, float]]  # the word at the open end of each, and its cost


class Links(dict[str, tuple[dict[str, float], float]]):
    """What a word adds to the cost of each that is listed after it, and to that of any other."""

    def __init__(self, words: list[str], arrays: dict[str, memoryview]) -> None:
        import numpy as np

        self._words, self._numbers = words, {word: number for number, word in enumerate(words)}
        self._starts = [0, *accumulate(arrays["sizes"])]
        self._gaps = np.asarray(arrays["gaps"]).reshape(4, -1).T.copy().view("<u4").ravel().data
        self._links, self._backoffs = arrays["links"], arrays["backoffs"]

    def __missing__(self, word: str) -> tuple[dict[str, float], float]:
        if (number := self._numbers.get(word)) is None:
            return {}, 0.0
        row = slice(self._starts[number], self._starts[number + 1])
        pairs = zip(accumulate(self._gaps[row]), self._links[row], strict=True)
        listed = {self._words[other]: STEP * link for other, link in pairs}
        return self.setdefault(word, (listed, STEP * self._backoffs[number]))


class Lexicon:
    """Each list of words has the commonest first."""

    def __init__(self, arrays: dict[str, memoryview]) -> None:
        words = str(arrays["words"], "utf-8").split("\n")
        self.costs = {word: STEP * cost for word, cost in zip(words, arrays["costs"], strict=True)}
        self.links = Links(words, arrays)
        # By the rest of a word, with "_" for one of its characters, or with that left out.
        self.frames, self.shortened = (
            defaultdict[str, list[str]](list),
            dict[str, tuple[str, int]](),
        )
        self.by_sound = defaultdict[tuple[str, ...], list[str]](list)
        for word, cost in self.costs.items():
            if cost > RAREST_MEANT or len(word) == 1:
                continue
            for at in range(len(word)):
                self.frames[f"{word[:at]}_{word[at + 1 :]}"].append(word)
                if len(word) > 2:
                    self.shortened.setdefault(word[:at] + word[at + 1 :], (word, at))
            self.by_sound[tuple(map(sound, word))].append(word)


@cache
def lexicon() -> Lexicon:
    return Lexicon(storage.loads(lzma.decompress(FILE.read_bytes()), KIND).arrays)


class Division:
    """The cheapest ways to divide each start and each end of a line."""

    def __init__(self, text: str) -> None:
        self.text = text = text.translate(_WIDE)
        self._links, costs, size = lexicon().links, lexicon().costs, len(text)
        words = [
            (start, end, word, costs.get(word, UNLISTED))
            for start in range(size)
            for end in range(start + 1, min(start + LONGEST, size) + 1)
            if (word := text[start:end]) in costs or end == start + 1
        ]
        self._heads: list[Paths] = [[("", 0.0)], *([] for _ in text)]
        self._tails: list[Paths] = [*([] for _ in text), [("", 0.0)]]
        for start, end, word, cost in words:
            self._heads[end].append((word, self._before(start, word) + cost))
        for start, end, word, cost in reversed(words):
            self._tails[start].append((word, self._after(end, word) + cost))
        self._least_heads, self._least_tails = _pruned(self._heads), _pruned(self._tails)
        self._cost = self._least_tails[0]

    def share(self, start: int, end: int) -> float:
        """What a span adds to the line's cost, with its links to the words beside it."""
        return self._cost - self._least_heads[start] - self._least_tails[end]

    def gain(self, start: int, end: int, word: str, cost: float) -> float:
        """That of a word of this cost in the place of a span."""
        return self._cost - self._before(start, word) - cost - self._after(end, word)

    def _before(self, start: int, word: str) -> float:
        least = inf
        for other, cost in self._heads[start]:
            listed, backoff = self._links[other]
            if (cost := cost + listed.get(word, backoff)) < least:
                least = cost
        return least

    def _after(self, end: int, word: str) -> float:
        (listed, backoff), least = self._links[word], inf
        for other, cost in self._tails[end]:
            if (cost := cost + listed.get(other, backoff)) < least:
                least = cost
        return least


def _pruned(rows: list[Paths]) -> list[float]:
    """Drop the paths that are far behind, and give each row's least cost."""
    costs = [min(cost for _, cost in paths) for paths in rows]
    for paths, least in zip(rows, costs, strict=True):
        paths[:] = [path for path in paths if path[1] < least + BEAM]
    return costs
