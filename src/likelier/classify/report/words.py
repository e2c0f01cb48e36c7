"""A text's evidence, added up by the words that a reader sees."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from likelier.classify.columns.tokens import NGRAMS, Tokens
from likelier.runtime.arrays import Floats, Ints

HAN = "[\u3400-\u9fff]"
# Tokens that read as one word: don't, 3.50, and a run of katakana.
_JOINED = re.compile(r"(?i)[a-zà-ɏ]+(?:['’][a-zà-ɏ]+)+|\d+(?:[.,:]\d+)+|[ァ-ヺー]+")


class Word(NamedTuple):
    """A word as the model spells it, where it stands in its text, and its weight of evidence."""

    word: str
    start: int
    end: int
    weight: float


def token_weights(tokens: Tokens, view: str, keys: Ints, weights: Floats) -> Floats:
    """Share each event's weight equally among its uses in one text, and among their tokens."""
    length = NGRAMS.get(view, 1)
    used = tokens.ngrams(length)[1]
    distinct, indices, uses = np.unique(used, return_inverse=True, return_counts=True)
    shares = (np.bincount(np.searchsorted(distinct, keys), weights, len(uses)) / uses)[indices]
    if view not in NGRAMS:
        return shares
    window = np.ones(length)
    # An n-gram may include the text's start or end, which takes no share.
    sizes = np.convolve(np.pad(np.ones(len(tokens.keys)), 1), window, "valid")
    return np.convolve(shares / sizes, window)[1:-1]


def by_word(text: str, tokens: Tokens, weights: Floats) -> list[Word]:
    """The words of a text, in order, given its tokens' weights."""
    spelt = [tokens.words[key] for key in tokens.keys.tolist()]
    inside = {at for start, end in _long_words(text) for at in range(start + 1, end)}
    words: list[Word] = []
    for token, (start, end), weight in zip(spelt, _spans(text, spelt), weights, strict=True):
        if words and (start < words[-1].end or words[-1].end == start in inside):
            last = words.pop()
            token, start, weight = last.word + token, last.start, last.weight + weight
        words.append(Word(token, start, end, float(weight)))
    return words


def _long_words(text: str) -> Iterator[tuple[int, int]]:
    """The spans of words that may be several tokens."""
    yield from (match.span() for match in _JOINED.finditer(text))
    for run in re.finditer(f"{HAN}{{2,}}", text):
        import rjieba  # loads its dictionary

        for _, start, end in rjieba.tokenize(run[0]):
            yield run.start() + start, run.start() + end


def _spans(text: str, tokens: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Where each token is. Tokens are normalised, so both are compared in decomposed form."""
    parts = [*map(_decomposed, text)]
    whole, origins = "".join(parts), [at for at, part in enumerate(parts) for _ in part]
    end = 0
    for token in tokens:
        wanted = "".join(map(_decomposed, token))
        start = min(max(whole.find(wanted, end), end), len(whole) - 1)
        end = min(start + len(wanted), len(whole))
        yield origins[start], origins[end - 1] + 1


def _decomposed(character: str) -> str:
    return unicodedata.normalize("NFKD", character).casefold().replace("’", "'")
