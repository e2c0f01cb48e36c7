"""Fixing the columns of tables: into a stream, into other files or in place."""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from io import BufferedReader
from pathlib import Path
from typing import BinaryIO

from likelier.checker.columns.fixer import CheckedCell, Checker, ColumnFixer, Outcome, naming
from likelier.checker.records import NO_LOG, Change, Records, probability_of
from likelier.errors import LikelierError
from likelier.io.files import Abandon, opened, replacing, version
from likelier.runtime.plurals import counted
from likelier.runtime.progress import progress
from likelier.tables.rewrite.formats import require_sound_copy, rewrite_table

CASE_INSENSITIVE = "win32", "darwin"  # in the names of files, by default
Opener = Callable[[Path], AbstractContextManager[BufferedReader]]


@dataclass(frozen=True)
class Columns:
    """The columns to fix, in one table after another."""

    checker_for: Callable[[Path], Checker]
    names: Sequence[str]
    encoding: str | None
    tell: Callable[[str], None]  # is told of each sure correction that is not safe to write
    log: Records = NO_LOG
    show_progress: bool = False
    opener: Opener | None = None  # for tables that have been read once already

    def copy(
        self,
        path: Path,
        sink: BinaryIO,
        source: BufferedReader | None = None,
        on_change: Callable[[CheckedCell], None] = lambda cell: None,
    ) -> Outcome:
        """Write the fixed table to `sink`."""
        checker, encoding = self.checker_for(path), self.encoding

        def on_rows(rows: int, cells: list[CheckedCell]) -> None:
            advance(rows)
            self.log.add(_changes(path, cells))
            for cell in cells:
                on_change(cell)

        with (
            nullcontext(source) if source else (self.opener or opened)(path) as file,
            progress("Fixing", unit="rows", show=self.show_progress) as advance,
            naming(path),
        ):
            fixer = ColumnFixer(checker, on_rows=on_rows)
            rewrite_table(file, sink, self.names, fixer, suffix=path.suffix, encoding=encoding)
        return self._report_left(path, fixer.outcome)

    def write(
        self,
        targets: Mapping[Path, Path],
        on_error: Callable[[Exception], None],
        scheduler: str | None = None,
    ) -> Iterator[tuple[Path, Outcome]]:
        """Write each table to its target, and yield it with its outcome.

        A table that is its own target is left if nothing changes, or if someone else changes it.
        """
        versions = {path: version(path) for path, target in targets.items() if path == target}
        with self._copier(targets, scheduler) as copy:
            for path, target in targets.items():
                try:
                    with self.log.transaction(), replacing(target, versions.get(path)) as sink:
                        if not (outcome := copy(path, sink)).changed and path == target:
                            raise Abandon
                        sink.flush()
                        with naming(path):
                            require_sound_copy(path, Path(sink.name), self.names)
                except (OSError, LikelierError) as error:
                    on_error(error)
                else:
                    yield path, outcome

    def _report_left(self, path: Path, outcome: Outcome) -> Outcome:
        """One line for each typo and reason, at its first row."""
        rows = defaultdict(list)
        for cell in sorted(outcome.left, key=lambda cell: cell.row):
            for finding in cell.findings:
                if finding.correction:
                    typo = f"{cell.column}: {finding.word} -> {finding.correction}"
                    rows[typo, cell.obstacle].append(cell.row)
        for (typo, obstacle), (first, *rest) in rows.items():
            more = f", here and {counted(len(rest), 'more time')}" if rest else ""
            self.tell(f"{path}:{first}: {typo} is left to you{more}: {obstacle}.")
        return outcome

    @contextmanager
    def _copier(
        self, targets: Mapping[Path, Path], scheduler: str | None
    ) -> Iterator[Callable[[Path, BinaryIO], Outcome]]:
        if scheduler is None:
            yield self.copy
            return
        from likelier.checker.columns.cluster import fixing_on_cluster

        def copy(path: Path, sink: BinaryIO) -> Outcome:
            outcome = deliver(path, sink)
            self.log.add(_changes(path, outcome.written))
            return self._report_left(path, outcome)

        work = targets, self.checker_for, self.names, self.encoding, bool(self.log.file)
        with fixing_on_cluster(scheduler, *work) as deliver:
            yield copy


def _changes(path: Path, cells: list[CheckedCell]) -> Iterator[Change]:
    for cell in cells:
        for finding in cell.findings:
            if written := finding.correction:
                chance = probability_of(written, finding.suggestions)
                yield Change(str(path), cell.row, cell.column, finding.word, written, chance)


def into_folder(paths: Sequence[Path], folder: Path) -> dict[Path, Path]:
    """For each table, a file of its name in `folder`, which is made if need be."""
    named: dict[str, Path] = {}
    for path in paths:
        name = path.name.lower() if sys.platform in CASE_INSENSITIVE else path.name
        if (other := named.setdefault(name, path)) != path:
            raise LikelierError(f"{other} and {path} would both become {folder / path.name}.")
    if folder.is_file():
        raise LikelierError(f"{folder} is a file. Several tables need a folder.")
    folder.mkdir(parents=True, exist_ok=True)
    return {path: folder / path.name for path in named.values()}
