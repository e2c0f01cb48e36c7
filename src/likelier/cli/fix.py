"""likelier fix"""

import sys
from contextlib import nullcontext
from functools import partial
from io import BytesIO
from pathlib import Path

import click

from likelier.checker.columns.destinations import Columns
from likelier.checker.columns.fixer import Spelling
from likelier.checker.files.selection import Selection
from likelier.checker.files.triage import TABLE, UNKNOWN
from likelier.checker.output import reports
from likelier.checker.output.diff import is_patchable, unified_diff
from likelier.checker.pipeline import Review
from likelier.checker.records import Records, changes_of, recording
from likelier.checker.stream import fix_bytes
from likelier.checker.survey import Surveyor
from likelier.checker.typos import doubtful, edits_of
from likelier.checker.workspace import Workspace
from likelier.cli.console.endings import collect_seldom
from likelier.cli.console.interview import Interview
from likelier.cli.console.tables import (
    NO_PATCH,
    Destination,
    announced_root,
    columns_in_settings,
    destination_options,
    rewrite_tables,
    wanted_tables,
)
from likelier.cli.console.terminal import Failures, show_change, show_patch, tell, tell_all
from likelier.cli.documents import NamedDocuments
from likelier.cli.options import (
    PATH,
    column_option,
    confidence_option,
    encoding_option,
    neural_options,
    selection_options,
    workspace_options,
)
from likelier.errors import LikelierError
from likelier.io.files import STDIN, opened, written
from likelier.io.walk import is_table
from likelier.runtime.plurals import counted, one


@click.command("fix")
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=PATH)
@destination_options
@click.option("-i", "--interactive", is_flag=True, help="Ask about each typo, and rewrite.")
@click.option("--track", is_flag=True, help="Write tracked changes, in .docx and .odt files.")
@column_option
@workspace_options
@neural_options
@confidence_option
@encoding_option
@selection_options
def command(
    workspace: Workspace,
    paths: tuple[Path, ...],
    destination: Destination,
    interactive: bool,
    track: bool,
    columns: tuple[str, ...],
    selection: Selection,
) -> None:
    """Fix the spelling of standard input, or of files.

    Prints the fixed text, unless -w, -i or --diff is given; those also take folders. Only
    corrections that are sure are written. In source code, only comments and docstrings are read.
    """
    click.get_current_context().call_on_close(lambda: tell_all(workspace.notes()))
    paths = paths or (STDIN,)
    if not columns and not interactive and all(map(is_table, paths)):
        columns = columns_in_settings(paths)
    if columns:
        paths = wanted_tables(paths, selection)
    destination = destination._replace(write=destination.write or interactive)
    destination.require_sound(paths)
    documents = NamedDocuments(paths, selection, destination, track)
    if columns and interactive:
        raise click.UsageError("-i does not work on tables. Preview with --diff.")
    if columns:
        destination.require_tables(paths)
    else:
        _require_texts(paths, destination, selection)

    collect_seldom()
    failures = Failures()
    with recording(destination.log, destination.files(paths)) as log:
        if columns:
            tables = Columns(
                partial(_checker, workspace),
                columns,
                workspace.encoding,
                tell,
                log,
            )
            _tell_left(rewrite_tables(tables, paths, destination, failures, "Fixed"))
            sys.exit(2 if failures.any else 0)
        interview = Interview(workspace, failures) if interactive else None
        with log.transaction() if destination.target else nullcontext():
            _fix_texts(
                workspace, paths, selection, destination, documents, interview, log, failures
            )


def _require_texts(paths: tuple[Path, ...], destination: Destination, selection: Selection) -> None:
    printing = not destination.write and not destination.diff
    folder = next(filter(Path.is_dir, paths), None)
    for wrong, message in [
        (destination.names_folder, f"{destination.output} is a folder. Give -o a file, or use -w."),
        (destination.scheduler is not None, "--scheduler fixes tables. Give a --column."),
        (
            printing and selection.exclude and STDIN not in paths,
            "--exclude needs -w, -i or --diff.",
        ),
        (printing and folder, f"{folder} is a folder. Use --diff to preview, or -w to rewrite."),
    ]:
        if wrong:
            raise click.UsageError(message)


def _fix_texts(
    workspace: Workspace,
    paths: tuple[Path, ...],
    selection: Selection,
    destination: Destination,
    documents: NamedDocuments,
    interview: Interview | None,
    log: Records,
    failures: Failures,
) -> None:
    printing = not destination.write and not destination.diff
    root = announced_root(paths) if destination.diff else None
    with written(destination.target) as sink:
        if printing and paths == (STDIN,) and selection.stdin_path() == STDIN:
            with opened(STDIN) as source:
                plain, encoding = workspace.pipeline_for(STDIN), workspace.encoding
                _tell_left(fix_bytes(plain.corrector, source, sink, encoding, log, plain.settings))
            return
        surveyor = Surveyor(workspace, failures, selection)
        survey = surveyor.survey(paths, show_progress=sys.stderr.isatty())
        for review in survey.reviews:
            if not documents.prepare(review, failures):
                continue
            if not _usable(review, failures, printing=printing, asking=bool(interview)):
                continue
            if destination.write:
                _rewrite(review, interview, log, failures)
                continue
            log.add(changes_of(review.path, review.typos, edits_of(review.typos)))
            if root:
                _diff(review, root)
            else:
                sink.write(review.fixed())
        if not interview:
            _tell_left(sum(doubtful(review.typos) for review in survey.reviews))
        if failures.any:
            sys.exit(2)  # inside the block, so that -o keeps its old file


def _checker(workspace: Workspace, path: Path) -> Spelling:
    pipeline = workspace.pipeline_for(path)
    return Spelling(pipeline.corrector, pipeline.settings)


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


def _rewrite(review: Review, interview: Interview | None, log: Records, fail: Failures) -> None:
    assert review.document
    if edits := interview.edits(review) if interview else edits_of(review.typos):
        try:
            with log.transaction():
                log.add(changes_of(review.path, review.typos, edits))
                review.document.rewrite(edits)
        except (OSError, LikelierError) as error:
            fail(error)
        else:
            tell(f"Fixed {counted(len(edits), 'typo')} in {review.path}.")
