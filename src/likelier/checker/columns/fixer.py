"""The corrector, as the converter that a table's rewriter calls."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from likelier.errors import LikelierError
from likelier.spelling import Corrector
from likelier.spelling.results import Finding, corrected
from likelier.tables.rewrite import interface


class Change(NamedTuple):
    """A cell's new value. `row` is the line of a text file, or the row of any other."""

    row: int
    column: str
    old: str
    new: str


class CheckedCell(NamedTuple):
    """A cell that has findings."""

    row: int
    column: str
    value: str
    findings: list[Finding]
    obstacle: str | None  # why its corrections are not safe to write


@dataclass
class Outcome:
    """What fixing a table came to."""

    changed: int = 0  # cells
    doubtful: int = 0  # words that were left, as no correction was sure enough
    left: list[CheckedCell] = field(default_factory=list)  # for an obstacle

    def __add__(self, other: "Outcome") -> "Outcome":
        changed, doubtful = self.changed + other.changed, self.doubtful + other.doubtful
        return Outcome(changed, doubtful, self.left + other.left)


@dataclass
class ColumnFixer:
    """Fixes each column with a corrector that has adapted to its terms and style."""

    corrector: Corrector
    threads: int | None = None
    on_rows: Callable[[int, list[Change]], None] | None = None  # after each batch
    on_cell: Callable[[CheckedCell], None] | None = None
    adapted: dict[str, Corrector] = field(default_factory=dict)
    outcome: Outcome = field(default_factory=Outcome, init=False)
    _batch: list[Change] = field(default_factory=list, init=False)

    def learn(self, column: str, values: Iterable[Any]) -> None:
        self.adapted[column] = self.corrector.adapt(_sample(values), searches=False)

    def convert(
        self,
        column: str,
        values: list[Any],
        rows: Sequence[int] | None = None,
        obstacles: interface.Obstacles | None = None,
    ) -> list[Any]:
        if column not in self.adapted:  # a key of JSON that first comes after the sample
            self.learn(column, [])
        found = self.adapted[column].check_many(values, threads=self.threads)
        flagged = {at: findings for at, findings in enumerate(found) if findings}
        fixed = ((at, corrected(values[at], findings)) for at, findings in flagged.items())
        new = {at: value for at, value in fixed if value != values[at]}
        reasons = obstacles(new) if obstacles and new else {}
        result = list(values)
        for at in new.keys() - reasons.keys():
            result[at] = new[at]
        if rows is not None:
            for at, findings in flagged.items():
                cell = CheckedCell(rows[at], column, values[at], findings, reasons.get(at))
                self._record(cell, result[at])
        return result

    def advance(self, rows: int) -> None:
        if self.on_rows:
            self.on_rows(rows, sorted(self._batch))
        self._batch.clear()

    def _record(self, cell: CheckedCell, new: str) -> None:
        self.outcome.doubtful += sum(not finding.correction for finding in cell.findings)
        if cell.obstacle:
            self.outcome.left.append(cell)
        elif new != cell.value:
            self.outcome.changed += 1
            self._batch.append(Change(cell.row, cell.column, cell.value, new))
        if self.on_cell:
            self.on_cell(cell)


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put a table's path before the message of an error."""
    try:
        yield
    except LikelierError as error:
        raise LikelierError(f"{path}: {error}") from error


def _sample(values: Iterable[Any]) -> Iterator[Any]:
    characters = 0
    for value in islice(values, interface.SAMPLE_ROWS):
        yield value
        if (characters := characters + len(value or "")) >= interface.SAMPLE_CHARACTERS:
            return
