"""The words of Chinese, and how much better a line divides into them after one change.

A line's cost is that of its likeliest division into words, each at its frequency in wordfreq. A
change's gain is the cost that it saves. All of this is in simplified characters.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from math import inf, log

from likelier.runtime.extras import needing
from likelier.spelling.engines.neural.characters import characters

LONGEST, IDIOM = 4, 4  # characters: of the words that are kept, and of an idiom
UNLISTED = 17.0  # the cost of a character that is no word
RAREST = 760  # centibels below 1; a rarer word is no likelier than its characters
SHORTENED = 15.0  # the cost of the rarest word that is looked for with a character missing
RAREST_IDIOM = 16.5
USUAL_DOUBLE = 13.0  # the cost of the rarest word that is one character twice on purpose
COMMON = 9.0  # the cost of the rarest character that is a common word by itself
SOUNDED = 12.0  # that of the rarest word of two characters that is looked for by its sound
MOST_GAIN = 16.0  # past it, the characters as typed are only rarer, and no more wrong


class Lexicon:
    def __init__(self, costs: dict[str, float]) -> None:
        self.costs = costs
        self.shortened: dict[str, tuple[str, int]] = {}  # the commonest word, and where it was cut
        self.idioms: dict[tuple[str, str], str] = {}  # by the rest of one, the commonest character
        self.by_sound = defaultdict[tuple[str, ...], list[str]](list)
        for word, cost in costs.items():
            for at in range(IDIOM) if len(word) == IDIOM and cost < RAREST_IDIOM else ():
                self.idioms.setdefault((word[:at], word[at + 1 :]), word[at])
            if len(word) == 2 and cost < SOUNDED:
                self.by_sound[_syllable(word[0]), _syllable(word[1])].append(word)
            for at in range(len(word)) if len(word) > 2 and cost < SHORTENED else ():
                self.shortened.setdefault(word[:at] + word[at + 1 :], (word, at))


@cache
def lexicon() -> Lexicon:
    with needing("neural", "Chinese"):
        import wordfreq
    costs: dict[str, float] = {}
    rows = wordfreq.read_cBpack(wordfreq.available_languages("large")["zh"])
    for centibels, words in enumerate(rows[:RAREST]):
        kept = (word for word in words if len(word) <= LONGEST and word[0] in characters())
        costs |= dict.fromkeys(kept, centibels * log(10) / 100)
    return Lexicon(costs)


@cache
def _syllable(character: str) -> str:
    """Its usual one, without a tone."""
    row = characters().get(character)
    return row.readings[0][:-1] if row and row.readings else character


class Division:
    """The least cost of each start and each end of a line."""

    def __init__(self, text: str) -> None:
        self.text, self._lexicon = text, lexicon()
        costs, size = self._lexicon.costs, len(text)
        words = [
            (start, end, costs.get(text[start:end], UNLISTED))
            for start in range(size)
            for end in range(start + 1, min(start + LONGEST, size) + 1)
            if end == start + 1 or text[start:end] in costs
        ]
        self._heads, self._tails = [0.0] + [inf] * size, [inf] * size + [0.0]
        for start, end, cost in words:
            self._heads[end] = min(self._heads[end], self._heads[start] + cost)
        for start, end, cost in reversed(words):
            self._tails[start] = min(self._tails[start], self._tails[end] + cost)

    def share(self, start: int, end: int) -> float:
        """What a span adds to the line's cost. One word in its place gains that, less its own."""
        return self._tails[0] - self._heads[start] - self._tails[end]

    def idioms(self) -> Iterator[tuple[int, str]]:
        """Each offset at which another character would make a likelier word of four, and that."""
        for start in range(len(self.text) - IDIOM + 1):
            end = start + IDIOM
            for at in range(start, end):
                head, tail = self.text[start:at], self.text[at + 1 : end]
                if meant := self._lexicon.idioms.get((head, tail)):
                    gain = self.share(start, end) - self._lexicon.costs[head + meant + tail]
                    if gain > 0 and meant != self.text[at]:
                        yield at, meant

    def gain(self, at: int, character: str) -> float | None:
        """That of a character at an offset, if it is a common word or makes any with others."""
        text, costs = self.text, self._lexicon.costs
        spans = [*self._around(at), *[(at, at + 1)] * (costs.get(character, inf) < COMMON)]
        words = ((a, b, text[a:at] + character + text[at + 1 : b]) for a, b in spans)
        return max((self.share(a, b) - costs[w] for a, b, w in words if w in costs), default=None)

    def without_double(self, at: int) -> float:
        """The gain of dropping the second of two like characters, of which the first is here."""
        text, costs = self.text[: at + 1] + self.text[at + 2 :], self._lexicon.costs
        spans = [(a, b) for a, b in self._around(at) if b <= len(text)]
        if costs.get(self.text[at : at + 2], inf) > USUAL_DOUBLE:  # or else it is usual, as 说说 is
            spans.append((at, at + 1))
        gains = (self.share(a, b + 1) - costs.get(text[a:b], inf) for a, b in spans)
        return max(gains, default=-inf)

    def homophones(self, at: int, least: float) -> dict[str, float]:
        """The words that sound like two characters and have neither, with gains over `least`."""
        first, second, lexicon = self.text[at], self.text[at + 1], self._lexicon
        words = lexicon.by_sound.get((_syllable(first), _syllable(second)), ())
        others = (word for word in words if word[0] != first and word[1] != second)
        share = self.share(at, at + 2)
        return {word: gain for word in others if (gain := share - lexicon.costs[word]) > least}

    def completions(self) -> Iterator[tuple[int, int, int, str, float]]:
        """Each span that is a word but for a character: its ends, the gap, that, and the gain."""
        for start in range(len(self.text) - 1):
            for end in range(start + 2, min(start + LONGEST, len(self.text) + 1)):
                if found := self._lexicon.shortened.get(self.text[start:end]):
                    word, at = found
                    gain = self.share(start, end) - self._lexicon.costs[word]
                    yield start, end, start + at, word[at], gain

    def _around(self, at: int) -> Iterable[tuple[int, int]]:
        """The spans of two characters or more that hold an offset, and that a word could fill."""
        for start in range(max(at - LONGEST + 1, 0), at + 1):
            for end in range(max(at + 1, start + 2), min(start + LONGEST, len(self.text)) + 1):
                yield start, end
