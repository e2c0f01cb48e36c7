"""Dividing CSV and JSON Lines between rows."""

import re
from collections.abc import Iterator
from pathlib import Path

from likelier.io.blocks import Block, runs, spaced
from likelier.tables.dialect import Dialect, Header

LONGEST_WAIT = 2**22  # characters without the end of a row, after which the rest is one block


def row_blocks(path: Path, encoding: str, header: Header | None) -> list[Block]:
    """Blocks of whole rows. The first has the header, which JSON Lines lacks."""
    return spaced(path, _row_starts(path, encoding, header))


def _row_starts(path: Path, encoding: str, header: Header | None) -> Iterator[Block]:
    dialect = header.dialect if header else Dialect(",", quoted=False)
    rest, rows, lines = "", header.row if header else 0, header.lines if header else 0
    above = lines
    for text, offset in runs(path, encoding):
        if len(rest := rest + text) > LONGEST_WAIT:
            return
        top = re.match(rf"(?:[^\r\n]*+(?:\r\n?+|\n)){{{above}}}", rest)
        if top and rest.endswith("\n"):
            more_rows, more_lines, end = dialect.whole_rows(rest := rest[top.end() :])
            rest, rows, lines, above = rest[end:], rows + more_rows, lines + more_lines, 0
            if not rest:
                yield Block(offset, rows, lines)
