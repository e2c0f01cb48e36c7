"""Patterns that are compiled when first used. Compiling them all would slow every start."""

import re
from functools import cached_property
from typing import Any, AnyStr, cast


def lazy_regex(pattern: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """Stands for `re.compile(pattern, flags)`, wherever only its methods are called."""
    return cast("re.Pattern[AnyStr]", _LazyRegex(pattern, flags))


def _compiled(method: str) -> "cached_property[Any]":
    """Once an instance holds the compiled pattern's own method, a call costs nothing more."""
    return cached_property(lambda self: getattr(re.compile(self.pattern, self.flags), method))


class _LazyRegex:
    def __init__(self, pattern: str | bytes, flags: int) -> None:
        self.pattern, self.flags = pattern, flags

    match = _compiled("match")
    fullmatch = _compiled("fullmatch")
    search = _compiled("search")
    findall = _compiled("findall")
    finditer = _compiled("finditer")
    split = _compiled("split")
    sub = _compiled("sub")
