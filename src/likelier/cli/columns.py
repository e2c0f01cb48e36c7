"""`likelier fix --column`: tables, printed, previewed or rewritten."""

import os
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from likelier.checker.document import require_writable
from likelier.checker.reports import printable
from likelier.checker.settings import find_settings
from likelier.checker.tables import Change, fix_table
from likelier.checker.walk import absolute
from likelier.cli.reviewing import Run, opened, show_diff_line
from likelier.errors import LikelierError
from likelier.io.files import replacing
from likelier.runtime.plurals import counted
from likelier.runtime.progress import progress
from likelier.spelling import Corrector


class Unchanged(Exception):
    """Abandons a rewrite that would change nothing."""


@dataclass(frozen=True)
class Columns:
    """The columns to fix, in one table after another."""

    run: Run
    names: Sequence[str]
    encoding: str | None

    def copy(self, path: Path, sink: BinaryIO, *, preview: bool = False) -> int:
        """Write the fixed table to `sink`, and count the cells that changed."""
        corrector = self._corrector(path)
        changed = 0

        def on_rows(rows: int, changes: list[Change]) -> None:
            nonlocal changed
            changed += len(changes)
            advance(rows)
            for change in changes if preview else ():
                show_diff_line(printable(f"@@ {path}:{change.row}: {change.column} @@") + "\n")
                show_diff_line(f"-{printable(change.old)}\n")
                show_diff_line(f"+{printable(change.new)}\n")

        quiet = sys.stdout.isatty() and (preview or sink.isatty())
        with opened(path) as source, progress("Fixing", unit="rows", show=not quiet) as advance:
            try:
                fix_table(
                    corrector, source, sink, self.names, encoding=self.encoding, on_rows=on_rows
                )
            except LikelierError as error:
                raise LikelierError(f"{path}: {error}") from error
        return changed

    def preview(self, path: Path) -> None:
        """Print each cell that would change, before and after."""
        with Path(os.devnull).open("wb") as nowhere:
            self.copy(path, nowhere, preview=True)

    def write_all(self, targets: Mapping[Path, Path], scheduler: str | None) -> None:
        """Write each table, fixed, to its target."""
        with self._copier(targets, scheduler) as copy:
            for path, target in targets.items():
                with self.run.surviving(), replacing(target) as sink:
                    copy(path, sink)

    def rewrite_all(self, paths: Sequence[Path], scheduler: str | None) -> None:
        """Replace each table in one step, unless someone else has changed it meanwhile."""
        # A file that is named twice is fixed once.
        versions = {path: _version(path) for path in {p.resolve(): p for p in paths}.values()}
        with self._copier({path: path for path in versions}, scheduler) as copy:
            for path, version in versions.items():
                with self.run.surviving(), suppress(Unchanged):
                    require_writable(path)
                    with replacing(path) as sink:
                        if not (changed := copy(path, sink)):
                            raise Unchanged
                        if _version(path) != version:
                            raise LikelierError(f"{path} changed while it was being fixed.")
                    self.run.tell(f"Fixed {counted(changed, 'cell')} in {path}.")

    def _copier(
        self, targets: Mapping[Path, Path], scheduler: str | None
    ) -> AbstractContextManager[Callable[[Path, BinaryIO], int]]:
        if scheduler is None:
            return nullcontext(self.copy)
        from likelier.checker.tables.drafts import fixing_on_cluster

        return fixing_on_cluster(scheduler, targets, self._corrector, self.names, self.encoding)

    def _corrector(self, path: Path) -> Corrector:
        return self.run.corrector_for(find_settings(absolute(path).parent))


def into_folder(paths: Sequence[Path], folder: Path) -> dict[Path, Path]:
    """For each table, a file of its name in `folder`, which is made if need be."""
    named: dict[str, Path] = {}
    for path in paths:
        if (other := named.setdefault(path.name, path)) != path:
            raise LikelierError(f"{other} and {path} would both become {folder / path.name}.")
    if folder.is_file():
        raise LikelierError(f"{folder} is a file. Several tables need a folder.")
    folder.mkdir(parents=True, exist_ok=True)
    return {path: folder / name for name, path in named.items()}


def _version(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_mtime_ns, status.st_size
