"""What `check --strict` adds: unknown words, doubled words, and a or an."""

import re
from collections.abc import Iterator
from functools import lru_cache

from likelier.checker.rules.articles import wrong_articles
from likelier.checker.typos import ARTICLE, DOUBLED, UNKNOWN_WORD
from likelier.spelling import Corrector, Finding, Suggestion
from likelier.spelling.kernel.tokens import split

RULES = UNKNOWN_WORD, DOUBLED, ARTICLE  # of two on one word, the first is reported
LOOKS_BACK = 80  # characters of the text before a word that a rule sees
RIGHTLY_DOUBLED = {"that", "had", "do", "her", "very", "so", "no", "bye", "ha", "blah", "etc"}
_LETTERS = r"[^\W\d_]++(?:['’][^\W\d_]++)?+"
_TWICE = re.compile(
    rf"""(?<![^\s("“])(?=({_LETTERS})[ \t]*+\n?[ \t]*+(?<=\s)((?i:\1))(?=[.,;:!?)"”]*+(?:\s|\Z)))"""
)
_PARAMETER = re.compile(r"[@\\]param +(?:\S+ +)?$")  # its name, and then its description
# Markup between two words may part them, as it does the cells of a table.
_ONLY_A_GAP = re.compile(r"[ \t]*+(?:\n[ \t]*+(?:(?:#+|//[/!]?|--|;+|%+|>)[ \t]*+|\* ++)?)?")


def strict_findings(corrector: Corrector, text: str, mask: str) -> Iterator[tuple[str, Finding]]:
    """Each rule with a finding of it. They follow rules, so their probability is 1."""
    yield from ((UNKNOWN_WORD, finding) for finding in _unknown(corrector, mask))
    if corrector.language == "en":
        yield from ((DOUBLED, finding) for finding in _doubled(corrector, text, mask))
        for start, word, meant, end in wrong_articles(mask, corrector):
            if _ONLY_A_GAP.fullmatch(text[start + len(word) : end].rstrip("*_[")):
                yield (
                    ARTICLE,
                    Finding(start, start + len(word), word, [Suggestion(meant, 1)], 1, None),
                )


def _unknown(corrector: Corrector, mask: str) -> Iterator[Finding]:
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


def _doubled(corrector: Corrector, text: str, mask: str) -> Iterator[Finding]:
    for pair in _TWICE.finditer(mask):
        word, gap = pair[2], text[pair.end(1) : pair.start(2)]
        before = text[max(pair.start() - LOOKS_BACK, 0) : pair.start()].rpartition("\n")[2]
        if "\n" in gap:  # a word alone on its line is a heading or a command
            in_sentence = (
                pair[1] == word and re.search(r"\w", before) and _ONLY_A_GAP.fullmatch(gap)
            )
        else:  # a wider gap aligns columns
            in_sentence = gap in (" ", "  ") and not _PARAMETER.search(before)
        is_word = word in ("a", "I") or (word.islower() and len(word) > 1 and word in corrector)
        if in_sentence and is_word and word not in RIGHTLY_DOUBLED:
            yield Finding(*pair.span(2), word, [], 1, None)
