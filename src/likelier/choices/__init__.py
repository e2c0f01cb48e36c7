"""Did you mean: rank any vocabulary by P(choice) × P(what was typed | choice).

A cost is -log of a probability, in nats: roughly how often people make that slip. The costs were
set by judgement and then tuned; docs/did-you-mean.md gives the method and the results.
"""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import accumulate
from numbers import Real
from typing import NamedTuple

from likelier.errors import LikelierError

# Slips of one letter. A wrong or extra letter costs more than a missing one, because it had to
# be that letter out of many.
SWAP = 3.5
MISSING_DOUBLE, MISSING_VOWEL, MISSING = 2.5, 3.5, 4.0
EXTRA_DOUBLE, EXTRA_NEAR, EXTRA = 3.5, 5.5, 6.0
WRONG_NEAR, WRONG = 5.0, 6.5
FIRST_LETTER = 1.0  # added to a slip there, where people seldom err
# Changes to the whole name.
RESTYLED = 1.0  # other case, accents or separators
CUT, CUT_LETTER, CUT_WORD = 3.0, 0.15, 1.5  # a prefix; and for each letter and word left off
REORDERED, SHORTENED_WORD, DROPPED_WORD = 4.0, 2.5, 2.5
# The rival hypothesis is that none of the choices was meant. Each letter that agrees with a choice
# is evidence against it, so a longer word may hold more slips. Long names share whole words by
# design, so the allowance stops at about two slips, or four slight ones.
BASE, PER_LETTER, MAX_COST = 1.5, 1.75, 14.5
PREFIX_SLIPS = 0.45  # the share of that allowance left for slips in a prefix
MARGIN = math.log(12)  # a choice this much less likely than the best is not offered

MAX_LENGTH = 1000  # characters in the typed word

_ROWS = ("1234567890", "qwertyuiop", "asdfghjkl", "zxcvbnm")
_KEYS = {key: (x + y / 2, y) for y, row in enumerate(_ROWS) for x, key in enumerate(row)}
_VOWELS = "aeiouy"
# Neighbours on a QWERTY keyboard, and letters that sound alike.
_NEAR = {a + b for a in _KEYS for b in _KEYS if math.dist(_KEYS[a], _KEYS[b]) < 1.2} | {
    a + b for alike in (_VOWELS, "ckq", "cs", "sz", "gj", "dt", "bp") for a in alike for b in alike
}
_BOUNDARY = re.compile(r"[-_\s./:]+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_ACCENT = re.compile("[\u0300-\u036f]")


class Match(NamedTuple):
    """A choice, and the probability that it was meant, given that one of the choices was."""

    choice: str
    probability: float


def did_you_mean(word: str, choices: Iterable[str] | Mapping[str, float], n: int = 5) -> list[str]:
    """Up to `n` choices that `word` may stand for, best first. Empty if nothing is close.

    A mapping of choices to usage counts is the prior.

    >>> did_you_mean("stauts", ["stash", "status", "switch"])
    ['status']
    """
    return [match.choice for match in rank(word, choices, n)]


def rank(word: str, choices: Iterable[str] | Mapping[str, float], n: int = 5) -> list[Match]:
    """`did_you_mean`, with the probabilities.

    >>> [(m.choice, round(m.probability, 2)) for m in rank("cart", {"carts": 1, "Carts": 3})]
    [('Carts', 0.75), ('carts', 0.25)]
    """
    if not isinstance(word, str):
        raise LikelierError(f"The word must be a string, not {word!r}.")
    if len(word) > MAX_LENGTH:
        raise LikelierError(f"The word is past the limit of {MAX_LENGTH:,} characters.")
    if not isinstance(n, int) or n < 1:
        raise LikelierError(f"The number of suggestions must be 1 or more, not {n!r}.")
    prior = _prior(choices)
    if word in prior:
        return [Match(word, 1.0)]
    typed = _words(word)
    if not typed:
        return []
    # The prior orders the close choices. It cannot make a distant one close.
    scores = {
        choice: math.log(weight) - cost
        for choice, weight in prior.items()
        if (cost := _cost(typed, _words(choice))) < math.inf
    }
    best = max(scores.values(), default=0)
    total = math.fsum(math.exp(score - best) for score in scores.values())
    order = sorted(scores, key=lambda choice: (-scores[choice], choice))[:n]
    return [
        Match(c, math.exp(scores[c] - best) / total) for c in order if scores[c] > best - MARGIN
    ]


def _prior(choices: Iterable[str] | Mapping[str, float]) -> dict[str, float]:
    if isinstance(choices, str | bytes) or not isinstance(choices, Iterable):
        raise LikelierError("The choices must be a list of strings, or map them to usage counts.")
    counts = dict(choices.items()) if hasattr(choices, "items") else Counter(choices)
    for choice in counts:
        if not isinstance(choice, str):
            raise LikelierError(f"Each choice must be a string, not {choice!r}.")
    # A mapping to anything else, such as command names to functions, is a plain vocabulary.
    if not all(isinstance(count, Real) for count in counts.values()):
        return dict.fromkeys(counts, 1)
    for choice, count in counts.items():
        if not 0 <= count < math.inf:
            raise LikelierError(f"The count of {choice!r} must be 0 or more, not {count}.")
    # A choice that was never used stays possible, whether the numbers are counts or shares.
    unused = min([1, *filter(None, counts.values())]) / 2
    return {choice: count or unused for choice, count in counts.items()}


def _words(name: str) -> list[str]:
    """The words of a name, without case or accents: --dry-run and DryRun give dry, run."""
    plain = name if name.isascii() else _ACCENT.sub("", unicodedata.normalize("NFKD", name))
    return [word.casefold() for word in _BOUNDARY.split(plain) if word]


def _cost(typed: list[str], meant: list[str]) -> float:
    """The cost of the likeliest way to type `typed` for `meant`. Infinite if it is not close."""
    letters, goal = "".join(typed), "".join(meant)
    if letters == goal:
        return 0 if typed == meant else RESTYLED
    size = len(letters)
    if size < 2:
        return math.inf
    limit = min(BASE + PER_LETTER * size, MAX_COST)
    # Most choices end here: each letter that the choice lacks takes a slip.
    if len(set(letters).difference(goal)) * WRONG_NEAR > limit:
        return math.inf

    costs = [_by_words(typed, meant)]
    for end, slips in enumerate(_slips(letters, goal, limit), 1):
        if end == len(goal):
            costs.append(slips if slips <= limit else math.inf)
        elif slips <= PREFIX_SLIPS * limit and (not slips or size >= 5):
            costs.append(slips + _cut(meant, end))
    return min(costs)


def _cut(meant: list[str], end: int) -> float:
    """The cost of stopping after `end` letters."""
    left, words = sum(map(len, meant)) - end, len(meant)
    for word in meant:
        if end > 0:
            end, words = end - len(word), words - 1
    return CUT + CUT_LETTER * left + CUT_WORD * words


def _by_words(typed: list[str], meant: list[str]) -> float:
    """Words reordered, shortened or left out: name_first, cust_id, or email for user_email."""
    if len(meant) < max(len(typed), 2) or sum(map(len, typed)) < 3:
        return math.inf
    cost, places = DROPPED_WORD * (len(meant) - len(typed)), []
    for word in typed:
        fits = [i for i, full in enumerate(meant) if i not in places and full.startswith(word)]
        if not fits:
            return math.inf
        places.append(min(fits, key=lambda i: meant[i] != word))
        if meant[places[-1]] != word:
            if len(typed) == 1 and len(word) < 4:
                return math.inf
            cost += SHORTENED_WORD
    return CUT + cost + (0 if places == sorted(places) else REORDERED)


def _slips(typed: str, meant: str, limit: float) -> Iterable[float]:
    """The cost of typing `typed` for each prefix of `meant`, until all pass `limit`.

    This is the Damerau-Levenshtein table, weighted, and only near its diagonal.
    """
    size, band = len(typed), int(limit / MISSING_DOUBLE)
    extra = [_extra(typed, j) for j in range(size)]
    before, above = [math.inf] * (size + 1), list(accumulate(extra, initial=0.0))
    for i, letter in enumerate(meant):
        previous = meant[i - 1] if i else ""
        first = 0 if i else FIRST_LETTER
        missing = _missing(meant, i)
        row = [above[0] + missing] + [math.inf] * size
        for j in range(max(i - band, 0), min(i + band + 1, size)):
            key = typed[j]
            wrong = 0 if key == letter else first + (WRONG_NEAR if key + letter in _NEAR else WRONG)
            cost = min(above[j] + wrong, above[j + 1] + missing, row[j] + extra[j])
            if j and key == previous and typed[j - 1] == letter:
                cost = min(cost, before[j - 1] + SWAP)
            row[j + 1] = cost
        yield row[size]
        if min(row) > limit and min(above) + SWAP > limit:
            return
        before, above = above, row


def _missing(meant: str, i: int) -> float:
    """The cost of leaving out the letter at `i`."""
    if meant[i] == meant[i - 1 : i]:
        return MISSING_DOUBLE
    return (MISSING_VOWEL if meant[i] in _VOWELS else MISSING) + (0 if i else FIRST_LETTER)


def _extra(typed: str, j: int) -> float:
    """The cost of the letter at `j`, if it was not meant at all."""
    key, left, right = typed[j], typed[j - 1 : j], typed[j + 1 : j + 2]
    if key == left:
        return EXTRA_DOUBLE
    near = key + left in _NEAR or key + right in _NEAR
    return (EXTRA_NEAR if near else EXTRA) + (0 if j else FIRST_LETTER)
