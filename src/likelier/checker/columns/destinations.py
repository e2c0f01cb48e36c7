"""Fixing the columns of tables: into a stream, into other files or in place."""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from io import BufferedReader
from pathlib import Path
from typing import BinaryIO

from likelier.checker.columns import Change, Outcome, fix_table
from likelier.checker.workspace import Workspace
from likelier.errors import LikelierError
from likelier.io.files import Abandon, opened, replacing, version
from likelier.runtime.progress import progress

IGNORING_CASE = "win32", "darwin"  # in the names of files, by default


@dataclass(frozen=True)
class Columns:
    """The columns to fix, in one table after another."""

    workspace: Workspace
    names: Sequence[str]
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
        ):
            try:
                return fix_table(
                    corrector, file, sink, self.names, encoding=encoding, on_rows=on_rows
                )
            except LikelierError as error:
                raise LikelierError(f"{path}: {error}") from error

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
                except (OSError, LikelierError) as error:
                    on_error(error)
                else:
                    yield path, outcome

    def _copier(
        self, targets: Mapping[Path, Path], scheduler: str | None
    ) -> AbstractContextManager[Callable[[Path, BinaryIO], Outcome]]:
        if scheduler is None:
            return nullcontext(self.copy)
        from likelier.checker.columns.drafts import fixing_on_cluster

        corrector, encoding = self.workspace.corrector, self.workspace.encoding
        return fixing_on_cluster(scheduler, targets, corrector, self.names, encoding)


def into_folder(paths: Sequence[Path], folder: Path) -> dict[Path, Path]:
    """For each table, a file of its name in `folder`, which is made if need be."""
    named: dict[str, Path] = {}
    for path in paths:
        name = path.name.lower() if sys.platform in IGNORING_CASE else path.name
        if (other := named.setdefault(name, path)) != path:
            raise LikelierError(f"{other} and {path} would both become {folder / path.name}.")
    if folder.is_file():
        raise LikelierError(f"{folder} is a file. Several tables need a folder.")
    folder.mkdir(parents=True, exist_ok=True)
    return {path: folder / path.name for path in named.values()}
