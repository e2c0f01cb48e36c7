"""The corrector, as the converter that a table's rewriter calls."""

from bisect import bisect_left
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import accumulate, compress, count, filterfalse, islice
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from likelier.checker.conventions import in_cell
from likelier.errors import LikelierError
from likelier.io.settings import Settings
from likelier.spelling import Corrector
from likelier.spelling.results import Finding, corrected
from likelier.tables.rewrite import interface

Findings = Mapping[str, Sequence[Finding]]  # by value
SAMPLE_STEP = 256  # rows


class ColumnCheck(Protocol):
    """What decides on the cells of a column."""

    def check(self, values: list[Any]) -> Findings:
        """The findings of those values that have any."""


class Checker(Hashable, Protocol):
    """What decides on the cells of a table."""

    def start(self, column: str, values: Iterable[Any], threads: int | None) -> ColumnCheck:
        """See the start of a column."""


class Spelling(NamedTuple):
    """Checks each column with a corrector that has adapted to its terms and style."""

    corrector: Corrector
    settings: Settings = Settings()  # for its corrections and exemptions

    def start(self, column: str, values: Iterable[Any], threads: int | None) -> ColumnCheck:
        adapted = self.corrector._adapt_and_check(_sample(values), threads)
        return Adapted(*adapted, threads, self.settings)


class Adapted(NamedTuple):
    """A column's own corrector."""

    corrector: Corrector
    checked: Container[str]  # the values that it adapted to
    findings: Findings  # of those
    threads: int | None
    settings: Settings

    def check(self, values: list[Any]) -> Findings:
        found, settings = self._misspelled(values), self.settings
        if not settings.has_conventions:
            return found
        texts = filter(None, dict.fromkeys(values)) if settings.corrections else found
        kept = ((text, in_cell(settings, text, found.get(text, ()))) for text in texts)
        return {text: findings for text, findings in kept if findings}

    def _misspelled(self, values: list[Any]) -> Findings:
        found = {
            value: self.findings[value] for value in filter(self.findings.__contains__, values)
        }
        fresh = list(dict.fromkeys(filterfalse(self.checked.__contains__, values)))
        checked = self.corrector.check_many(fresh, threads=self.threads)
        return found | dict(compress(zip(fresh, checked, strict=True), checked))


class CheckedCell(NamedTuple):
    """A cell that has findings. `row` is the line of a text file, or the row of any other."""

    row: int
    column: str
    value: str
    new: str
    findings: Sequence[Finding]
    obstacle: str | None  # why its corrections are not safe to write


@dataclass
class Outcome:
    """What fixing a table came to."""

    changed: int = 0  # cells
    doubtful: int = 0  # words that were left, as no correction was sure enough
    left: list[CheckedCell] = field(default_factory=list)  # for an obstacle
    written: list[CheckedCell] = field(default_factory=list)  # if the fixer keeps them

    def __iadd__(self, other: "Outcome") -> "Outcome":
        self.changed += other.changed
        self.doubtful += other.doubtful
        self.left += other.left
        self.written += other.written
        return self


@dataclass
class ColumnFixer:
    """Writes a checker's corrections where nothing stands in their way, and keeps count."""

    checker: Checker
    threads: int | None = None
    on_rows: Callable[[int, list[CheckedCell]], None] | None = None  # a batch's changed cells
    on_cell: Callable[[CheckedCell], None] | None = None
    keeps_changes: bool = False
    checks: dict[str, ColumnCheck] = field(default_factory=dict)
    outcome: Outcome = field(default_factory=Outcome, init=False)
    _batch: list[CheckedCell] = field(default_factory=list, init=False)

    def learn(self, column: str, values: Iterable[Any]) -> None:
        self.checks[column] = self.checker.start(column, values, self.threads)

    def convert(
        self,
        column: str,
        values: list[Any],
        rows: Sequence[int] | None = None,
        obstacles: interface.Obstacles | None = None,
    ) -> list[Any]:
        if column not in self.checks:  # a key of JSON that first comes after the sample
            self.learn(column, [])
        found = self.checks[column].check(values)
        fixed = {value: corrected(value, findings) for value, findings in found.items()}
        flagged = list(compress(count(), map(found.__contains__, values)))
        new = {at: value for at in flagged if (value := fixed[values[at]]) != values[at]}
        reasons = obstacles(new) if obstacles and new else {}
        result = list(values)
        for at in new.keys() - reasons.keys():
            result[at] = new[at]
        if rows is not None:
            for at in flagged:
                old = values[at]
                self._record(
                    CheckedCell(rows[at], column, old, result[at], found[old], reasons.get(at))
                )
        return result

    def advance(self, rows: int) -> None:
        self._batch.sort(key=lambda cell: cell.row)
        if self.on_rows:
            self.on_rows(rows, self._batch)
        if self.keeps_changes:
            self.outcome.written += self._batch
        self._batch = []

    def _record(self, cell: CheckedCell) -> None:
        self.outcome.doubtful += sum(not finding.correction for finding in cell.findings)
        if cell.obstacle:
            self.outcome.left.append(cell)
        elif cell.new != cell.value:
            self.outcome.changed += 1
            self._batch.append(cell)
        if self.on_cell:
            self.on_cell(cell)


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put a table's path before the message of an error."""
    try:
        yield
    except LikelierError as error:
        raise LikelierError(f"{path}: {error}") from error


def _sample(values: Iterable[Any]) -> list[str]:
    """The strings at the start of a column."""
    rows, room = islice(values, interface.SAMPLE_ROWS), interface.SAMPLE_CHARACTERS
    sample: list[str] = []
    while room > 0 and (step := list(islice(rows, SAMPLE_STEP))):
        texts = list(filter(None, step))
        sizes = list(accumulate(map(len, texts), initial=0))
        sample += texts[: bisect_left(sizes, room)]
        room -= sizes[-1]
    return sample
