"""Work on a text a part at a time, so that after an edit only its part is worked on again."""

import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any, TypeVar
from zlib import crc32

T = TypeVar("T")

PARAGRAPH_END, LINE_END = re.compile(r"\n\n"), re.compile(r"\n")
# Characters in a part. Short ones are quick to work on, and long ones leave few to go through.
SHORTEST, LONGEST = 1500, 4000
ONE_IN = 3  # places that will do, one is taken
AROUND = 50  # characters on each side that decide it
SPARE = 2**16  # characters that any memo may hold


def cuts(text: str, *places: re.Pattern[str]) -> list[int]:
    """Offsets from 0 to the text's length, at ends of the first of the `places` that is near.

    A cut is chosen by the characters around it, so an edit moves few of those that follow.
    """
    found = [0]
    while found[-1] < len(text):
        found.append(_next_cut(text, found[-1], places))
    return found


def _next_cut(text: str, start: int, places: Sequence[re.Pattern[str]]) -> int:
    for pattern in places:
        cut = 0
        # The bound keeps a text that lacks a kind of place from being searched again and again.
        for place in pattern.finditer(text, start + SHORTEST, start + LONGEST + AROUND):
            if (end := place.end()) > start + LONGEST:
                break
            cut = end
            if crc32(text[cut - AROUND : cut + AROUND].encode(errors="replace")) % ONE_IN == 0:
                break
        if cut:
            return cut
    far = places[-1].search(text, start + LONGEST)
    return far.end() if far else len(text)


def parts(ends: Sequence[int], work: Callable[[int, int], T | None]) -> Iterator[tuple[int, T]]:
    """The start of each part between some cuts, and what `work` makes of its span.

    It gives None if something in the part runs on past its end, and is then given a longer one.
    """
    first, last = 0, len(ends) - 1
    while first < last:
        count = 1
        while (result := work(ends[first], ends[min(first + count, last)])) is None:
            assert first + count < last, "nothing runs past the end"
            count *= 2
        yield ends[first], result
        first += count


class Memo:
    """Results for the parts of one text, and for enough former parts that undoing is quick."""

    def __init__(self) -> None:
        self._new: dict[Hashable, Any] = {}
        self._old: dict[Hashable, Any] = {}
        self._held = self._in_use = 0  # characters

    def __call__(self, work: Callable[..., T], part: str, *more: Hashable) -> T:
        """`work(part, *more)`."""
        key = work, part, more
        self._in_use += len(part)
        if key not in self._new:
            self._new[key] = self._old.pop(key) if key in self._old else work(part, *more)
            self._held += len(part)
        result: T = self._new[key]
        return result

    def age(self) -> None:
        """Call this before each new version of the text."""
        if self._held > 2 * self._in_use + SPARE:
            self._new, self._old, self._held = {}, self._new, 0
        self._in_use = 0
