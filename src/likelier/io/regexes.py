"""Regular expressions that a project supplies. It may be a stranger's, so none can hang.

RE2 searches in linear time. What it lacks, such as lookarounds and backreferences, goes to the
backtracking `regex`. Either has only so long for a text.
"""

import re
import time
from collections.abc import Callable, Iterator
from functools import lru_cache
from math import prod
from typing import Any

from likelier.errors import LikelierError

SECONDS, SECONDS_A_CHARACTER = 2.0, 2e-6  # of the processor's time, for all patterns together
LONGEST, MOST_REPEATS = 20_000, 200_000  # `regex` compiles a{9} as aaaaaaaaa

_WORD_CLASS = r"\\[wWbB]"  # in RE2 these know only ASCII
_BEYOND_ASCII = r"[^\0-\x7f]|\\[pPxuU]"


class BadPattern(LikelierError):
    """Its message is a clause that names the cause."""


class Matcher:
    """Searches a text of some `length`, or parts of it, within one limit of time."""

    def __init__(self, length: int, name: object) -> None:
        self._name = name
        self._deadline = time.thread_time() + SECONDS + SECONDS_A_CHARACTER * length

    def spans(self, pattern: str, text: str) -> Iterator[tuple[int, int]]:
        """Where the pattern matches."""
        try:
            for match in _compiled(pattern)(text, self._seconds_left()):
                yield match.span()
                self._seconds_left()  # each search is linear, but there may be many
        except TimeoutError:
            raise LikelierError(f"The pattern {pattern} takes too long on {self._name}.") from None

    def validate(self, pattern: str) -> None:
        """Compiling many takes time too."""
        next(self.spans(pattern, ""), None)

    def _seconds_left(self) -> float:
        if (left := self._deadline - time.thread_time()) <= 0:
            raise TimeoutError
        return left


@lru_cache(maxsize=1024)
def _compiled(pattern: str) -> Callable[[str, float], Iterator[Any]]:
    """A function from a text and a limit in seconds to the matches. It refuses a bad pattern."""
    import re2

    if len(pattern) > LONGEST:
        raise BadPattern(f"a pattern has more than {LONGEST:,} characters")
    has_words = re.search(_WORD_CLASS, pattern)
    if "{," in pattern or (has_words and re.search(_BEYOND_ASCII, pattern)):  # RE2 would misread
        return _backtracking(pattern)
    options = re2.Options()
    options.log_errors, options.never_capture = False, True
    try:
        linear = re2.compile(_encodable(pattern).encode(), options)
    except re2.error:
        return _backtracking(pattern)
    if has_words:
        return lambda text, _: linear.finditer(_as_ascii(text))
    wide = re2.compile(_encodable(pattern), options)
    return lambda text, _: (
        linear.finditer(text.encode())  # counting characters is slow
        if text.isascii()
        else wide.finditer(_encodable(text))
    )


def _encodable(text: str) -> str:
    """Invalid bytes are held as surrogates."""
    return re.sub("[\ud800-\udfff]", "\ufffd", text)


def _as_ascii(text: str) -> bytes:
    """A byte for each character, which is a word's if that is."""
    if not text.isascii():
        text = re.sub(r"[^\0-\x7f]", lambda c: "_" if c[0].isalnum() else "\x1a", text)
    return text.encode()


def _backtracking(pattern: str) -> Callable[[str, float], Iterator[Any]]:
    import regex

    bare = re.sub(r"\s", "", pattern + re.sub("#.*", "", pattern))  # it may be verbose
    if re.search(r"\(\?(?:[-+]?\d|R\)|&|P[>&])", bare):
        raise BadPattern(f"the pattern {pattern} is recursive")
    if _repeats(pattern) > MOST_REPEATS or _repeats(re.sub("#.*", "", pattern)) > MOST_REPEATS:
        raise BadPattern(f"the pattern {pattern} repeats too much")
    try:
        expression = regex.compile(pattern)
    except (regex.error, RecursionError, ValueError, OverflowError) as error:
        raise BadPattern(
            f"the pattern {pattern} is not valid: {getattr(error, 'msg', error)}"
        ) from None
    return lambda text, seconds: expression.finditer(text, timeout=seconds)


def _repeats(pattern: str) -> int:
    """A bound on its length with each repeat written out. Only those of groups can nest."""
    counts = re.findall(r"(\)?)\{0*(\d{1,12})", re.sub(r"\s", "", pattern))
    single = sum(int(count) for group, count in counts if not group)
    return (len(pattern) + single) * prod(int(count) or 1 for group, count in counts if group)
