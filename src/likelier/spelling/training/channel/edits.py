"""The channel by letters: how often each edit happens, given the letters on either side.

A rate is a sensible guess (near keys, doubled letters) times factors learned from typo pairs, one
for each width of context. A gamma prior holds each factor near 1 until the pairs say otherwise.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from likelier.spelling.training.arrays import Floats, Pair
from likelier.spelling.training.channel.letters import Letters

KEYBOARDS = (
    ("qwertyuiop", "asdfghjkl;'", "zxcvbnm"),
    ("йцукенгшщзхъ", "фывапролджэ", "ячсмитьбю"),
)
STAGGER = (0.0, 0.25, 0.75)  # how far right of the top row each row starts, in keys
VOWELS = "aeiouyäöüéèêаеёиоуыэюя"
# Letters that differ only by a mark, which people leave off or cannot type.
MARKED = ("aäàáâãå", "eéèêë", "iíìîï", "oöóòôõø", "uüúùû", "cç", "nñ", "sß", "её", "ий")
# Rates for each letter of a word that has one slip. Damerau's four kinds, in rough proportion.
DELETION, SWAP, NEAR_KEY, FAR_KEY = 0.015, 0.04, 0.004, 0.0003
DOUBLING, UNDOUBLING, EXTRA_NEAR_KEY, EXTRA_FAR_KEY = 0.01, 0.15, 0.002, 0.0003
WRONG_VOWEL, WRONG_MARK, NO_APOSTROPHE = 0.008, 0.05, 0.3
SHRINKAGE = 4.0  # the gamma prior's weight, in edits
# Lists of misspellings hold few slips of the finger, so the guess keeps this share.
GUESS_SHARE = 0.25
MOST_EDITS = 3  # a pair further apart is a different word, not a misspelling of it


class Hints(NamedTuple):
    """What is known of a language's slips before any is seen."""

    keys: Sequence[str] = ()  # pairs of neighbours; without any, those of KEYBOARDS
    vowels: str = VOWELS
    marked: Sequence[str] = MARKED
    rewrites: Sequence[Pair] = ()  # letters as they get typed, and as they are meant


def edit_rates(letters: Letters, pairs: Sequence[Pair] = (), guess: Floats | None = None) -> Floats:
    """rates[left, letter, right, edit]: k substitutions, k insertions before, deletion, swap."""
    guess = guessed_rates(letters) if guess is None else guess
    counts, exposure = _count_edits(letters, pairs)
    if not exposure.any():
        return np.minimum(guess, 0.9)
    rates = guess.copy()
    # The axes that each factor ignores, from the broadest factor to the narrowest.
    for axes in ((0, 1, 2), (0, 2), (1, 2), (0, 1), (2,), (0,), ()):
        expected = (rates * exposure[..., None]).sum(axis=axes, keepdims=True)
        rates *= (counts.sum(axis=axes, keepdims=True) + SHRINKAGE) / (expected + SHRINKAGE)
    return np.minimum((1 - GUESS_SHARE) * rates + GUESS_SHARE * guess, 0.9)


def guessed_rates(letters: Letters, hints: Hints = Hints()) -> Floats:  # noqa: B008
    """The rates before any pair is seen."""
    k = letters.classes
    same = np.diag([False] + [True] * (k - 2) + [False])
    near = _related(letters, hints.keys) * ~same if hints.keys else _near_keys(letters)
    substitution = FAR_KEY + NEAR_KEY * near + WRONG_VOWEL * _related(letters, [hints.vowels])
    substitution += WRONG_MARK * _related(letters, hints.marked)
    beside = (EXTRA_FAR_KEY / 2 + EXTRA_NEAR_KEY * near) + DOUBLING * same
    rates = np.zeros((k, k, k, 2 * k + 2))
    rates[..., :k] = substitution[None, :, None, :]
    rates[..., k : 2 * k] = beside[:, None, None, :] + beside[None, :, None, :]
    rates[..., 2 * k] = np.where(same[:, :, None] | same[None, :, :], UNDOUBLING, DELETION)
    rates[:, letters.classify("'")[0], :, 2 * k] = NO_APOSTROPHE
    rates[..., 2 * k + 1] = SWAP
    for typed, meant in hints.rewrites:
        x = letters.classify(meant)
        if len(edits := _align(x, letters.classify(typed), k)) == 1 and len(x) <= 3:
            ((position, edit),) = edits
            around = (
                x[i] if 0 <= i < len(x) else slice(None) for i in range(position - 1, position + 2)
            )
            cells = (*around, edit)
            rates[cells] = np.maximum(rates[cells], WRONG_MARK)
    rates[0] *= 0.4  # people rarely get the first letter wrong
    return rates


def _near_keys(letters: Letters) -> Floats:
    """1 for keys side by side, and less for those in neighbouring rows."""
    near = np.zeros((letters.classes, letters.classes))
    for rows in KEYBOARDS:
        keys = [
            (letters.classify(letter)[0], x + STAGGER[y], y)
            for y, row in enumerate(rows)
            for x, letter in enumerate(row)
            if letter in letters.letters[: letters.classes - 2]
        ]
        for a, ax, ay in keys:
            for b, bx, by in keys:
                if a != b and abs(ax - bx) <= 1 and abs(ay - by) <= 1:
                    near[a, b] = 1 if ay == by else 0.35
    return near


def _related(letters: Letters, groups: Sequence[str]) -> Floats:
    related = np.zeros((letters.classes, letters.classes))
    for group in groups:
        members = [c for c in letters.classify(group) if c < letters.classes - 1]
        related[np.ix_(members, members)] = 1
    return related


def _count_edits(letters: Letters, pairs: Sequence[Pair]) -> tuple[Floats, Floats]:
    """How often each edit happened in each context, and how often each context arose."""
    k = letters.classes
    counts, exposure = np.zeros((k, k, k, 2 * k + 2)), np.zeros((k, k, k))
    for typed, meant in pairs:
        x, y = letters.classify(meant), letters.classify(typed)
        edits = _align(x, y, k)
        if not 0 < len(edits) <= MOST_EDITS:
            continue
        padded = [0, *x, 0, 0]
        for i in range(len(x) + 1):
            exposure[padded[i], padded[i + 1], padded[i + 2]] += 1
        for position, edit in edits:
            for i in _equivalent_positions(x, position, edit, k):
                counts[padded[i], padded[i + 1], padded[i + 2], edit] += 1
    return counts, exposure


def _equivalent_positions(x: list[int], position: int, edit: int, k: int) -> Iterator[int]:
    """Dropping either l of "ball", or adding one on either side of them, is the same event."""
    yield position
    if edit == 2 * k:
        yield from (
            i for i in (position - 1, position + 1) if 0 <= i < len(x) and x[i] == x[position]
        )
    elif k <= edit < 2 * k:
        if position and x[position - 1] == edit - k:
            yield position - 1
        if position < len(x) and x[position] == edit - k:
            yield position + 1


def _align(x: list[int], y: list[int], k: int) -> list[tuple[int, int]]:
    """The fewest edits from x to y, each as its position in x and its column in the table."""
    first, m, n = 0, len(x), len(y)
    while first < min(m, n) and x[first] == y[first]:
        first += 1
    while first < min(m, n) and x[m - 1] == y[n - 1]:
        m, n = m - 1, n - 1
    paths: dict[tuple[int, int], list[tuple[int, int]]] = {(first, first): []}
    for i in range(first, m + 1):
        for j in range(first, n + 1):
            ways = []
            if i > first + 1 and j > first + 1 and (x[i - 2], x[i - 1]) == (y[j - 1], y[j - 2]):
                ways.append([*paths[i - 2, j - 2], (i - 2, 2 * k + 1)])
            if i > first and j > first:
                change = [] if x[i - 1] == y[j - 1] else [(i - 1, y[j - 1])]
                ways.append(paths[i - 1, j - 1] + change)
            if i > first:
                ways.append([*paths[i - 1, j], (i - 1, 2 * k)])
            if j > first:
                ways.append([*paths[i, j - 1], (i, k + y[j - 1])])
            paths[i, j] = min(ways, key=len, default=[])
    return paths[m, n]
