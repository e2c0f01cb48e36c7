"""What `check --strict` adds: each word that neither the model nor a list has."""

import re
from collections.abc import Iterator
from functools import lru_cache

from likelier.spelling import Corrector, Finding, Suggestion
from likelier.spelling.kernel.tokens import split


def unknown_words(corrector: Corrector, mask: str) -> Iterator[Finding]:
    """They follow a rule, so their probability is 1."""
    for chunk in re.finditer(r"\S+", mask):
        for at, word, suggestions in _unknown_in(corrector, chunk[0]):
            start = chunk.start() + at
            yield Finding(start, start + len(word), word, suggestions, 1, None)


@lru_cache(2**16)
def _unknown_in(corrector: Corrector, chunk: str) -> list[tuple[int, str, list[Suggestion]]]:
    found, at = [], 0
    for word in (token.lstrip("^") for token in split(chunk) if token not in ("", ".")):
        at = chunk.index(word, at)
        stem = re.sub("['’]s$", "", word)
        # Inner capitals make a name in code, or an acronym.
        if len(stem) > 1 and stem[1:].islower() and word not in corrector and stem not in corrector:
            found.append((at, word, [s for s in corrector.suggest(word) if s.word != word]))
        at += len(word)
    return found
