"""The likelihood of a typo. RapidFuzz counts the edits, and each has a cost by its kind.

A cost is -log of a probability, in nats: roughly how often people make that edit.
"""

import math
from collections.abc import Iterator, Sequence

from rapidfuzz.distance import OSA, Prefix
from rapidfuzz.process import extract

# A wrong or extra letter costs more than a missing one, because it had to be that letter of many.
SWAP = 3.5
MISSING_DOUBLE, MISSING_VOWEL, MISSING = 2.5, 3.5, 4.0
EXTRA_DOUBLE, EXTRA_NEAR, EXTRA = 3.5, 5.5, 6.0
WRONG_NEAR, WRONG = 5.0, 6.5
FIRST_LETTER = 1.0  # added to an edit there, where people seldom err
DIGIT = 3.0  # added to an edit in a number, since another number is another thing

_ROWS = ("1234567890", "qwertyuiop", "asdfghjkl", "zxcvbnm")
_KEYS = {key: (x + y / 2, y) for y, row in enumerate(_ROWS) for x, key in enumerate(row)}
_VOWELS = "aeiouy"
# Neighbours on a QWERTY keyboard, and letters that sound alike.
_NEAR = {a + b for a in _KEYS for b in _KEYS if math.dist(_KEYS[a], _KEYS[b]) < 1.2} | {
    a + b
    for similar in (_VOWELS, "ckq", "cs", "sz", "gj", "dt", "bp")
    for a in similar
    for b in similar
}


def within(edits: int, typed: str, strings: Sequence[str]) -> list[tuple[str, int, int]]:
    """Each string that is at most so many edits from `typed`, with its edits and its index."""
    return extract(typed, strings, scorer=OSA.distance, score_cutoff=edits, limit=None)


def typo_cost(typed: str, meant: str) -> float:
    """The cost of the likeliest among the shortest ways to turn `meant` into `typed`.

    >>> typo_cost("comit", "commit"), typo_cost("ocmit", "commit")  # a double; and a swap too
    (2.5, 6.0)
    """
    return _cheapest(typed, meant, 0, 0, OSA.distance(typed, meant))


def _cheapest(typed: str, meant: str, i: int, j: int, edits: int) -> float:
    if not edits:
        return 0
    same = Prefix.similarity(typed[i:], meant[j:])
    return min(
        cost + _cheapest(typed, meant, a, b, edits - 1)
        for a, b, cost in _steps(typed, meant, i + same, j + same)
        if OSA.distance(typed[a:], meant[b:]) < edits
    )


def _steps(typed: str, meant: str, i: int, j: int) -> Iterator[tuple[int, int, float]]:
    """The edits that may explain a difference here: where each leaves off, and its cost."""
    key, letter = typed[i : i + 1], meant[j : j + 1]
    surcharge = FIRST_LETTER * (i == j == 0) + DIGIT * letter.isdigit()
    if key:
        left, right = typed[i - 1 : i], typed[i + 1 : i + 2]
        near = key + left in _NEAR or key + right in _NEAR
        extra = EXTRA_DOUBLE if key == left else EXTRA_NEAR if near else EXTRA
        yield i + 1, j, extra + FIRST_LETTER * (i == 0) + DIGIT * key.isdigit()
    if letter:
        single = MISSING_VOWEL if letter in _VOWELS else MISSING
        yield i, j + 1, surcharge + (MISSING_DOUBLE if letter == meant[j - 1 : j] else single)
    if key and letter:
        yield i + 1, j + 1, surcharge + (WRONG_NEAR if key + letter in _NEAR else WRONG)
        if right == letter and key == meant[j + 1 : j + 2]:
            yield i + 2, j + 2, SWAP + DIGIT * letter.isdigit()
