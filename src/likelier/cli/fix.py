"""likelier fix"""

import os
import sys
from io import BytesIO
from pathlib import Path

import click

from likelier.checker.columns.destinations import Columns, into_folder
from likelier.checker.files.selection import Selection, columns_of
from likelier.checker.files.triage import TABLE, UNKNOWN
from likelier.checker.output import reports
from likelier.checker.output.diff import is_patchable, patch_root, unified_diff
from likelier.checker.pipeline import Review
from likelier.checker.stream import fix_bytes
from likelier.checker.survey import Surveyor
from likelier.checker.typos import doubtful, edits_of
from likelier.checker.workspace import Workspace
from likelier.cli.console.interview import Interview
from likelier.cli.console.terminal import Failures, show_change, show_patch, tell
from likelier.cli.options import (
    NAME,
    PATH,
    column_option,
    confidence_option,
    encoding_option,
    neural_options,
    selection_options,
    workspace_options,
)
from likelier.errors import LikelierError
from likelier.io.files import STDIN, opened, rereadable, written
from likelier.io.settings import settings_for
from likelier.io.walk import absolute, is_table
from likelier.runtime.plurals import counted, one

NO_PATCH = "Git cannot patch {}, which is UTF-16 or binary. Its changes are only shown: use -w."


@click.command("fix")
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=PATH)
@click.option("-w", "--write", is_flag=True, help="Rewrite the files.")
@click.option("--diff", is_flag=True, help="Show what -w would change.")
@click.option("-i", "--interactive", is_flag=True, help="Ask about each typo, and rewrite.")
@click.option(
    "-o",
    "--output",
    metavar="PATH",
    type=NAME,
    help="Write the result to this file, or each table to this folder.",
)
@column_option
@click.option("--scheduler", metavar="ADDRESS", help="Fix the tables on this Dask cluster.")
@workspace_options
@neural_options
@confidence_option
@encoding_option
@selection_options
def command(
    workspace: Workspace,
    paths: tuple[Path, ...],
    write: bool,
    diff: bool,
    interactive: bool,
    output: str | None,
    columns: tuple[str, ...],
    scheduler: str | None,
    selection: Selection,
) -> None:
    """Fix the spelling of standard input, or of files.

    Prints the fixed text, unless -w, -i or --diff is given; those also take folders. Only
    corrections that are sure are written. In source code, only comments and docstrings are read.
    """
    paths = paths or (STDIN,)
    if not columns and not interactive and all(map(is_table, paths)):
        named = {columns_of(path, settings_for(absolute(path))) for path in paths}
        if len(named) > 1:
            raise click.UsageError(
                "These tables have different columns in the settings. Fix them in turn."
            )
        columns = named.pop()
    if columns and (unwanted := selection.unwanted(paths)):
        paths = tuple(path for path in paths if not unwanted(absolute(path), path.is_dir()))
        if not paths:
            raise click.UsageError("--exclude leaves no table.")
    write = write or interactive
    printing = not write and not diff
    folder = next(filter(Path.is_dir, paths), None)
    target = Path(output) if output and output != "-" else None
    several = bool(columns) and len(paths) > 1
    to_folder = target and (several or target.is_dir() or str(output).endswith(("/", os.sep)))
    distributed = scheduler is not None
    for wrong, message in [
        (write + diff + bool(output) > 1, "Choose one of -w (or -i), --diff and -o."),
        (write and STDIN in paths, "-w and -i rewrite files, so name at least one, and not -."),
        (columns and interactive, "-i does not work on tables. Preview with --diff."),
        (columns and folder, f"{folder} is a folder. --column takes table files."),
        (several and printing and not target, "Several tables need -w, --diff or -o FOLDER."),
        (to_folder and not columns, f"{output} is a folder. Give -o a file, or use -w."),
        (distributed and not columns, "--scheduler fixes tables. Give a --column."),
        (distributed and not (write or target), "--scheduler needs -w or -o."),
        ((distributed or to_folder) and STDIN in paths, "Name the tables' files, and not -."),
        (
            printing and selection.exclude and STDIN not in paths and not columns,
            "--exclude needs -w, -i or --diff.",
        ),
        (printing and folder, f"{folder} is a folder. Use --diff to preview, or -w to rewrite."),
    ]:
        if wrong:
            raise click.UsageError(message)

    failures = Failures()
    if diff and (root := patch_root(paths)) != Path.cwd().resolve():
        tell(f"Apply this patch in {root}.")
    if columns:
        on_screen = sys.stdout.isatty() and not write and not target
        tables = Columns(workspace, columns, tell, show_progress=not on_screen)
        if target:
            targets = into_folder(paths, target) if to_folder else {paths[0]: target}
        else:
            targets = {path: path for path in {p.resolve(): p for p in paths}.values()}  # each once
        if write or target:
            left = 0
            for path, outcome in tables.write(targets, failures, scheduler):
                left += outcome.doubtful
                if write and outcome.changed:
                    tell(f"Fixed {counted(outcome.changed, 'cell')} in {path}.")
        elif diff:
            left = sum(_diff_table(tables, path, root) for path in targets)
        else:
            left = tables.copy(paths[0], sys.stdout.buffer).doubtful
        _tell_left(left)
        sys.exit(2 if failures.any else 0)
    with written(target) as sink:
        if printing and paths == (STDIN,) and selection.stdin_path() == STDIN:
            with opened(STDIN) as source:
                _tell_left(fix_bytes(workspace.corrector(), source, sink, workspace.encoding))
            return
        interview = Interview(workspace, failures) if interactive else None
        surveyor = Surveyor(workspace, failures, selection)
        survey = surveyor.survey(paths, show_progress=sys.stderr.isatty())
        for review in survey.reviews:
            if not _usable(review, failures, printing=printing, asking=interactive):
                continue
            if write:
                _rewrite(review, interview, failures)
            elif diff:
                _diff(review, root)
            else:
                sink.write(review.fixed())
        if not interactive:
            _tell_left(sum(doubtful(review.typos) for review in survey.reviews))
        if failures.any:
            sys.exit(2)  # inside the block, so that -o keeps its old file


def _tell_left(words: int) -> None:
    if words:
        sys.stdout.flush()
        tell(f"Left {counted(words, 'doubtful word')}. --confidence 0.5 writes the best guess.")


def _usable(review: Review, fail: Failures, *, printing: bool, asking: bool) -> bool:
    """Say what is left unfixed and why, and whether there is a text to go on with."""
    if review.skipped == TABLE:
        fail(LikelierError(f"{review.path} is a table. Name what to fix with --column NAME."))
        return False
    if printing and not review.document:
        fail(LikelierError(f"{review.path} is a {review.skipped}, not text."))
    elif review.skipped:
        remedy = " Standard input with no name is read as text." * (review.skipped == UNKNOWN)
        tell(f"Left {review.path} as it is: {one(review.skipped)}.{remedy}")
    for typo in review.typos:
        if typo.obstacle and not asking:
            where = reports.location(review, typo)
            tell(f"{where}: {reports.message(typo)} is left to you: {typo.obstacle}.")
    return review.document is not None


def _diff(review: Review, root: Path) -> None:
    assert review.document
    old = BytesIO(review.document.edited([]))
    if is_patchable(old):
        patch = unified_diff(review.path, root, old, BytesIO(review.fixed()))
        show_patch(patch, review.document.codec.name)
    elif typos := [typo for typo in review.typos if typo.correction]:
        tell(NO_PATCH.format(review.path))
        for typo in typos:
            show_change(reports.location(review, typo), typo.word, str(typo.correction))


def _diff_table(tables: Columns, path: Path, root: Path) -> int:
    """Returns the number of doubtful words."""
    from tempfile import TemporaryFile

    with rereadable(path) as old, TemporaryFile() as new:
        if is_patchable(old):
            outcome = tables.copy(path, new, old)
            show_patch(unified_diff(path, root, old, new), tables.workspace.encoding)
        else:
            outcome = tables.copy(
                path, new, old, lambda c: show_change(f"{path}:{c.row}: {c.column}", c.old, c.new)
            )
            if outcome.changed:
                tell(NO_PATCH.format(path))
    return outcome.doubtful


def _rewrite(review: Review, interview: Interview | None, fail: Failures) -> None:
    assert review.document
    if edits := interview.edits(review) if interview else edits_of(review.typos):
        try:
            review.document.rewrite(edits)
        except (OSError, LikelierError) as error:
            fail(error)
        else:
            tell(f"Fixed {counted(len(edits), 'typo')} in {review.path}.")
