"""likelier fix"""

import os
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import BinaryIO

import click

from likelier.checker import reports
from likelier.checker.diff import unified_diff
from likelier.checker.review import Review
from likelier.checker.stream import fix_bytes
from likelier.checker.triage import STDIN, TABLE, UNKNOWN
from likelier.cli.asking import Interview
from likelier.cli.options import corrector_options, load_corrector
from likelier.cli.reviewing import PATH, Run, file_options, opened, show_diff_line
from likelier.errors import LikelierError
from likelier.io.files import replacing
from likelier.runtime.plurals import counted


@click.command("fix")
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=PATH)
@click.option("-w", "--write", is_flag=True, help="Rewrite the files.")
@click.option("--diff", is_flag=True, help="Show what -w would change.")
@click.option("-i", "--interactive", is_flag=True, help="Ask about each typo, and rewrite.")
@click.option(
    "-o",
    "--output",
    metavar="PATH",
    help="Write the result to this file, or each table to this folder.",
)
@click.option(
    "--column",
    "columns",
    metavar="NAME",
    multiple=True,
    help="Fix this column of a CSV, JSON Lines or Parquet table. Repeatable.",
)
@click.option("--scheduler", metavar="ADDRESS", help="Fix the tables on this Dask cluster.")
@corrector_options
@file_options
def command(
    paths: tuple[Path, ...],
    write: bool,
    diff: bool,
    interactive: bool,
    output: str | None,
    columns: tuple[str, ...],
    scheduler: str | None,
    model: str | None,
    channel: str | None,
    words: tuple[Path, ...],
    encoding: str | None,
    force_exclude: bool,
) -> None:
    """Fix the spelling of standard input, or of files.

    Prints the fixed text, unless -w, -i or --diff is given; those also take folders. Only
    misspelled words change. In source code, only comments and docstrings are read.
    """
    paths = paths or (STDIN,)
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
        (printing and folder, f"{folder} is a folder. Use --diff to preview, or -w to rewrite."),
    ]:
        if wrong:
            raise click.UsageError(message)

    run = Run(model, channel, words)
    if columns:
        from likelier.cli.columns import Columns, into_folder

        tables = Columns(run, columns, encoding)
        if write:
            tables.rewrite_all(paths, scheduler)
        elif target:
            targets = into_folder(paths, target) if to_folder else {paths[0]: target}
            tables.write_all(targets, scheduler)
        elif diff:
            for path in paths:
                tables.preview(path)
        else:
            tables.copy(paths[0], sys.stdout.buffer)
        sys.exit(2 if run.failed else 0)
    with replacing(target) if target else nullcontext(sys.stdout.buffer) as sink:
        if printing and paths == (STDIN,):
            with opened(STDIN) as source:
                fix_bytes(load_corrector(model, channel, words), source, sink, encoding)
        else:
            interview = Interview() if interactive else None
            for review in run.review(paths, encoding, force_exclude):
                if not _usable(run, review, printing=printing, asking=interactive):
                    continue
                if write:
                    _rewrite(run, review, interview)
                else:
                    _print(review, sink, diff=diff)
        if run.failed:
            sys.exit(2)  # inside the block, so that -o keeps its old file


def _usable(run: Run, review: Review, *, printing: bool, asking: bool) -> bool:
    """Say what is left unfixed and why, and whether there is a text to go on with."""
    if review.skipped == TABLE:
        run.fail(LikelierError(f"{review.path} is a table. Name what to fix with --column NAME."))
        return False
    if printing and not review.document:
        run.fail(LikelierError(f"{review.path} is {review.skipped}, not text."))
    elif review.skipped == UNKNOWN:
        run.tell(f"Left {review.path} as it is: {UNKNOWN}. Standard input is always read as text.")
    elif review.skipped:
        run.tell(f"Left {review.path} as it is: {review.skipped}.")
    for typo in review.typos:
        if typo.obstacle and not asking:
            where = reports.place(review, typo)
            run.tell(f"{where}: {reports.message(typo)} is left to you: {typo.obstacle}.")
    return review.document is not None


def _print(review: Review, sink: BinaryIO, *, diff: bool) -> None:
    assert review.document
    if not diff:
        sink.write(review.document.edited(review.edits))
        return
    codec = review.document.codec
    # A patch must match the file's bytes, but no tool reads one in UTF-16.
    exact = codec.encode("\n") == b"\n" and not sink.isatty()
    for line in unified_diff(review.document, review.edits):
        if exact:
            sink.write(codec.encode(line))
        else:
            show_diff_line(line)


def _rewrite(run: Run, review: Review, interview: Interview | None) -> None:
    assert review.document
    if edits := interview.edits(review) if interview else review.edits:
        with run.surviving():
            review.document.rewrite(edits)
            run.tell(f"Fixed {counted(len(edits), 'typo')} in {review.path}.")
