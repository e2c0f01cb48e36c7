"""Work on a text a part at a time, so that after an edit only its part is worked on again."""

import re
from collections.abc import Callable, Hashable, Iterator
from typing import Any, TypeVar

T = TypeVar("T")

PARAGRAPH_END, LINE_END = re.compile(r"\n\n"), re.compile(r"\n")
# Characters in a part. Short ones are quick to work on, and long ones leave few to go through.
SHORTEST, LONGEST = 1500, 4000
MARGIN = 100  # characters on each side that a pattern for cuts may look at
SPARE = 2**16  # characters that any memo may hold


class Splitter:
    """Cuts each version of a text into parts, at the first of the `boundaries` that is near.

    The parts that an edit leaves alone are the very same strings, so they are quick to look up.
    """

    def __init__(self, *boundaries: re.Pattern[str]) -> None:
        self.boundaries = boundaries
        self.parts: list[str] = []

    def __call__(self, text: str) -> list[str]:
        old, first, last, start, stop = self.parts, 0, len(self.parts), 0, len(text)
        while first < last and text.startswith(old[first], start):
            first, start = first + 1, start + len(old[first])
        while first < last and text.endswith(old[last - 1], start, stop):
            last, stop = last - 1, stop - len(old[last - 1])
        # A cut beside the edit may no longer be at a boundary.
        if first:
            first, start = first - 1, start - len(old[first - 1])
        if last < len(old):
            last, stop = last + 1, stop + len(old[last])
        self.parts = [*old[:first], *self._split(text, start, stop), *old[last:]]
        return self.parts

    def _split(self, text: str, start: int, stop: int) -> Iterator[str]:
        while start < stop:
            # The bound keeps a text that lacks a kind of boundary from being searched many times.
            bounds = [*[min(start + LONGEST, stop)] * (len(self.boundaries) - 1), stop]
            ends = (
                found.end()
                for pattern, bound in zip(self.boundaries, bounds, strict=True)
                if (found := pattern.search(text, start + SHORTEST, bound))
                and found.end() + MARGIN <= bound
            )
            end = next(ends, stop)
            yield text[start:end]
            start = end


def runs(count: int, work: Callable[[int, int], T | None]) -> Iterator[T]:
    """What `work` makes of each of so many parts, given as a range of their numbers.

    It gives None if something runs on past the range, and is then given a longer one.
    """
    first = 0
    while first < count:
        last = first + 1
        while (result := work(first, last)) is None:
            assert last < count, "nothing runs past the end"
            last = min(2 * last - first, count)
        yield result
        first = last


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
        result: T = self._new.get(key, self)  # a result may be None
        if result is self:
            result = self._new[key] = self._old.pop(key) if key in self._old else work(part, *more)
            self._held += len(part)
        return result

    def age(self) -> None:
        """Call this before each new version of the text."""
        if self._held > 2 * self._in_use + SPARE:
            self._new, self._old, self._held = {}, self._new, 0
        self._in_use = 0
