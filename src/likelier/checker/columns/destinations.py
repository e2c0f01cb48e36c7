"""Fixing the columns of tables: into a stream, into other files or in place."""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from io import BufferedReader
from pathlib import Path
from typing import BinaryIO

from likelier.checker.columns.fixer import Change, ColumnFixer, Outcome, naming
from likelier.checker.workspace import Workspace
from likelier.errors import LikelierError
from likelier.io.files import Abandon, opened, replacing, version
from likelier.runtime.plurals import counted
from likelier.runtime.progress import progress
from likelier.tables.rewrite.formats import require_sound_copy, rewrite_table

CASE_INSENSITIVE = "win32", "darwin"  # in the names of files, by default


@dataclass(frozen=True)
class Columns:
    """The columns to fix, in one table after another."""

    workspace: Workspace
    names: Sequence[str]
    tell: Callable[[str], None]  # is told of each sure correction that is not safe to write
    show_progress: bool = False

    def copy(
        self,
        path: Path,
        sink: BinaryIO,
        source: BufferedReader | None = None,
        on_change: Callable[[Change], None] = lambda change: None,
    ) -> Outcome:
        """Write the fixed table to `sink`."""
        corrector, encoding = self.workspace.corrector(path), self.workspace.encoding

        def on_rows(rows: int, changes: list[Change]) -> None:
            advance(rows)
            for change in changes:
                on_change(change)

        with (
            nullcontext(source) if source else opened(path) as file,
            progress("Fixing", unit="rows", show=self.show_progress) as advance,
            naming(path),
        ):
            fixer = ColumnFixer(corrector, on_rows=on_rows)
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
                    with replacing(target, versions.get(path)) as sink:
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

        corrector, encoding = self.workspace.corrector, self.workspace.encoding
        with fixing_on_cluster(scheduler, targets, corrector, self.names, encoding) as copy:
            yield lambda path, sink: self._report_left(path, copy(path, sink))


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
