"""Rewriting cells of CSV or JSON Lines as the text streams by.

Cells are spliced, since a library would write the rest back with its own quoting and numbers.
"""

import json
import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import deepcopy
from functools import cache, lru_cache, partial
from io import BufferedReader, BytesIO, StringIO
from itertools import accumulate, chain, compress, count, islice, repeat
from operator import ne
from pathlib import Path
from typing import BinaryIO, NamedTuple, cast

from likelier.errors import LikelierError
from likelier.io.blocks import WHOLE, Block
from likelier.io.decoding import Codec, decoded
from likelier.tables.detect import Detected
from likelier.tables.dialect import Header, lines_in
from likelier.tables.json_lines import rough_object, strings
from likelier.tables.names import NAMES_SHOWN, ColumnNames, column_key, header_names
from likelier.tables.rewrite import interface
from likelier.tables.rewrite.interface import Converter, Division, Indivisible, concatenate
from likelier.tables.row_blocks import row_blocks

LONGEST_ROW = 2**22  # characters
BATCH = 2**21  # characters. Each batch copies the window, so a smaller one is slower
FIRST_ROWS = 1024  # in a batch, until their length is known
NEEDS_QUOTES = "the new value needs quotes, which this table does not use"
_LINE_END, _LONE_RETURN = re.compile(r"\r\n?|\n"), re.compile(r"\r(?!\n)")
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")


class Cells(NamedTuple):
    """A column's values in a piece, and how to write another into the part that holds one."""

    values: list[str]
    rows: Sequence[int]
    parts: Sequence[int]  # by index
    respell: Callable[[str, str], str | None]  # takes a part and a value. None if it cannot hold it


class Piece(NamedTuple):
    """Some whole rows, and the wanted cells in them."""

    parts: list[str]  # of their text
    rows: int
    characters: int
    columns: dict[str, Cells]


class Window:
    """The start of the unread text: two batches and a whole row more, or else all that is left."""

    def __init__(self, chunks: Iterator[str]) -> None:
        self._chunks = chunks
        self.text = ""
        self.take(0)

    def take(self, length: int, rest: str | None = None) -> str:
        """Remove and return the first `length` characters. Giving the `rest` spares a copy."""
        taken, pieces = self.text[:length], [self.text[length:] if rest is None else rest]
        size = len(pieces[0])
        while size <= 2 * BATCH + LONGEST_ROW and (chunk := next(self._chunks, None)) is not None:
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
    columns = defaultdict(list)
    for piece in pieces:
        start.append(piece)
        for name, cells in piece.columns.items():
            columns[name].append(cells.values)
        rows, characters = rows + piece.rows, characters + piece.characters
        if rows >= interface.SAMPLE_ROWS or characters >= interface.SAMPLE_CHARACTERS:
            break
    for name, batches in columns.items():
        converter.learn(name, chain.from_iterable(batches))
    return start


def _splice(
    pieces: Iterable[Piece], converter: Converter, codec: Codec, sink: BinaryIO | None
) -> None:
    for parts, rows, _, columns in pieces:
        for name, cells in columns.items():
            cells = cells._replace(respell=cache(cells.respell))
            obstacles = partial(_unwritable, codec, parts, cells)
            new = converter.convert(name, cells.values, cells.rows, obstacles)
            for at in compress(count(), map(ne, cells.values, new)) if sink else ():
                part = cells.parts[at]
                parts[part] = cast(str, cells.respell(parts[part], new[at]))
        converter.advance(rows)
        if sink:
            sink.write(codec.encode("".join(parts)))


def _unwritable(
    codec: Codec, parts: list[str], cells: Cells, new: Mapping[int, str]
) -> dict[int, str]:
    reasons = {}
    for at, value in new.items():
        if (text := cells.respell(parts[cells.parts[at]], value)) is None:
            reasons[at] = NEEDS_QUOTES
        elif not codec.can_encode(text):
            reasons[at] = codec.refusal
    return reasons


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
    """One split by a pattern reads a batch, since a loop over its rows would outlast the fixing."""
    dialect, names = header.dialect, header.names
    labels = header_names(names)
    indices = sorted(set(map(labels.index, map(ColumnNames(labels).find, columns))))
    pattern = dialect.splitter(indices, len(names))
    stride, line = pattern.groups + 1, 1 + (block.lines if block.start else header.lines)
    if not block.start:
        yield Piece([window.take(header.end)], 0, header.end, {})
    rows = FIRST_ROWS
    while window.text:
        parts = pattern.split(window.text, rows)
        done, rows = len(window.text) - len(rest := parts.pop()), len(parts) // stride
        if done <= 2 * BATCH or rows == 1:  # or else the window may have cut a row short
            _require_short(done, line)
            lines = _line_numbers(window.take(done, rest), parts, stride, line)
            cells = _fields(parts, lines, indices, header)
            yield Piece(parts, rows, done, {labels[index]: cells[index] for index in indices})
            line = lines[-1]
        rows = max(rows * BATCH // done, 1)


def _line_numbers(text: str, parts: list[str], stride: int, first: int) -> Sequence[int]:
    """The line on which each row starts, and then the next line."""
    rows = map("".join, zip(*[iter(parts)] * stride, strict=True))
    if "\r" in text and _LONE_RETURN.search(text):
        return list(accumulate(map(lines_in, rows), initial=first))
    if (ends := text.count("\n")) == len(parts) // stride and text.endswith("\n"):
        return range(first, first + ends + 1)
    return list(accumulate(map(str.count, rows, repeat("\n")), initial=first))


def _fields(
    parts: list[str], lines: Sequence[int], indices: list[int], header: Header
) -> dict[int, Cells]:
    """The cells at some indices, from rows that the dialect's splitter has split."""
    dialect, names = header.dialect, header.names
    stride = len(parts) // (len(lines) - 1)

    def fields_of(row: int) -> list[str]:
        return next(dialect.rows("".join(parts[row * stride : (row + 1) * stride])))[2]

    ends, blank = parts[stride - 1 :: stride], dialect.delimiter + " \r\n"
    if wide := {end for end in set(ends) if end.strip(blank)}:
        for row in compress(count(), map(wide.__contains__, ends)):
            if any(map(str.strip, (fields := fields_of(row))[len(names) :])):
                raise LikelierError(
                    f"Line {lines[row]}: {dialect.width_error(len(fields), len(names))}"
                )
    found = {}
    for number, index in enumerate(indices, 1):
        values = dialect.values(parts[2 * number :: stride])
        # Tables that were joined end to end repeat their header.
        for row in compress(count(), map(names[index].__eq__, values)):
            if tuple(dialect.values(fields_of(row))) == names:
                values[row] = ""
        found[index] = Cells(values, lines, range(2 * number, len(parts), stride), dialect.respell)
    return found


def _json_cells(
    window: Window, columns: Sequence[str], layout: Layout, number: int
) -> Iterator[Piece]:
    wanted = set(map(column_key, columns))
    seen, lookalikes = layout.seen, layout.lookalikes

    @lru_cache(2**12)
    def wanted_of(*keys: str) -> list[str]:
        alike = [key for key in keys if column_key(key) in wanted]
        seen.update(dict.fromkeys(keys if len(seen) <= NAMES_SHOWN else alike))
        if len(here := set(map(column_key, alike))) < len(alike):
            names = ColumnNames(alike, f"Line {number}")
            lookalikes.update(
                set(alike) - {names.find(c) for c in columns if column_key(c) in here}
            )
        return alike

    while window.text:
        end = _LINE_END.search(window.text, BATCH)
        text = window.take(end.end() if end else len(window.text))
        lines, first = StringIO(text, newline="").readlines(), number + 1
        _require_short(len(lines[-1]), number + len(lines))
        found: dict[str, tuple[list[str], list[int]]] = defaultdict(lambda: ([], []))
        keys, alike = None, list[str]()
        for number, record in enumerate(map(rough_object, lines, count(first)), first):
            if record.keys() != keys:  # as few lines do
                keys, alike = record.keys(), wanted_of(*record)
            for key in alike:
                if type(value := record[key]) is str:
                    values, rows = found[key]
                    values.append(value)
                    rows.append(number)
        # Any line may leave a key out, so only the last can show that none has it.
        if not window.text and (absent := layout.missing(columns)):
            raise ColumnNames(seen).absence(absent[0])
        cells = {
            key: Cells(values, rows, [row - first for row in rows], partial(_with_string, key))
            for key, (values, rows) in found.items()
            if key not in lookalikes
        }
        yield Piece(lines, len(lines), len(text), cells)


def _with_string(key: str, line: str, value: str) -> str:
    """A line of JSON with a key's new value. Of a key that is repeated, readers take the last."""
    *_, (_, _, start, end) = (found for found in strings(line) if found[0] == key)
    return line[:start] + _dump(value, like=line[start:end]) + line[end:]


def _dump(value: str, like: str) -> str:
    """`value` as JSON, escaped in the manner of the string that it replaces."""
    text = json.dumps(value, ensure_ascii=like.isascii() or bool(_SURROGATE_ESCAPE.search(like)))
    return text.replace("/", "\\/") if like.count("\\/") == like.count("/") > 0 else text


def _require_short(length: int, line: int) -> None:
    """A row that outgrew the window may have been cut short."""
    if length > LONGEST_ROW:
        raise LikelierError(f"Line {line} starts a row of over {LONGEST_ROW:,} characters.")
