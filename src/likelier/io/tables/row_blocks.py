"""Dividing CSV and JSON Lines between rows."""

import re
from collections.abc import Iterator
from pathlib import Path

from likelier.io.blocks import Block, runs, spaced
from likelier.io.tables.dialect import Dialect, Header

LONGEST_WAIT = 2**22  # characters without the end of a row, after which the rest is one block


def row_blocks(path: Path, encoding: str, header: Header | None) -> list[Block]:
    """Blocks of whole rows. The first has the header, which JSON Lines lacks."""
    return spaced(path, _row_starts(path, encoding, header))


def _row_starts(path: Path, encoding: str, header: Header | None) -> Iterator[Block]:
    dialect = header.dialect if header else Dialect(",", quoted=False)
    above = header.lines if header else 0
    rest, rows, lines = "", 0, 0
    for text, offset in runs(path, encoding):
        rest, lines = rest + text, lines + text.count("\n")
        if len(rest) > LONGEST_WAIT:
            return
        if not rest.endswith("\n"):
            continue
        if top := re.match(rf"(?:[^\r\n]*+(?:\r\n?+|\n)){{{above}}}", rest):
            count, end = dialect.whole_rows(rest, top.end())
            rest, rows, above = rest[end:], rows + count, 0
        if not rest:
            yield Block(offset, rows, lines)
