"""Rewriting cells of CSV or JSON Lines as the text streams by.

Cells are spliced, since a library would write the rest back with its own quoting and numbers.
"""

import json
import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import deepcopy
from functools import lru_cache, partial
from io import BufferedReader, BytesIO
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO, NamedTuple

from likelier.errors import LikelierError
from likelier.io.blocks import WHOLE, Block
from likelier.io.decoding import Codec, decoded
from likelier.tables.detect import Detected
from likelier.tables.dialect import Header, lines_in
from likelier.tables.json_lines import load_object, strings
from likelier.tables.names import NAMES_SHOWN, ColumnNames, column_key, header_names
from likelier.tables.rewrite import interface
from likelier.tables.rewrite.interface import Converter, Division, Indivisible, concatenate
from likelier.tables.row_blocks import row_blocks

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


class Piece(NamedTuple):
    """Some whole rows, and the wanted cells in them."""

    text: str
    rows: int
    cells: list[Cell]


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

    def __init__(self, header: Header | None) -> None:
        self.header = header  # JSON Lines has keys instead
        self.seen: dict[str, None] = {}  # the keys that may be wanted, and others for a message
        self.lookalikes: set[str] = (
            set()
        )  # spelled like a wanted key, but found on a line beside it

    def missing(self, columns: Sequence[str]) -> list[str]:
        """The columns that no line of JSON has had."""
        keys = set(map(column_key, self.seen))
        return [] if self.header else [name for name in columns if column_key(name) not in keys]


def rewrite_text(
    source: BufferedReader,
    sink: BinaryIO | None,
    found: Detected,
    columns: Sequence[str],
    converter: Converter,
) -> None:
    """Copy a table whose start has been read, with the cells of `columns` converted."""
    with decoded(source, sink or BytesIO(), found.codec, found.head) as chunks:
        pieces = _find_cells(chunks, columns, Layout(found.header))
        ahead = deque(_learn(pieces, converter))
        drained = (ahead.popleft() for _ in range(len(ahead)))
        _splice(chain(drained, pieces), converter, found.codec, sink)


def divide_text(
    path: Path,
    source: BufferedReader,
    found: Detected,
    columns: Sequence[str],
    converter: Converter,
) -> Division | None:
    """The table in blocks of rows, once `converter` has learned from its start."""
    with decoded(source, BytesIO(), found.codec, found.head) as chunks:
        pieces = _find_cells(chunks, columns, layout := Layout(found.header))
        first = list(islice(pieces, 1))
        lookalikes = set(layout.lookalikes)  # only these are left out of every piece
        _learn(chain(first, pieces), converter)
    layout.lookalikes = lookalikes
    if (
        layout.missing(columns)
        or len(blocks := row_blocks(path, found.codec.name, found.header)) < 2
    ):
        return None
    rewrite = partial(_rewrite_block, path, columns, found.codec, layout)
    return Division(path, blocks, rewrite, concatenate)


def _rewrite_block(
    path: Path,
    columns: Sequence[str],
    codec: Codec,
    layout: Layout,
    block: Block,
    converter: Converter,
    sink: BinaryIO,
) -> None:
    own = deepcopy(layout)
    with block.open(path) as source, decoded(source, sink, codec, source.read1()) as chunks:
        _splice(_find_cells(chunks, columns, own, block), converter, codec, sink)
    if (
        own.lookalikes != layout.lookalikes
    ):  # the blocks below did not know to leave these keys alone
        raise Indivisible


def _learn(pieces: Iterator[Piece], converter: Converter) -> list[Piece]:
    """Show `converter` the start of each column. Returns the pieces that this used up."""
    start, rows, characters = [], 0, 0
    for piece in pieces:
        start.append(piece)
        rows, characters = rows + piece.rows, characters + len(piece.text)
        if rows >= interface.SAMPLE_ROWS or characters >= interface.SAMPLE_CHARACTERS:
            break
    for name, cells in _by_column(cell for piece in start for cell in piece.cells).items():
        converter.learn(name, (cell.value for cell in cells))
    return start


def _splice(
    pieces: Iterable[Piece], converter: Converter, codec: Codec, sink: BinaryIO | None
) -> None:
    for text, rows, found in pieces:
        changed = []
        for name, cells in _by_column(found).items():
            old, numbers = [cell.value for cell in cells], [cell.row for cell in cells]
            new = converter.convert(name, old, numbers, partial(_unencodable, codec, cells))
            changed += [pair for pair in zip(cells, new, strict=True) if pair[0].value != pair[1]]
        converter.advance(rows)
        if sink:
            parts, done = list[str](), 0
            for cell, value in sorted(changed, key=lambda pair: pair[0].start):
                parts += text[done : cell.start], cell.spell(value)
                done = cell.end
            sink.write(codec.encode("".join([*parts, text[done:]])))


def _unencodable(codec: Codec, cells: list[Cell], new: Mapping[int, str]) -> dict[int, str]:
    return {at: codec.refusal for at in new if not codec.can_encode(cells[at].spell(new[at]))}


def _by_column(cells: Iterable[Cell]) -> dict[str, list[Cell]]:
    columns = defaultdict(list)
    for cell in cells:
        columns[cell.column].append(cell)
    return columns


def _find_cells(
    chunks: Iterator[str], columns: Sequence[str], layout: Layout, block: Block = WHOLE
) -> Iterator[Piece]:
    """The whole text of a table's block in pieces, each with the cells of `columns` in it.

    `layout` is filled in as they are read. For a block, it comes from the table's start.
    """
    window = Window(chunks)
    if layout.header:
        return _delimited_cells(window, columns, layout.header, block)
    return _json_cells(window, columns, layout, block.rows)


def _delimited_cells(
    window: Window, columns: Sequence[str], header: Header, block: Block
) -> Iterator[Piece]:
    dialect, names = header.dialect, header.names
    labels = header_names(names)
    indices = sorted(set(map(labels.index, map(ColumnNames(labels).find, columns))))
    start, line = (0, 1 + block.lines) if block.start else (header.end, 1 + header.lines)
    while window.text:
        cells, rows, done = [], 0, start
        for begin, done, fields in dialect.rows(window.text, start):
            _require_short(done - begin, line)
            if len(names) == 1:  # no delimiter can have been meant
                fields = [dialect.delimiter.join(fields)]
            elif any(field.strip() for field in fields[len(names) :]):
                raise LikelierError(f"Line {line}: {dialect.width_error(len(fields), len(names))}")
            # Tables that were joined end to end repeat their header.
            if dialect.value(fields[0]) != names[0] or tuple(map(dialect.value, fields)) != names:
                for index in (index for index in indices if index < len(fields)):
                    field, at = fields[index], begin + sum(map(len, fields[:index])) + index
                    value, spell = dialect.value(field), partial(dialect.respell, field)
                    cells.append(Cell(line, labels[index], value, at, at + len(field), spell))
            line += lines_in(window.text[begin:done])
            rows += 1
            if done >= BATCH:
                break
        yield Piece(window.take(done), rows, cells)
        start = 0


def _json_cells(
    window: Window, columns: Sequence[str], layout: Layout, number: int
) -> Iterator[Piece]:
    keyed = lru_cache(2**12)(column_key)
    wanted = set(map(keyed, columns))
    seen, lookalikes = layout.seen, layout.lookalikes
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
                lookalikes |= set(alike) - {names.find(c) for c in columns if keyed(c) in here}
            for key, value, start, end in strings(text):
                if key in alike:
                    at, spell = line.start(), partial(_dump, like=text[start:end])
                    cells.append(Cell(number, key, value, at + start, at + end, spell))
            if line.end() >= BATCH:
                break
        piece = window.take(line.end())
        # Any line may leave a key out, so only the last can show that none has it.
        if not window.text and (absent := layout.missing(columns)):
            raise ColumnNames(seen).absence(absent[0])
        yield Piece(
            piece, number - first, [cell for cell in cells if cell.column not in lookalikes]
        )


def _dump(value: str, like: str) -> str:
    """`value` as JSON, escaped in the manner of the string that it replaces."""
    text = json.dumps(value, ensure_ascii=like.isascii() or bool(_SURROGATE_ESCAPE.search(like)))
    return text.replace("/", "\\/") if like.count("\\/") == like.count("/") > 0 else text


def _require_short(length: int, line: int) -> None:
    """A row that outgrew the window may have been cut short."""
    if length > LONGEST_ROW:
        raise LikelierError(f"Line {line} starts a row of over {LONGEST_ROW:,} characters.")
