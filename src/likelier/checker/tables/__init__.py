"""Fixing columns of a table as it streams by, with every other value left as it was."""

import io
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice
from typing import Any, BinaryIO

from likelier.errors import LikelierError
from likelier.io.decoding import decoded, detect_codec, sample
from likelier.io.tables.cells import Cell, Change, Pieces, find_cells
from likelier.runtime.extras import needing
from likelier.spelling import Corrector
from likelier.spelling.results import Edit, Finding, apply_edits, corrected

__all__ = ["Change", "Outcome", "fix_table"]

HEAD_BYTES = 2**20  # show the format and the encoding
# A column's terms and style are learned from this much of its start, so that a table can stream.
SAMPLE_ROWS, SAMPLE_CHARACTERS = 100_000, 2**24


@dataclass
class Outcome:
    """What fixing a table came to."""

    changed: int = 0  # cells
    doubtful: int = 0  # words that were left


def fix_table(
    corrector: Corrector,
    source: io.BufferedReader,
    sink: BinaryIO,
    columns: Sequence[str],
    *,
    encoding: str | None = None,
    on_rows: Callable[[int, list[Change]], None] = lambda rows, changes: None,
    on_findings: Callable[[int, str, str, list[Finding]], None] = lambda *cell: None,
) -> Outcome:
    """Copy a CSV, JSON Lines, Parquet or xlsx table to `sink`, with the text of `columns` fixed.

    After each batch, `on_rows` is told how many rows it had, and which cells changed.
    `on_findings` gets the row, the column, the value and the findings of each cell that has any.
    """
    outcome = Outcome()

    def converter(name: str, start: Iterable[Any]) -> Callable[..., list[Any]]:
        adapted = corrector.adapt(_sample(start), searches=False)
        numbers = count(1)

        def convert(
            values: list[Any], rows: Iterable[int] = numbers, *, are_cells: bool = True
        ) -> list[Any]:
            found = adapted.check_many(values)
            for value, findings, row in zip(values, found, rows if are_cells else (), strict=False):
                if findings:
                    outcome.doubtful += sum(not finding.correction for finding in findings)
                    on_findings(row, name, value, findings)
            return [corrected(v, row) if row else v for v, row in zip(values, found, strict=True)]

        return convert

    def report(rows: int, changes: list[Change]) -> None:
        outcome.changed += len(changes)
        on_rows(rows, changes)

    head = source.read(HEAD_BYTES)
    if head.startswith(b"PAR1"):
        if not source.seekable():
            raise LikelierError("Parquet cannot be read from a pipe. Name the file.")
        if sink.isatty():
            raise LikelierError("Parquet is not for a terminal. Use -o FILE, -w or --diff.")
        with needing("parquet", "Fixing Parquet"):
            from likelier.io.tables.parquet import rewrite_parquet

        rewrite_parquet(source, sink, columns, converter, report)
        return outcome
    if head.startswith(b"PK\3\4") and (b"xl/" in head or b"[Content_Types]" in head):
        if sink.isatty():
            raise LikelierError("A workbook is not for a terminal. Use -o FILE, -w or --diff.")
        from likelier.checker.tables.workbook import rewrite_workbook

        whole = source if source.seekable() else io.BytesIO(head + source.read())
        rewrite_workbook(whole, sink, columns, converter, report)
        return outcome
    codec = detect_codec(sample(head, source), encoding)
    if codec is None:
        raise LikelierError(
            "This is not CSV, JSON Lines, Parquet or xlsx. Unpack or export it first."
        )
    with decoded(source, sink, codec, head) as chunks:
        pieces = find_cells(chunks, columns)
        ahead = deque(_start(pieces))
        converters = {
            name: converter(name, (cell.value for cell in column))
            for name, column in _by_column(cell for *_, cells in ahead for cell in cells).items()
        }
        while piece := ahead.popleft() if ahead else next(pieces, None):
            text, rows, cells = piece
            edits, changes = [], []
            for name, column in _by_column(cells).items():
                convert = converters.get(name) or converters.setdefault(name, converter(name, []))
                fixed = convert([c.value for c in column], (c.row for c in column))
                for cell, new in zip(column, fixed, strict=True):
                    if new != cell.value and codec.can_encode(written := cell.spell(new)):
                        edits.append(Edit(cell.start, cell.end, written))
                        changes.append(Change(cell.row, name, cell.value, new))
            report(rows, sorted(changes))
            sink.write(codec.encode(apply_edits(text, sorted(edits))))
    return outcome


def _start(pieces: Pieces) -> Pieces:
    rows = characters = 0
    while rows < SAMPLE_ROWS and characters < SAMPLE_CHARACTERS and (piece := next(pieces, None)):
        rows, characters = rows + piece[1], characters + len(piece[0])
        yield piece


def _sample(values: Iterable[Any]) -> Iterator[Any]:
    characters = 0
    for value in islice(values, SAMPLE_ROWS):
        yield value
        if (characters := characters + len(value or "")) >= SAMPLE_CHARACTERS:
            return


def _by_column(cells: Iterable[Cell]) -> dict[str, list[Cell]]:
    columns = defaultdict(list)
    for cell in cells:
        columns[cell.column].append(cell)
    return columns
