"""What `fix --column` and `unify` share: where the new tables go, and the log of changes."""

import os
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import Any, NamedTuple

import click

from likelier.checker.columns.destinations import Columns, into_folder
from likelier.checker.files.selection import Selection, columns_of
from likelier.checker.output.diff import is_patchable, patch_root, unified_diff
from likelier.cli.console.terminal import Failures, show_change, show_patch, tell
from likelier.cli.options import NAME
from likelier.io.files import STDIN, rereadable
from likelier.io.settings import settings_for
from likelier.io.walk import absolute
from likelier.runtime.plurals import counted

NO_PATCH = "Git cannot patch {}, which is UTF-16 or binary. Its changes are only shown: use -w."


class Destination(NamedTuple):
    """Where the result goes. With none of the first three, it is printed."""

    write: bool
    diff: bool
    output: str | None
    scheduler: str | None
    log: Path | None

    @property
    def target(self) -> Path | None:
        return Path(self.output) if self.output and self.output != "-" else None

    @property
    def names_folder(self) -> bool:
        return bool(self.target) and (
            Path(str(self.output)).is_dir() or str(self.output).endswith(("/", os.sep))
        )

    def files(self, paths: Sequence[Path]) -> list[Path]:
        """All that may be read or written, but for the log."""
        if not (target := self.target):
            return list(paths)
        return [*paths, target, *(target / path.name for path in paths)]

    def require_sound(self, paths: Sequence[Path]) -> None:
        if self.write + self.diff + bool(self.output) > 1:
            raise click.UsageError("Choose one of -w (or -i), --diff and -o.")
        if self.write and STDIN in paths:
            raise click.UsageError("-w and -i rewrite files, so name at least one, and not -.")

    def require_tables(self, paths: Sequence[Path], *, prints: bool = True) -> None:
        to_files = self.write or self.target
        folder = next(filter(Path.is_dir, paths), None)
        several, distributed = len(paths) > 1, self.scheduler is not None
        for wrong, message in [
            (folder, f"{folder} is a folder. --column takes table files."),
            (
                several and prints and not (to_files or self.diff),
                "Several tables need -w, --diff or -o FOLDER.",
            ),
            (distributed and not to_files, "--scheduler needs -w or -o."),
            (
                STDIN in paths and (distributed or self.names_folder or several),
                "Name the tables' files, and not -.",
            ),
        ]:
            if wrong:
                raise click.UsageError(message)


def destination_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the parameter `destination`, made from these options."""

    @click.option("-w", "--write", is_flag=True, help="Rewrite the files.")
    @click.option("--diff", is_flag=True, help="Show what -w would change.")
    @click.option(
        "-o",
        "--output",
        metavar="PATH",
        type=NAME,
        help="Write the result to this file, or each table to this folder.",
    )
    @click.option(
        "--log",
        metavar="FILE",
        type=click.Path(readable=False, path_type=Path),
        help="List each change in this CSV or .jsonl file.",
    )
    @click.option("--scheduler", metavar="ADDRESS", help="Rewrite the tables on this Dask cluster.")
    @wraps(command)
    def run(**options: Any) -> None:
        command(destination=Destination(*map(options.pop, Destination._fields)), **options)

    return run


def columns_in_settings(paths: Sequence[Path]) -> tuple[str, ...]:
    """Those that the settings name for these tables."""
    named = {columns_of(path, settings_for(absolute(path))) for path in paths}
    if len(named) > 1:
        raise click.UsageError(
            "These tables have different columns in the settings. Fix them in turn."
        )
    return named.pop()


def wanted_tables(paths: tuple[Path, ...], selection: Selection) -> tuple[Path, ...]:
    """The tables that are not excluded."""
    if unwanted := selection.unwanted(paths):
        paths = tuple(path for path in paths if not unwanted(absolute(path), path.is_dir()))
        if not paths:
            raise click.UsageError("--exclude leaves no table.")
    return paths


def announced_root(paths: Sequence[Path]) -> Path:
    """The folder that a patch of these files starts from."""
    if (root := patch_root(paths)) != Path.cwd().resolve():
        tell(f"Apply this patch in {root}.")
    return root


def rewrite_tables(
    tables: Columns, paths: Sequence[Path], destination: Destination, fail: Failures, verb: str
) -> int:
    """Send the tables to their destination. Returns the number of doubtful findings."""
    write, target = destination.write, destination.target
    tables = replace(tables, show_progress=write or bool(target) or not sys.stdout.isatty())
    if not target:
        targets = {path: path for path in {p.resolve(): p for p in paths}.values()}  # each once
    elif len(paths) > 1 or destination.names_folder:
        targets = into_folder(paths, target)
    else:
        targets = {paths[0]: target}
    if destination.diff:
        root = announced_root(paths)
        return sum(_diff(tables, path, root) for path in targets)
    if not (write or target):
        return tables.copy(paths[0], sys.stdout.buffer).doubtful
    left = 0
    for path, outcome in tables.write(targets, fail, destination.scheduler):
        left += outcome.doubtful
        if write and outcome.changed:
            tell(f"{verb} {counted(outcome.changed, 'cell')} in {path}.")
    return left


def _diff(tables: Columns, path: Path, root: Path) -> int:
    from tempfile import TemporaryFile

    with (tables.opener or rereadable)(path) as old, TemporaryFile() as new:
        if is_patchable(old):
            outcome = tables.copy(path, new, old)
            show_patch(unified_diff(path, root, old, new), tables.encoding)
        else:
            outcome = tables.copy(
                path, new, old, lambda c: show_change(f"{path}:{c.row}: {c.column}", c.value, c.new)
            )
            if outcome.changed:
                tell(NO_PATCH.format(path))
    return outcome.doubtful
