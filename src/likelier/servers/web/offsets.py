"""Java and JavaScript count a text in UTF-16 units, of which an emoji has two."""

import re
from bisect import bisect_left
from collections.abc import Callable

_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")


def in_utf16(text: str) -> Callable[[int], int]:
    """A function from an offset in characters to one in units.

    >>> in_utf16("🚀 teh")(2)
    3
    """
    wide = [] if text.isascii() else [match.start() for match in _TWO_UNITS.finditer(text)]
    return lambda offset: offset + bisect_left(wide, offset)
