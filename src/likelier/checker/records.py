"""Records as CSV whose cells stay text in a spreadsheet, or as JSON Lines: the log of changes."""

import csv
import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from io import StringIO
from pathlib import Path
from typing import BinaryIO, NamedTuple

from likelier.checker.typos import Typo
from likelier.errors import LikelierError
from likelier.io.files import STDIN, is_among
from likelier.runtime.escapes import escape_formula
from likelier.spelling.results import Edit, Suggestion

JSON_LINES, CSV = (".jsonl", ".ndjson"), (".csv", ".txt", ".log", "")
DIGITS = 4  # of a probability


class Change(NamedTuple):
    """A line of the log. In a table, `column` is a name, and `line` is as `check` gives it."""

    file: str
    line: int
    column: int | str
    typed: str
    written: str
    probability: float | None  # that `written` was meant. None if a person chose it


def csv_line(cells: Iterable[object]) -> str:
    """One record, without a line end."""
    # The writer quotes only the line breaks that its own line end has.
    csv.writer(text := StringIO(), lineterminator="\r\n").writerow(
        escape_formula(cell) if isinstance(cell, str) else cell for cell in cells
    )
    return text.getvalue()[:-2]


def probability_of(word: str, suggestions: Iterable[Suggestion]) -> float | None:
    """That of a word, if it was suggested."""
    return next((round(s.probability, DIGITS) for s in suggestions if s.word == word), None)


def changes_of(path: Path, typos: Iterable[Typo], edits: Iterable[Edit]) -> Iterator[Change]:
    """What the edits of some of a document's typos change."""
    by_start = {typo.start: typo for typo in typos}
    for start, _, text in edits:
        typo = by_start[start]
        chance = probability_of(text, typo.suggestions)
        yield Change(str(path), typo.line, typo.column, typo.word, text, chance)


class Records:
    """Writes records to a file as they come, so that a run that is cut short leaves a true log."""

    def __init__(self, file: BinaryIO | None, fields: Sequence[str], as_json: bool = False) -> None:
        self.file, self._fields, self._as_json = file, fields, as_json

    def add(self, records: Iterable[Sequence[object]]) -> None:
        if self.file:
            for record in records:
                self.file.write(f"{self._line(record)}\n".encode(errors="backslashreplace"))
            self.file.flush()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Takes back what was added in the block, if that fails."""
        start = self.file.tell() if self.file else 0
        try:
            yield
        except BaseException:
            if self.file:
                self.file.truncate(self.file.seek(start))
            raise

    def _line(self, record: Sequence[object]) -> str:
        if self._as_json:
            return json.dumps(dict(zip(self._fields, record, strict=True)), ensure_ascii=False)
        return csv_line(record)


NO_LOG = Records(None, Change._fields)


@contextmanager
def recording(
    path: Path | None, others: Sequence[Path], fields: Sequence[str] = Change._fields
) -> Iterator[Records]:
    """Start a file of records, which must be none of the `others`."""
    if path is None:
        yield NO_LOG
        return
    require_record_file(path, others)
    with path.open("wb") as file:
        records = Records(file, fields, as_json := path.suffix.lower() in JSON_LINES)
        records.add([] if as_json else [fields])
        yield records


def require_record_file(path: Path, others: Sequence[Path]) -> None:
    """Only an older file of records is replaced, since a slip could name a table in its place."""
    if path == STDIN or path.suffix.lower() not in CSV + JSON_LINES:
        raise LikelierError(f"Cannot write the changes to {path}. Name a .csv or a .jsonl file.")
    if is_among(path, others) or path.resolve() in map(Path.resolve, others):
        raise LikelierError(f"{path} is named twice. Give the changes a file of their own.")
    if path.exists():
        if not path.is_file():
            raise LikelierError(f"{path} is not a regular file, so it cannot be written.")
        with path.open("rb") as file:
            head = file.readline(2**16)
        if head.strip() and not (b"typed" in head and b"written" in head):
            raise LikelierError(f"{path} exists and is no list of changes. Name another file.")
