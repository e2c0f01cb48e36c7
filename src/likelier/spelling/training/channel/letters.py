"""A language's alphabet, and how its letters follow each other in words."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from likelier.spelling.model import MAX_CLASSES, MAX_LETTERS
from likelier.spelling.training.arrays import Floats, Ints

# A rarer letter marks a borrowed word: English's é is 1 in 50,000, and Russian's ъ 1 in 3,000.
NATIVE_SHARE = 1e-4
# A small corpus misses letters that a slip can still type, so one of a script's brings them all.
SCRIPTS = ("abcdefghijklmnopqrstuvwxyz", "абвгдеёжзийклмнопрстуфхцчшщъыьэюя")
DISCOUNT = 0.8  # the usual absolute discount, for counts of distinct words


class Letters(NamedTuple):
    """An alphabet, commonest letter first. The first `native` letters belong to the language."""

    letters: str
    native: int
    most_classes: int = MAX_CLASSES

    @property
    def classes(self) -> int:
        """The width of dense tables: the edge of a word, the commonest letters, and the rest."""
        return min(self.native + 2, self.most_classes)

    def classify(self, word: str) -> list[int]:
        """Each letter's column in dense tables."""
        last = self.classes - 1
        return [self.letters.find(letter, 0, last) + 1 or last for letter in word]

    def windows(self, words: Iterable[str], gap: int) -> Ints:
        """The classes of all the words' letters, with `gap` edges before, between and after."""
        edge = "\0" * gap
        codes = np.frombuffer((edge + edge.join(words) + edge).encode("utf-32-le"), np.uint32)
        table = np.full(0x110000, self.classes - 1, np.int64)
        named = "\0" + self.letters[: self.classes - 2]
        table[[ord(letter) for letter in named]] = np.arange(len(named))
        return table[codes]


def letter_uses(frequencies: Mapping[str, float]) -> Counter[str]:
    """How often each letter comes in words with these frequencies."""
    uses: Counter[str] = Counter()
    for word, frequency in frequencies.items():
        for letter in word:
            uses[letter] += frequency  # type: ignore[assignment]
    return uses


def choose_letters(frequencies: Mapping[str, float]) -> Letters:
    """The alphabet of words with these frequencies."""
    shares = letter_uses(frequencies)
    total = sum(shares.values())
    native = {letter for letter, share in shares.items() if share >= NATIVE_SHARE * total} | {"'"}
    for script in SCRIPTS:
        if sum(shares[letter] for letter in script) > total / 2:
            native |= set(script)
    ranked = sorted(native | set(shares), key=lambda c: (c not in native, -shares[c], c))
    return Letters("".join(ranked[:MAX_LETTERS]), len(native))


def quadgrams(letters: Letters, words: Iterable[str]) -> Floats:
    """P(letter | the three before it) over distinct words, with interpolated discounting."""
    k = letters.classes
    text = letters.windows(words, gap=3)
    a, b, c, d = text[:-3], text[1:-2], text[2:-1], text[3:]
    cells = (((a * k + b) * k + c) * k + d)[(c > 0) | (d > 0)]
    counts = np.bincount(cells, minlength=k**4).reshape(k, k, k, k).astype(float)
    orders = [counts]
    for _ in range(3):
        orders.append((orders[-1] > 0).sum(axis=0).astype(float))  # Kneser and Ney's counts
    probabilities: Floats = np.full(k, 1 / k)
    for table in reversed(orders):
        kept = np.maximum(table - DISCOUNT, 0)
        totals = table.sum(axis=-1, keepdims=True)
        spare = totals - kept.sum(axis=-1, keepdims=True) + 1
        probabilities = (kept + spare * probabilities) / (totals + 1)
    return probabilities
