"""Counts a corpus's words, capitals, pairs and triples. Counts of parts merge into the whole's."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from typing import NamedTuple, Self
from unicodedata import normalize

import numpy as np

from likelier.errors import LikelierError
from likelier.prose import streams
from likelier.spelling.kernel import tokens
from likelier.spelling.kernel.lexicon import LONGEST_WORD
from likelier.spelling.language import folded
from likelier.spelling.model import MAX_KNOWN
from likelier.spelling.training.arrays import Floats, Ints, summed
from likelier.spelling.training.context.ngrams import BOUNDARY, Level, pack_keys

GAP = -1  # anything but a word or the end of a sentence; no n-gram crosses it
SOFT_HYPHEN = "\xad"
DOTLESS = 0.2  # Turkish has about 0.6 ı for each i; other languages only have it in a name
BLOCK = 1 << 20  # tokens that are counted together


class Counts(NamedTuple):
    """Word 0 is the boundary between sentences, and the rest are in alphabetical order."""

    words: list[str]
    unigrams: Floats
    lower: Floats  # uses in lower case
    capital: Floats  # uses with a capital, other than at the start of a sentence
    bigrams: Level
    trigrams: Level

    @classmethod
    def merged(cls, parts: Sequence[Self]) -> Self:
        words = sorted({BOUNDARY, *(word for part in parts for word in part.words)})
        check_size(len(words) - 1)
        number = {word: i for i, word in enumerate(words)}
        totals = np.zeros((3, len(words)))
        bigrams, trigrams = _LevelSum(), _LevelSum()
        for part in parts:
            numbers = np.array([number[word] for word in part.words], np.int64)
            for total, counts in zip(totals, part[1:4], strict=True):
                total += np.bincount(numbers, counts, len(words))
            bigrams.add(part.bigrams.renumbered(numbers, 2))
            trigrams.add(part.trigrams.renumbered(numbers, 3))
        return cls(words, totals[0], totals[1], totals[2], bigrams.total(), trigrams.total())

    def lowered(self) -> Self:
        """With the small letter for each capital I."""
        small = lower_i(self.words)
        return self.respelled([word.replace("I", small) for word in self.words])

    def respelled(self, words: list[str]) -> Self:
        """With another spelling for each word. Those that come to be spelled alike add up."""
        return self if words == self.words else self.merged([self._replace(words=words)])


def count_texts(texts: Iterable[Iterable[str]]) -> Counts:
    """Count texts, each given in chunks that may be cut anywhere. Code and markup are skipped."""
    return count_part(texts).lowered()


def count_part(texts: Iterable[Iterable[str]], continued: bool = False) -> Counts:
    """Likewise for part of a corpus. A capital I stays: only the whole shows what it stands for.

    If `continued`, the first text goes on from a line's end in another part.
    """
    counter = _Counter()
    for number, chunks in enumerate(texts):
        for i, (_, masked) in enumerate(streams.pieces(chunks)):
            if i == 0 and (number or not continued):
                counter.block += counter.forms[""], counter.forms["."]
            counter.block += map(counter.forms.__getitem__, tokens.split(masked))
            if len(counter.block) >= BLOCK:
                counter.flush()
    counter.flush()
    return counter.counts()


class _LevelSum:
    """Sums levels, merging those of like size so that the work stays close to linear."""

    def __init__(self) -> None:
        self.levels: list[Level] = []

    def add(self, level: Level) -> None:
        self.levels.append(level)
        while len(self.levels) > 1 and len(self.levels[-2].keys) <= 2 * len(self.levels[-1].keys):
            self._merge()

    def total(self) -> Level:
        """The sum, which the tally then no longer holds."""
        while len(self.levels) > 1:
            self._merge()
        return self.levels.pop() if self.levels else Level.of()

    def _merge(self) -> None:
        a, b = self.levels.pop(), self.levels.pop()
        self.levels.append(Level(*summed([a.keys, b.keys], [a.values, b.values])))


class _Counter:
    """Numbers each form of a word as it comes, so that the work for each token is one look-up."""

    def __init__(self) -> None:
        self.forms: defaultdict[str, int] = defaultdict(count().__next__)
        self.numbers = {BOUNDARY: 0}
        self.word_of_form: list[int] = []
        self.opens: list[bool] = []  # whether a form is a capital that opens a line or sentence
        self.uses: Floats = np.zeros(0)
        self.block: list[int] = []
        self.carried: Ints = np.array([GAP, GAP])
        self.bigrams, self.trigrams = _LevelSum(), _LevelSum()

    def flush(self) -> None:
        new = list(self.forms)[len(self.word_of_form) :]
        self.word_of_form += map(self._number, new)
        self.opens += (form.startswith("^") and not form.islower() for form in new)
        check_size(len(self.numbers) - 1)
        forms, self.block = np.array(self.block, np.int64), []
        uses = np.bincount(forms, minlength=len(self.forms)).astype(float)
        uses[: len(self.uses)] += self.uses
        self.uses = uses
        text = np.concatenate([self.carried, np.array(self.word_of_form, np.int64)[forms]])
        # A line's end or a quotation mark may hide the boundary before a sentence.
        hidden = np.array(self.opens, bool)[forms] & (text[1:-1] == GAP)
        text = np.insert(text, np.flatnonzero(hidden) + 2, 0)
        self.carried = text[-2:]
        u, v, w = text[:-2], text[1:-1], text[2:]
        pairs = (v != GAP) & (w != GAP) & (v + w > 0)
        triples = pairs & (u != GAP) & (v > 0)
        for tally, keys in (
            (self.bigrams, pack_keys(v[pairs], w[pairs])),
            (self.trigrams, pack_keys(u[triples], v[triples], w[triples])),
        ):
            distinct, times = np.unique(keys, return_counts=True)
            tally.add(Level(distinct, times.astype(float)))

    def counts(self) -> Counts:
        words = np.array(self.word_of_form, np.int64)
        forms = list(self.forms)

        def total(chosen: Iterable[bool]) -> Floats:
            kept = np.fromiter(chosen, bool, len(forms)) & (words != GAP)
            return np.bincount(words[kept], self.uses[kept], len(self.numbers)).astype(float)

        unsorted = Counts(
            list(self.numbers),
            total(True for _ in forms),
            total(form.islower() for form in forms),
            total(not form.islower() and not form.startswith("^") for form in forms),
            self.bigrams.total(),
            self.trigrams.total(),
        )
        return Counts.merged([unsorted])

    def _number(self, form: str) -> int:
        if form == ".":
            return 0
        word = _folded(form.removeprefix("^"))
        return self.numbers.setdefault(word, len(self.numbers)) if word else GAP


def as_word(text: str) -> str:
    """An entry of a list as `count_part` would count it, or "" if it is not one word."""
    return _folded(text) if text.isalpha() or tokens.split(text) == [f"^{text}"] else ""


def lower_i(words: Iterable[str]) -> str:
    """What a capital I stands for among these words, which still have it: i, or Turkish's ı.

    >>> lower_i(["It", "is", "in", "diyarbakır", "I", "think", "this", "critic", "insists"])
    'i'
    >>> lower_i(["Işık", "iyi"])
    'ı'
    """
    letters = "".join(words)
    return "ı" if letters.count("ı") > DOTLESS * letters.count("i") else "i"


def check_size(words: int) -> None:
    """Refuse more distinct words than a model can number."""
    if words >= MAX_KNOWN:
        raise LikelierError(
            f"There are over {MAX_KNOWN - 1:,} distinct words, which is the limit. Use fewer."
        )


def _folded(form: str) -> str:
    """In lower case but for I, with composed accents, or "" if no model can hold it."""
    if len(form) > 4 * LONGEST_WORD:
        return ""
    word = "I".join(map(folded, normalize("NFC", form).split("I"))) if "I" in form else folded(form)
    word = word.replace(SOFT_HYPHEN, "")
    # An undecodable byte or an invisible mark makes a word that nobody meant.
    return word if len(word) <= LONGEST_WORD and word.isprintable() and "\ufffd" not in word else ""
