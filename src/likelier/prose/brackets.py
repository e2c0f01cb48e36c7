"""Where nested brackets and comments end."""

import re

from likelier.runtime.regex import lazy_regex

_TOKEN = lazy_regex(
    r"""[{}]|"(?:[^"\\\n]|\\.)*+"?|'(?<!\w')(?:[^'\\\n]|\\.)*+'?|`(?:[^`\\]|\\[\s\S])*+`?"""
    r"|/\*(?:[\s\S]*?\*/|[\s\S]*+)|//(?<=\s//).*"
)


def end_of_braces(text: str, start: int) -> int:
    """The end of the JavaScript braces that open at `start`, or of the text if none closes them."""
    depth = 0
    for token in _TOKEN.finditer(text, start):
        depth += (token[0] == "{") - (token[0] == "}")
        if depth <= 0:
            return token.end()
    return len(text)


def end_of_nested(opener: re.Match[str], closer: str) -> int | None:
    """The end of a comment that may hold others, if it is closed."""
    depth = 1
    marks = re.compile(f"({re.escape(opener[0])})|{re.escape(closer)}")
    for mark in marks.finditer(opener.string, opener.end()):
        depth += 1 if mark[1] else -1
        if not depth:
            return mark.end()
    return None
