"""The merges of tables' columns: counting their values, the file of merges, and applying them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from io import BufferedReader
from pathlib import Path
from typing import Any, NamedTuple

from likelier.checker.columns.fixer import ColumnCheck, Findings, naming
from likelier.checker.records import DIGITS
from likelier.errors import LikelierError
from likelier.io.decoding import read_text
from likelier.io.files import rereadable
from likelier.io.walk import is_table
from likelier.runtime.escapes import unescape_formula
from likelier.spelling.results import Finding, Suggestion
from likelier.tables.detect import detect
from likelier.tables.dialect import unquoted
from likelier.tables.names import column_key
from likelier.tables.rewrite.formats import rewrite_table

FIELDS = "column", "typed", "typed_rows", "written", "written_rows", "probability"
Counts = dict[str, Counter[str]]  # by the name of a column


class Replacements(NamedTuple):
    """One column's merges. Each is a finding that spans its value."""

    findings: dict[str, Finding]
    met: set[str]  # in some table, so far

    def check(self, values: list[Any]) -> Findings:
        self.met.update(here := self.findings.keys() & values)
        return {value: [self.findings[value]] for value in here}


class Merges:
    """A checker that replaces whole values."""

    def __init__(self, columns: Iterable[str]) -> None:
        self.columns = {name: Replacements({}, set()) for name in columns}

    def start(self, column: str, values: Iterable[Any], threads: int | None) -> ColumnCheck:
        return self.columns[_named(column, self.columns)]

    def add(self, column: str, typed: str, meant: str, chance: float | None, sure: bool) -> None:
        offered = [] if chance is None else [Suggestion(meant, chance)]
        finding = Finding(0, len(typed), typed, offered, chance or 1, meant if sure else None)
        self.columns[column].findings[typed] = finding

    def doubtful(self) -> int:
        """How many values are probably slips, but not surely."""
        return sum(not f.correction for found, _ in self.columns.values() for f in found.values())

    def unmet(self) -> list[str]:
        """The values to merge that no table has had."""
        return [
            value for found, met in self.columns.values() for value in found if value not in met
        ]

    def records(self, counts: Counts) -> Iterator[tuple[object, ...]]:
        """The `FIELDS` of each merge that is sure."""
        for name, (findings, _) in self.columns.items():
            for typed, finding in findings.items():
                if meant := finding.correction:
                    rows, chance = counts[name], round(finding.probability, DIGITS)
                    yield name, typed, rows[typed], meant, rows[meant], chance


class _Reader(NamedTuple):
    """A converter that changes nothing."""

    on_cells: Callable[[str, list[Any], Sequence[int]], object]

    def learn(self, column: str, values: Iterable[Any]) -> None: ...

    def advance(self, rows: int) -> None: ...

    def convert(
        self,
        column: str,
        values: list[Any],
        rows: Sequence[int] | None = None,
        obstacles: Any = None,
    ) -> list[Any]:
        if rows is not None:
            self.on_cells(column, values, rows)
        return values


def count_values(
    path: Path, source: BufferedReader, columns: Sequence[str], encoding: str | None
) -> Counts:
    """The strings of some columns. Those of a workbook's sheets are counted together."""
    counts: Counts = {name: Counter() for name in columns}
    reader = _Reader(
        lambda label, cells, _: counts[_named(label, counts)].update(filter(None, cells))
    )
    with naming(path):
        rewrite_table(source, None, columns, reader, suffix=path.suffix, encoding=encoding)
    return counts


def read_choices(path: Path, columns: Sequence[str]) -> Mapping[str, Collection[str]]:
    """The right values of each column: a file's lines, or the same columns of a table."""
    with rereadable(path) as file:
        header = is_table(path) and detect(file, str(path), path.suffix, columns, None).header
        file.seek(0)
        if header is None or (header and len(header.names) > 1):
            found: Mapping[str, Collection[str]] = count_values(path, file, columns, None)
        else:
            lines = "".join(read_text([file.read()], str(path))).splitlines()
            values = [value for line in lines if (value := unquoted(line).strip())]
            has_header = bool(values) and column_key(values[0]) in map(column_key, columns)
            found = dict.fromkeys(columns, values[has_header:])
    if not all(found.values()):
        raise LikelierError(f"{path} lists no choices.")
    return found


def read_merges(path: Path, columns: Sequence[str]) -> Merges:
    """Those of a file that may have been edited, for the `columns` or else for all that it names.

    A blank `written` leaves a value. One that is merged takes its own slips along.
    """
    rows = _rows(path, ["typed", "written", "column"], needed=2 if columns else 3)
    names = columns or list(dict.fromkeys(row["column"] for row in rows.values() if row["column"]))
    targets: dict[str, dict[str, str]] = {name: {} for name in names}
    for line, row in rows.items():
        typed, meant, label = row["typed"], row["written"], row["column"]
        if typed != meant:
            for name in (name for name in names if not label or _is_named(label, name)):
                if targets[name].setdefault(typed, meant) != meant:
                    other = targets[name][typed]
                    raise LikelierError(f"{path}:{line}: {typed!r} is merged into {other!r} too.")
    named = {row["column"] for row in rows.values()}
    if named and not any(not label or _is_named(label, n) for label in named for n in names):
        raise LikelierError(f"{path} has merges only for {', '.join(map(repr, sorted(named)))}.")
    merges = Merges(names)
    for name, target in targets.items():
        for typed in target:
            merges.add(name, typed, _last_of(typed, target, path), None, sure=True)
    return merges


def _last_of(value: str, target: dict[str, str], path: Path) -> str:
    passed = set()
    while value in target:
        if value in passed:
            raise LikelierError(f"{path} merges {value!r} into itself, by way of others.")
        passed.add(value)
        value = target[value]
    target |= dict.fromkeys(passed, value)  # so that no chain is followed twice
    return value


def _rows(path: Path, fields: list[str], needed: int) -> dict[int, defaultdict[str, str]]:
    """Some fields of the rows that hold a merge, by line. Only the first few are `needed`."""
    rows: dict[int, defaultdict[str, str]] = defaultdict(lambda: defaultdict(str))
    is_escaped = path.suffix.lower() not in (".jsonl", ".ndjson")

    def keep(label: str, values: list[Any], lines: Sequence[int]) -> None:
        # A space after each comma is padding, if the header has it too.
        field, padding = _named(label, fields), label[: len(label) - len(label.lstrip())]
        for line, value in zip(lines, values, strict=False):
            if value := (value or "").removeprefix(padding):
                rows[line][field] = unescape_formula(value) if is_escaped else value

    with rereadable(path) as file, naming(path):
        if file.peek(1) or is_escaped:  # JSON Lines without a merge has no header either
            try:
                rewrite_table(file, None, fields, _Reader(keep), suffix=path.suffix)
            except LikelierError:
                file.seek(0)
                rewrite_table(file, None, fields[:needed], _Reader(keep), suffix=path.suffix)
    return {
        line: row for line, row in sorted(rows.items()) if row["typed"] and row["written"].strip()
    }


def _named(label: str, names: Collection[str]) -> str:
    """The name that found the column that a table labels so."""
    return label if label in names else next(name for name in names if _is_named(label, name))


def _is_named(label: str, name: str) -> bool:
    """In a workbook, the label may start with a sheet's name."""
    parts = label.split("!")
    return any(column_key("!".join(parts[at:])) == column_key(name) for at in range(len(parts)))
