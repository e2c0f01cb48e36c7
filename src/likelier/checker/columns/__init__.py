"""Fixing columns of a table as it streams by, with every other value left as it was."""

import io
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, count, islice
from typing import Any, BinaryIO

from likelier.errors import LikelierError
from likelier.io.decoding import Codec, decoded, detect_codec, sample
from likelier.runtime.extras import needing
from likelier.spelling import Corrector
from likelier.spelling.results import Edit, Finding, apply_edits, corrected
from likelier.tables import PARQUET, ZIP
from likelier.tables.rewrite.cells import Cell, Change, Convert, Layout, OnRows, Pieces, find_cells

__all__ = ["Change", "Outcome", "fix_table"]

NO_TABLE = "This is not CSV, JSON Lines, Parquet or xlsx. Unpack or export it first."
HEAD_BYTES = 2**20  # show the format and the encoding
# A column's terms and style are learned from this much of its start, so that a table can stream.
SAMPLE_ROWS, SAMPLE_CHARACTERS = 100_000, 2**24
OnFindings = Callable[[int, str, str, list[Finding]], None]


@dataclass
class Outcome:
    """What fixing a table came to."""

    changed: int = 0  # cells
    doubtful: int = 0  # words that were left


class Job:
    """The fixing of a table, or of a part of one, with its outcome so far."""

    def __init__(
        self,
        on_rows: OnRows = lambda rows, changes: None,
        on_findings: OnFindings = lambda *cell: None,
        threads: int | None = None,
    ) -> None:
        self.on_rows, self.on_findings, self.threads = on_rows, on_findings, threads
        self.outcome = Outcome()

    def converter(self, name: str, corrector: Corrector) -> Convert:
        """The function that fixes a column's values."""
        numbers = count(1)

        def convert(
            values: list[Any], rows: Iterable[int] = numbers, *, are_cells: bool = True
        ) -> list[Any]:
            found = corrector.check_many(values, threads=self.threads)
            for value, findings, row in zip(values, found, rows if are_cells else (), strict=False):
                if findings:
                    self.outcome.doubtful += sum(not finding.correction for finding in findings)
                    self.on_findings(row, name, value, findings)
            return [corrected(v, row) if row else v for v, row in zip(values, found, strict=True)]

        return convert

    def report(self, rows: int, changes: list[Change]) -> None:
        self.outcome.changed += len(changes)
        self.on_rows(rows, changes)

    def splice(
        self, pieces: Pieces, correctors: Mapping[str, Corrector], codec: Codec, sink: BinaryIO
    ) -> None:
        """Write a text table's pieces, each cell fixed by its column's corrector."""
        for text, rows, cells in pieces:
            edits, changes = [], []
            for name, column in _by_column(cells).items():
                convert = self.converter(name, correctors[name])
                fixed = convert([c.value for c in column], (c.row for c in column))
                for cell, new in zip(column, fixed, strict=True):
                    if new != cell.value and codec.can_encode(written := cell.spell(new)):
                        edits.append(Edit(cell.start, cell.end, written))
                        changes.append(Change(cell.row, name, cell.value, new))
            self.report(rows, sorted(changes))
            sink.write(codec.encode(apply_edits(text, sorted(edits))))


class Adapted(dict[str, Corrector]):
    """Each column's corrector. A key of JSON that comes late has had nothing to adapt to."""

    def __init__(self, corrector: Corrector, start: Iterable[tuple[str, int, list[Cell]]]) -> None:
        self.plain = corrector
        for name, column in _by_column(cell for *_, cells in start for cell in cells).items():
            self[name] = adapted(corrector, (cell.value for cell in column))

    def __missing__(self, name: str) -> Corrector:
        return self.setdefault(name, adapted(self.plain, []))


def fix_table(
    corrector: Corrector,
    source: io.BufferedReader,
    sink: BinaryIO,
    columns: Sequence[str],
    *,
    encoding: str | None = None,
    on_rows: OnRows = lambda rows, changes: None,
    on_findings: OnFindings = lambda *cell: None,
) -> Outcome:
    """Copy a CSV, JSON Lines, Parquet or xlsx table to `sink`, with the text of `columns` fixed.

    After each batch, `on_rows` is told how many rows it had, and which cells changed.
    `on_findings` gets the row, the column, the value and the findings of each cell that has any.
    """
    job = Job(on_rows, on_findings)

    def converter(name: str, start: Iterable[Any]) -> Convert:
        return job.converter(name, adapted(corrector, start))

    head = source.read(HEAD_BYTES)
    if head.startswith(PARQUET):
        if not source.seekable():
            raise LikelierError("Parquet cannot be read from a pipe. Name the file.")
        if sink.isatty():
            raise LikelierError("Parquet is not for a terminal. Use -o FILE, -w or --diff.")
        with needing("parquet", "Fixing Parquet"):
            from likelier.tables.rewrite.parquet import rewrite_parquet

        rewrite_parquet(source, sink, columns, converter, job.report)
        return job.outcome
    if head.startswith(ZIP) and (b"xl/" in head or b"[Content_Types]" in head):
        if sink.isatty():
            raise LikelierError("A workbook is not for a terminal. Use -o FILE, -w or --diff.")
        from likelier.checker.columns.workbook import rewrite_workbook

        whole = source if source.seekable() else io.BytesIO(head + source.read())
        rewrite_workbook(whole, sink, columns, converter, job.report)
        return job.outcome
    codec = detect_codec(sample(head, source), encoding)
    if codec is None:
        raise LikelierError(NO_TABLE)
    with decoded(source, sink, codec, head) as chunks:
        pieces = find_cells(chunks, columns, Layout())
        ahead = deque(start_of(pieces))
        correctors = Adapted(corrector, ahead)
        drained = (ahead.popleft() for _ in range(len(ahead)))
        job.splice(chain(drained, pieces), correctors, codec, sink)
    return job.outcome


def adapted(corrector: Corrector, values: Iterable[Any]) -> Corrector:
    """The corrector for a column that starts with `values`."""
    return corrector.adapt(_sample(values), searches=False)


def start_of(pieces: Pieces) -> Pieces:
    """The pieces that a table's correctors are adapted to."""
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
