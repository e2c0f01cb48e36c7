"""likelier check"""

import sys
from pathlib import Path

import click

from likelier.checker.files.selection import Selection
from likelier.checker.rules import Switches
from likelier.checker.workspace import Workspace
from likelier.cli.console.checking import FORMATS, check
from likelier.cli.console.endings import collect_seldom
from likelier.cli.console.terminal import Failures, show, tell, tell_all
from likelier.cli.options import (
    PATH,
    column_option,
    confidence_option,
    encoding_option,
    neural_options,
    selection_options,
    workspace_options,
)
from likelier.io.files import STDIN
from likelier.runtime.plurals import counted


@click.command("check")
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=PATH)
@click.option(
    "--format",
    "form",
    type=click.Choice(list(FORMATS)),
    default="text",
    show_default=True,
    help="How to print the findings.",
)
@click.option(
    "--identifiers/--no-identifiers",
    default=None,
    help="Report typos in names, strings, examples, data and file names, as by default.",
)
@click.option(
    "--strict/--no-strict",
    default=None,
    help="Also report unknown words.",
)
@click.option("--since", metavar="REVISION", help="Report only lines that Git says have changed.")
@click.option("--explain", is_flag=True, help="Show the numbers that decided each finding.")
@click.option("--unused-words", is_flag=True, help="List the accepted words that no file has.")
@column_option
@workspace_options
@neural_options
@confidence_option
@encoding_option
@selection_options
def command(
    workspace: Workspace,
    paths: tuple[Path, ...],
    form: str,
    identifiers: bool | None,
    strict: bool | None,
    since: str | None,
    explain: bool,
    unused_words: bool,
    columns: tuple[str, ...],
    selection: Selection,
) -> None:
    """Report the typos in files and folders.

    Reads plain text, markup such as Markdown, HTML, LaTeX and DocBook, .docx, .odt and PDF files,
    subtitles, notebooks, commit messages, OpenAPI, web components, and the comments and docstrings
    of source code. Honours .gitignore and the settings in likelier.toml or pyproject.toml. A line
    that holds likelier:ignore is skipped. The PATH - is standard input. At a terminal, no PATH
    means the working folder.

    Exit status: 0 if clean, 1 with findings, and 2 for bad usage, a missing file, or if no file
    that was named could be read.
    """
    if not paths and not (unused_words or (sys.stdin and sys.stdin.isatty())):
        raise click.UsageError("Name a PATH, such as . for this folder or - for standard input.")
    paths = paths or (Path(),)
    if unused_words:
        sys.exit(_list_unused(workspace, paths, form))
    if columns and (folder := next(filter(Path.is_dir, paths), None)):
        raise click.UsageError(f"{folder} is a folder. --column takes table files.")
    if columns and (identifiers or strict):
        raise click.UsageError(
            "--column reports what fix would see. Drop --identifiers and --strict."
        )
    if explain and form not in ("text", "json"):
        raise click.UsageError("--explain needs --format text or json.")
    collect_seldom()
    switches = Switches(identifiers, strict)
    sys.exit(check(workspace, paths, selection, form, switches, since, explain, columns))


def _list_unused(workspace: Workspace, paths: tuple[Path, ...], form: str) -> int:
    """Returns the exit status."""
    from likelier.checker.unused import unused_words

    if STDIN in paths:
        raise click.UsageError("--unused-words searches a project. Name a folder, and not -.")
    reviews = unused_words(workspace, paths, failures := Failures())
    tell_all(workspace.notes())
    for line in FORMATS[form](reviews):
        show(line)
    sys.stdout.flush()
    tell(f"Found {counted(sum(len(review.typos) for review in reviews), 'unused word')}.")
    return 2 if failures.any else int(bool(reviews))
