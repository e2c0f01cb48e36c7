"""What may have been meant in a line of Chinese, by the lexicon, and the features of each slip.

A slip is a wrong character, a word of like sound, a character typed twice, or one that a long word
lacks. Only those that lower the line's cost are proposed.
"""

from collections import defaultdict
from collections.abc import Container, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product
from math import inf, log
from typing import NamedTuple

from likelier.spelling.engines.neural.characters import (
    Likeness,
    characters,
    in_script,
    keys,
    likeness,
    simplified,
    sound,
)
from likelier.spelling.engines.neural.lexicon import LONGEST, Division, lexicon

PRONOUNS = "他她它牠祂你妳"  # a sentence seldom shows which was meant
COMMON = 11.0  # the cost of the rarest character that is proposed as a word by itself
NEAREST = 6  # lookalikes that are proposed as such
SLACK = 3.0  # nats that a word's links to its neighbours are expected to gain at most
LEAST_GAIN, UNLIKE_GAIN = -1.0, 5.0  # nats; the second where no sound or part is shared
HIGH_GAIN, MOST_GAIN = 8.0, 20.0  # past these, a gain says less, and then no more
_SLIGHT = "near", "tone", "usual", "syllable"  # kinds of key that are too wide, or implied


class Kind(NamedTuple):
    """How a slip came about. Its weights and those of its likeness make the channel."""

    character: float = 0
    homophone: float = 0
    doubled: float = 0
    missing: float = 0
    typed_uses: float = 0  # the logarithm of how often each character is used
    uses: float = 0
    tones: float = 0  # how many of a homophone's characters keep theirs


class Gain(NamedTuple):
    """What the lexicon says of a correction."""

    gain: float
    high_gain: float  # the part of it over HIGH_GAIN
    single: float  # it is a word of one character
    single_gain: float
    long: float  # one of three or more
    idiom: float  # one of four
    was_word: float  # as typed, it is another of two or more
    rarity: float  # its cost


@dataclass(slots=True, eq=False)
class Slip:
    """A span and its correction, which is part of a word from `first` to `last`."""

    start: int
    end: int
    meant: str
    first: int
    last: int
    kind: Kind
    likeness: Likeness
    gain: Gain
    odds: float = 0  # a logarithm, against the line as typed
    channel: float = 0  # the part of that which is from its kind and likeness


class Proposer:
    """The slips of one line."""

    def __init__(self, text: str, script: str, free: Container[int]) -> None:
        self.text, self.script, self.free = text, script, free
        self.division, self.lexicon = Division(simplified(text)), lexicon()
        self._syllables = tuple(map(sound, self.division.text))

    def at(self, at: int) -> Iterator[Slip]:
        """Those whose first change is at an offset. Only `free` offsets change."""
        yield from self._characters(at)
        if at + 1 in self.free:
            yield from self._missing(at)
            yield from (self._doubled if self.text[at] == self.text[at + 1] else self._sounds)(at)

    def character(self, at: int, meant: str, first: int, last: int, cost: float) -> Slip:
        """The slip that makes a word of this cost."""
        text = self.division.text
        word = text[first:at] + simplified(meant) + text[at + 1 : last]
        gain = self._features(first, last, word, cost, self.division.gain(first, last, word, cost))
        typed = self.text[at]
        kind = Kind(character=1, typed_uses=_log_uses(typed), uses=_log_uses(meant))
        return Slip(at, at + 1, meant, first, last, kind, likeness(typed, meant), gain)

    def _characters(self, at: int) -> Iterator[Slip]:
        division, costs, frames = self.division, self.lexicon.costs, self.lexicon.frames
        text, typed = division.text, self.text[at]
        best: dict[str, tuple[float, int, int, float]] = {}
        own, lookalikes = keys(text[at]), characters()[text[at]].lookalikes
        for first, last in self._around(at):
            limit = division.share(first, last) + SLACK - LEAST_GAIN
            if limit < 0:
                continue
            frame = f"{text[first:at]}_{text[at + 1 : last]}"
            for word in frames.get(frame, ()) if last > first + 1 else _alike(text[at]):
                if (cost := costs[word]) > limit:
                    break
                meant = word[at - first]
                is_alike = meant in lookalikes or not own.isdisjoint(keys(meant))
                least = LEAST_GAIN if is_alike else UNLIKE_GAIN
                if cost + least - LEAST_GAIN > limit or meant == text[at]:
                    continue
                gain = division.gain(first, last, word, cost)
                if gain > (best[meant][0] if meant in best else least):
                    best[meant] = gain, first, last, cost
        same = typed + characters()[typed].variants
        for meant, (_, *word_at) in best.items():
            if meant not in same and meant not in PRONOUNS:
                for form in in_script(meant, self.script):
                    yield self.character(at, form, *word_at)  # type: ignore[arg-type]

    def _sounds(self, at: int) -> Iterator[Slip]:
        """The words that sound like a span, and differ from it in two characters side by side."""
        text, end = self.division.text, at + 2
        for first, last in self._around(at):
            words = last >= end and self.lexicon.by_sound.get(self._syllables[first:last])
            for word in words or ():
                if self.lexicon.costs[word] > self.division.share(first, last) + SLACK - LEAST_GAIN:
                    break
                a, b = word[at - first], word[at - first + 1]
                differs = a != text[at] and b != text[at + 1]
                if not (differs and word == text[first:at] + a + b + text[end:last]):
                    continue
                if gain := self._gain(first, last, word):
                    tones = likeness(text[at], a).tone + likeness(text[at + 1], b).tone
                    kind = Kind(homophone=1, tones=tones)
                    for forms in product(in_script(a, self.script), in_script(b, self.script)):
                        yield Slip(at, end, "".join(forms), first, last, kind, Likeness(), gain)

    def _doubled(self, at: int) -> Iterator[Slip]:
        text = self.division.text
        if text[at] in text[at - 1 : at] + text[at + 2 : at + 3]:
            return  # three in a row are a sound or a feeling
        words = ((a, b + 1, text[a : at + 1] + text[at + 2 : b + 1]) for a, b in self._around(at))
        gains = [(g, a, b) for a, b, w in words if b <= len(text) and (g := self._gain(a, b, w))]
        if gains:
            gain, first, last = max(gains)
            yield Slip(at, at + 2, self.text[at], first, last, Kind(doubled=1), Likeness(), gain)

    def _missing(self, start: int) -> Iterator[Slip]:
        for end in range(start + 2, start + LONGEST):
            found = end - 1 in self.free and self.lexicon.shortened.get(
                self.division.text[start:end]
            )
            if found and (gain := self._gain(start, end, found[0])):
                word, cut = found
                for form in in_script(word[cut], self.script):
                    meant = self.text[start : start + cut] + form + self.text[start + cut : end]
                    yield Slip(start, end, meant, start, end, Kind(missing=1), Likeness(), gain)

    def _gain(self, first: int, last: int, word: str) -> Gain | None:
        if cost := self.lexicon.costs.get(word):
            gain = self.division.gain(first, last, word, cost)
            return self._features(first, last, word, cost, gain) if gain > LEAST_GAIN else None
        return None

    def _features(self, first: int, last: int, word: str, cost: float, gain: float) -> Gain:
        gain, size = min(gain, MOST_GAIN), len(word)
        was_word = last > first + 1 and self.division.text[first:last] in self.lexicon.costs
        high, single = max(gain - HIGH_GAIN, 0), size == 1
        return Gain(gain, high, single, single * gain, size > 2, size > 3, was_word, cost)

    def _around(self, at: int) -> Iterator[tuple[int, int]]:
        """The spans that hold an offset, and that a word could fill."""
        for first in range(max(at - LONGEST + 1, 0), at + 1):
            for last in range(at + 1, min(first + LONGEST, len(self.text)) + 1):
                yield first, last


@cache
def _log_uses(character: str) -> float:
    return log(characters()[character].uses + 1)


@cache
def _alike(typed: str) -> list[str]:
    """The common words of one character that sound or look like this one, commonest first."""
    others = {other for key in keys(typed) for other in _common().get(key, ())}
    nearest = characters()[typed].lookalikes[:NEAREST]
    others.update(other for other in nearest if lexicon().costs.get(other, inf) < COMMON)
    return sorted(others, key=lambda other: (lexicon().costs[other], other))


@cache
def _common() -> dict[tuple[str, str], list[str]]:
    index = defaultdict(list)
    for word, cost in lexicon().costs.items():
        for key in keys(word) if cost < COMMON and word in characters() else ():
            if key[0] not in _SLIGHT:
                index[key].append(word)
    return index
