"""Finding the cells of some columns in a stream of CSV or JSON Lines, in order to splice them.

A library would write the rest back with its own quoting, and its own spelling of numbers.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

from likelier.errors import LikelierError
from likelier.io.blocks import WHOLE, Block
from likelier.tables.dialect import Header, lines_in, sniff
from likelier.tables.json_lines import is_json_lines, load_object, strings
from likelier.tables.names import NAMES_SHOWN, ColumnNames, column_key

LONGEST_ROW = 2**22  # characters
BATCH = 2**19  # characters: enough work for all the cores
_BLANK = "\ufeff \t\r\n"
_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]++")
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")


class Cell(NamedTuple):
    """A value, the span that holds it in a text, and how to write a value there."""

    row: int
    column: str
    value: str
    start: int
    end: int
    spell: Callable[[str], str]


class Change(NamedTuple):
    """A cell that was rewritten. `row` is the line of a text file, or the row of a Parquet file."""

    row: int
    column: str
    old: str
    new: str


Pieces = Iterator[tuple[str, int, list[Cell]]]  # some text, its number of rows, and its cells
Convert = Callable[..., list[Any]]  # takes values, and are_cells=False if they are categories
Converter = Callable[[str, Iterable[Any]], Convert]  # given a column's name and its first values
OnRows = Callable[[int, list[Change]], None]


class Window:
    """The start of the unread text: a batch and a whole row more, or else all that is left."""

    def __init__(self, chunks: Iterator[str]) -> None:
        self._chunks = chunks
        self.text = ""
        self.take(0)

    def take(self, length: int) -> str:
        """Remove and return the first `length` characters."""
        taken, pieces = self.text[:length], [self.text[length:]]
        size = len(pieces[0])
        while size <= BATCH + LONGEST_ROW and (chunk := next(self._chunks, None)) is not None:
            pieces.append(chunk)
            size += len(chunk)
        self.text = "".join(pieces)
        return taken


class Layout:
    """What the rows so far say of how to read the rest."""

    def __init__(self) -> None:
        self.header: Header | None = None  # JSON Lines has keys instead
        self.seen: dict[str, None] = {}  # the keys that may be wanted, and others for a message
        self.others: set[str] = set()  # spelled like a wanted key, but found on a line beside it

    def lacks(self, columns: Sequence[str]) -> list[str]:
        """The columns that no line of JSON has had."""
        keys = set(map(column_key, self.seen))
        return [] if self.header else [name for name in columns if column_key(name) not in keys]


def find_cells(
    chunks: Iterator[str], columns: Sequence[str], layout: Layout, block: Block = WHOLE
) -> Pieces:
    """The whole text of a table's block in pieces, each with the cells of `columns` in it.

    `layout` is filled in as they are read. For a block, it comes from the table's start.
    """
    window = Window(chunks)
    if block == WHOLE and not is_json_lines(window.text, "The table"):
        layout.header = sniff(window.text, columns, "The table")
    if layout.header:
        return _delimited_cells(window, columns, layout.header, block)
    return _json_cells(window, columns, layout, block.rows)


def _delimited_cells(
    window: Window, columns: Sequence[str], header: Header, block: Block
) -> Pieces:
    dialect, names = header.dialect, header.names
    _require_short(header.end, 1)
    places = sorted(set(map(names.index, map(ColumnNames(names).find, columns))))
    start, line = (0, 1 + block.lines) if block.start else (header.end, 1 + header.lines)
    while window.text:
        cells, rows, done = [], 0, start
        for begin, done, fields in dialect.rows(window.text, start):
            _require_short(done - begin, line)
            if any(field.strip() for field in fields[len(names) :]):
                raise LikelierError(f"Line {line}: {dialect.misfit(len(fields), len(names))}")
            # Tables that were joined end to end repeat their header.
            if dialect.value(fields[0]) != names[0] or tuple(map(dialect.value, fields)) != names:
                for place in (place for place in places if place < len(fields)):
                    field, at = fields[place], begin + sum(map(len, fields[:place])) + place
                    value, spell = dialect.value(field), partial(dialect.respell, field)
                    cells.append(Cell(line, names[place], value, at, at + len(field), spell))
            line += lines_in(window.text[begin:done])
            rows += 1
            if done >= BATCH:
                break
        yield window.take(done), rows, cells
        start = 0


def _json_cells(window: Window, columns: Sequence[str], layout: Layout, number: int) -> Pieces:
    keyed = lru_cache(2**12)(column_key)
    wanted = set(map(keyed, columns))
    seen, others = layout.seen, layout.others
    while window.text:
        cells, first = [], number
        for line in _LINE.finditer(window.text):
            number += 1
            _require_short(len(text := line[0]), number)
            keys = load_object(text, f"Line {number}", exact=False) if text.strip(_BLANK) else {}
            alike = [key for key in keys if keyed(key) in wanted]
            seen |= dict.fromkeys(keys if len(seen) <= NAMES_SHOWN else alike)
            if len(here := set(map(keyed, alike))) < len(alike):
                names = ColumnNames(alike, f"Line {number}")
                others |= set(alike) - {names.find(c) for c in columns if keyed(c) in here}
            for key, value, start, end in strings(text):
                if key in alike:
                    at, spell = line.start(), partial(_dump, like=text[start:end])
                    cells.append(Cell(number, key, value, at + start, at + end, spell))
            if line.end() >= BATCH:
                break
        piece = window.take(line.end())
        # Any line may leave a key out, so only the last can show that none has it.
        if not window.text and (absent := layout.lacks(columns)):
            raise ColumnNames(seen).absence(absent[0])
        yield piece, number - first, [cell for cell in cells if cell.column not in others]


def _dump(value: str, like: str) -> str:
    """`value` as JSON, escaped in the manner of the string that it replaces."""
    text = json.dumps(value, ensure_ascii=like.isascii() or bool(_SURROGATE_ESCAPE.search(like)))
    return text.replace("/", "\\/") if like.count("\\/") == like.count("/") > 0 else text


def _require_short(length: int, line: int) -> None:
    """A row that outgrew the window may have been cut short."""
    if length > LONGEST_ROW:
        raise LikelierError(f"Line {line} starts a row of over {LONGEST_ROW:,} characters.")
