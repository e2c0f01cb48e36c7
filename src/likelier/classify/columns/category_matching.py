"""Categories that are written differently and mean the same."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

import polars as pl

_PAIRS = [("false", "true"), ("no", "yes"), ("0", "1"), ("n", "y"), ("f", "t"), ("否", "是")]
TRUTHS = {word: truth for pair in _PAIRS for truth, word in enumerate(pair)}
# Workbooks and pandas write a date as the moment at which it begins.
MIDNIGHT = re.compile(r"(\d{4}-\d\d-\d\d)[ Tt]00:00:00(\.0+)?$")
_DATE_FORMS = (
    *("%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %m %y", "%m %d %y"),
    *("%d %b %Y", "%d %B %Y", "%d %b %y", "%b %d %Y", "%B %d %Y"),
)
_DATE = re.compile(
    r"(\d+|[a-z]{3,9})[-/.年 ]+(\d\d?|[a-z]{3,9})[-/.,月 ]+(\d{1,4})日?(?:[ t](.+))?"
)
_CLOCK = re.compile(r"(\d\d?):(\d\d)(?::(\d\d)(?:\.0+)?)?")
_NUMBER = re.compile(r"\+?(-?)0*(\d+?)(?:(\.\d*[1-9])0*|\.0*)?")


def truths(values: Sequence[str]) -> tuple[str, ...]:
    """How these values spell no and yes, if that is all they hold."""
    folded = {value.lower() for value in values}
    # The letters f and y together are more likely two codes of many.
    if not folded or not folded <= TRUTHS.keys() or (folded & {"y", "n"} and folded & {"t", "f"}):
        return ()
    usual = next(pair for pair in _PAIRS if values[0].lower() in pair)
    spelt = {TRUTHS[value.lower()]: value for value in values}
    return tuple(spelt.get(truth, word) for truth, word in enumerate(usual))


@dataclass(frozen=True)
class CategoryMatcher:
    """The categories that a column had in training."""

    words: pl.Series

    @cached_property
    def known(self) -> set[str]:
        return set(self.words.to_list())

    def same(self, word: str) -> str | None:
        """The known category that means what `word` does, if there is exactly one."""
        found = {known for form in _canonical_forms(word) for known in self._index[0].get(form, ())}
        return found.pop() if len(found) == 1 else None

    def nearest(self, word: str) -> str | None:
        """The known count that is closest to `word`, if that is a count."""
        counts = self._index[1]
        if not (counts and _is_count(word)):
            return None
        at = bisect(counts, (int(word), ""))
        return min(counts[max(at - 1, 0) : at + 1], key=lambda c: abs(c[0] - int(word)))[1]

    @cached_property
    def _index(self) -> tuple[dict[str, list[str]], list[tuple[int, str]]]:
        index, words = defaultdict(list), self.words.to_list()
        for word in words:
            for form in _canonical_forms(word):
                index[form].append(word)
        return index, sorted((int(word), word) for word in words if _is_count(word))


def _is_count(word: str) -> bool:
    return word.isdecimal() and len(word) < 19


def _canonical_forms(word: str) -> set[str]:
    """What a category may stand for. 03/04/2024 has two meanings."""
    word = word.casefold()
    if len(word) > 40:
        return {word}
    if number := _NUMBER.fullmatch(word):
        return {"".join(number.groups(""))}
    found = {word}
    if date := _DATE.fullmatch(word):
        for form in _DATE_FORMS:
            with suppress(ValueError):
                day = datetime.strptime(" ".join(date.groups()[:3]), form).date()
                found.add(f"{day} {_time(date[4] or '0:00')}")
    return found


def _time(text: str) -> str:
    clock = _CLOCK.fullmatch(text)
    return ":".join(part.zfill(2) for part in clock.groups("0")) if clock else text
