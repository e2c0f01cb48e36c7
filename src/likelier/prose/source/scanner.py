"""Finds the comments and strings of a language in which they can be told without parsing.

Each rule is a pattern for one kind of token, and the leftmost match wins. A rule that can fail
after a long search is followed by one that takes all that it searched, so time stays linear.
Rules start with a literal character where they can: the rest is then passed over far faster.
"""

import re
from collections.abc import Callable
from functools import cache, cached_property
from typing import Any

from likelier.prose.brackets import end_of_nested
from likelier.prose.kernel.programs import scanned
from likelier.prose.masks import Span
from likelier.runtime.regex import lazy_regex

REST = r"[\s\S]*+"
ESCAPE = r"\\[\s\S]"
DEEPEST = 20  # strings inside the code of other strings; past that, all is in doubt
# A sign that a pattern must start with.
_FIRST = lazy_regex(r"(?:[^\w\\(\[.^$]|\\\W)(?![?*{])")
_CLOSERS = {"{": "}", "(": ")"}

# Given the scanner, a token's opener and the depth of strings: its end, or None if it has none.
Finish = Callable[["Scanner", re.Match[str], int], int | None]
Rule = tuple[str, str] | tuple[str, str, Finish]


class Scanner:
    """A lexer made of (kind, pattern) rules. With a third item, the pattern is only an opener."""

    def __init__(self, *rules: Rule) -> None:
        self._rules: dict[str | None, Any] = {f"r{n}": rule for n, rule in enumerate(rules)}

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile("|".join(f"{rule[1]}(?P<{n}>)" for n, rule in self._rules.items()))

    @cached_property
    def _in_string(self) -> re.Pattern[str]:
        """A comment's marker there is more likely part of a format, as in Python's {n:#x}."""
        rules = (f"{r[1]}(?P<{n}>)" for n, r in self._rules.items() if r[0] != "comment")
        return re.compile("|".join([*rules, r"\(|\)|\{|\}"]))

    @cached_property
    def _openers(self) -> str:
        """The characters with which a token can start, unless some rule does not show its own."""
        firsts = [_FIRST.match(rule[1]) for rule in self._rules.values()]
        return "".join(first[0][-1] for first in firsts if first) if all(firsts) else ""

    def __call__(self, text: str, start: int = 0) -> list[Span]:
        return scanned(self, text, start, self._openers, self._pattern.search, self._rules, Span)

    def end_of_code(self, opener: re.Match[str], depth: int) -> int | None:
        """The end of the code that is interpolated in a string. Its `opener` ends in a bracket."""
        bracket, open_brackets = opener[0][-1], 1
        at: int | None = opener.end()
        while at and depth < DEEPEST and (token := self._in_string.search(opener.string, at)):
            rule = self._rules.get(token.lastgroup, ())
            at = rule[2](self, token, depth + 1) if len(rule) > 2 else token.end()
            open_brackets += (token[0] == bracket) - (token[0] == _CLOSERS[bracket])
            if not open_brackets:
                return at
        return None


def nested(opener: str, closer: str) -> Rule:
    """A comment that may hold others."""
    return "comment", re.escape(opener), lambda _, token, __: end_of_nested(token, closer)


def interpolated(opener: str, closer: str, code: str, escape: str = ESCAPE) -> Rule:
    """A string in which the pattern `code` opens an expression, which may hold other strings."""

    @cache
    def marks() -> re.Pattern[str]:
        return re.compile(f"{code}(?P<code>)|{escape}|{closer}(?P<closer>)")

    def finish(scanner: Scanner, token: re.Match[str], depth: int) -> int | None:
        at: int | None = token.end()
        while at and (mark := marks().search(token.string, at)):
            if mark.lastgroup == "closer":
                return mark.end()
            at = scanner.end_of_code(mark, depth) if mark.lastgroup else mark.end()
        return None

    return "string", opener, finish


def heredoc(opener: str) -> Rule:
    """Those that one line opens. The pattern has a `tag`, and an `indented` if its end may be."""

    def finish(_: Scanner, token: re.Match[str], __: int) -> int | None:
        text = token.string
        at = line_end = text.find("\n", token.end())
        for each in re.compile(opener).finditer(text, token.start(), max(line_end, 0)):
            indent = "" if each["indented"] is None else r"[ \t]*+"
            closer = re.compile(rf"\n{indent}{re.escape(each['tag'])}(?!.)").search(text, at)
            if not closer:
                return None
            at = closer.end()
        return at if at > line_end else None

    return "string", opener, finish


def between(kind: str, opener: str, closer: str) -> tuple[tuple[str, str], ...]:
    """A token that has no escapes. After one that is never closed, everything is in doubt."""
    first = re.findall(r"\[(.*?)\]|(\\?.)", closer)[0]
    body = rf"(?:[^{''.join(first)}]++|(?!{closer}).)*+"  # ten times as quick as a lazy repeat
    return (kind, opener + body + closer), ("other", opener + REST)


def string(quote: str, *, lines: bool = False) -> tuple[tuple[str, str], ...]:
    """A string with backslash escapes, which may span `lines`."""
    stop = "" if lines else r"\n"
    steps = [rf"[^{quote[0]}\\{stop}]++", ESCAPE]
    if len(quote) > 1:
        steps.append(f"{quote[0]}(?!{quote[1:]})")
    doubt = REST if lines else r"(?:[^\\\n]++|\\[\s\S]?)*+"
    return ("string", f"{quote}(?:{'|'.join(steps)})*+{quote}"), ("other", quote + doubt)
