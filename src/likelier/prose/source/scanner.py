"""Finds the comments and strings of a language in which they can be told without parsing.

Each rule is a pattern for one kind of token, and the leftmost match wins. A rule that can fail
after a long search is followed by one that takes all that it searched, so time stays linear.
Rules start with a literal character where they can: `re` then skips ahead ten times as fast.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from likelier.prose.brackets import end_of_nested
from likelier.prose.masks import Span

REST = r"[\s\S]*+"


class Scanner:
    """A lexer made of (kind, pattern) rules. A `nested` rule matches only a comment's opener."""

    def __init__(self, *rules: tuple[str, str], closer: str = "*/") -> None:
        self.rules, self._closer = rules, closer

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile("|".join(f"{rule}(?P<r{n}>)" for n, (_, rule) in enumerate(self.rules)))

    @cached_property
    def _kinds(self) -> dict[str | None, Any]:
        return {f"r{n}": kind for n, (kind, _) in enumerate(self.rules)}

    def __call__(self, text: str) -> Iterator[Span]:
        search, kinds, end = self._pattern.search, self._kinds, 0
        while token := search(text, end):
            (start, end), kind = token.span(), kinds[token.lastgroup]
            if kind == "nested":
                closed = end_of_nested(token, self._closer)
                end, kind = (closed, "comment") if closed else (len(text), "other")
            yield Span(start, end, kind)


def between(kind: str, opener: str, closer: str) -> tuple[tuple[str, str], ...]:
    """A token that has no escapes. After one that is never closed, everything is in doubt."""
    return (kind, rf"{opener}[\s\S]*?{closer}"), ("other", opener + REST)


def string(quote: str, *, lines: bool = False, hole: str = "") -> tuple[tuple[str, str], ...]:
    """A string with backslash escapes. It may span `lines`, and hold code after a `hole`.

    A hole is an escaped character and an escaped brace, as in `\\$\\{`.
    """
    stop = "" if lines else r"\n"
    steps = [rf"[^{quote[0]}\\{stop}{hole[:2]}]++", r"\\[\s\S]"]
    if hole:
        code = r"""[^{}"']++|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
        steps += (
            rf"{hole}(?:{code}|\{{(?:{code}|\{{[^{{}}]*+\}})*+\}})*+\}}",
            rf"(?!{hole}){hole[:2]}",
        )
    if len(quote) > 1:
        steps.append(f"{quote[0]}(?!{quote[1:]})")
    doubt = REST if lines or hole else r"(?:[^\\\n]++|\\[\s\S]?)*+"
    return ("string", f"{quote}(?:{'|'.join(steps)})*+{quote}"), ("other", quote + doubt)
