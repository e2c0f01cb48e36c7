"""A text as an editor addresses it: by lines, and by code units in a line.

pygls's own document also ends a line at a form feed or U+2028, which the protocol does not.
"""

import re
from bisect import bisect_left
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from lsprotocol import types

from likelier.checker.typos import Typo
from likelier.io.decoding import BOM

# For each encoding of positions, a codec with no byte order mark and the bytes in its unit.
UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
_LINE_START = re.compile(r"(?<=\n)|(?<=\r)(?!\n)")

Json = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Buffer:
    """One version of a text. Each line holds its line end, and the last has none."""

    encoding: str
    version: int = 0
    lines: tuple[str, ...] = ("",)

    def text(self) -> str:
        return "".join(self.lines)

    def edited(self, version: int, text: str, span: types.Range | None = None) -> "Buffer":
        """The next version, with `text` instead of a span or of everything."""
        if span is None:
            return replace(self, version=version, lines=tuple(_LINE_START.split(text)))
        (first, start), (last, end) = sorted([self._locate(span.start), self._locate(span.end)])
        # The line above is split again too, since its \r may meet a new \n.
        top, lines = max(first - 1, 0), self.lines
        changed = "".join([*lines[top:first], lines[first][:start], text, lines[last][end:]])
        new, below = tuple(_LINE_START.split(changed)), lines[last + 1 :]
        return replace(
            self, version=version, lines=lines[:top] + new[: -1 if below else None] + below
        )

    def range_of(self, typo: Typo, before: int = 0, after: int = 0) -> Json:
        """Where a typo is, with so many more characters of its line."""
        row = typo.line - 1
        line = self.lines[row]
        start = typo.column - 1 + (row == 0 and line.startswith(BOM))
        end = start + typo.end - typo.start
        return {
            "start": {"line": row, "character": self._units(line, start - before)},
            "end": {"line": row, "character": self._units(line, end + after)},
        }

    def _units(self, line: str, characters: int) -> int:
        if line.isascii():
            return characters
        codec, width = UNITS[self.encoding]
        return len(line[:characters].encode(codec, "surrogatepass")) // width

    def _locate(self, position: types.Position) -> tuple[int, int]:
        """The line and the character. As the protocol asks, one past the end is at the end."""
        if position.line >= len(self.lines):
            return len(self.lines) - 1, len(self.lines[-1])
        line = self.lines[position.line].rstrip("\r\n")
        columns = range(len(line))
        return position.line, bisect_left(
            columns, position.character, key=partial(self._units, line)
        )
