"""likelier check"""

import sys
from pathlib import Path

import click

from likelier.checker import reports
from likelier.cli.options import corrector_options
from likelier.cli.reviewing import PATH, Run, file_options, in_colour, show
from likelier.runtime.plurals import counted

FORMATS = {"json": reports.as_json, "github": reports.as_github, "sarif": reports.as_sarif}


@click.command("check")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=PATH)
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", *FORMATS]),
    default="text",
    show_default=True,
    help="How to print the findings.",
)
@corrector_options
@file_options
def command(
    paths: tuple[Path, ...],
    form: str,
    model: str | None,
    channel: str | None,
    words: tuple[Path, ...],
    encoding: str | None,
    force_exclude: bool,
) -> None:
    """Report the typos in files and folders.

    Reads text, Markdown, reStructuredText and HTML, and the comments and docstrings of source
    code. Honours .gitignore and [tool.likelier] in pyproject.toml. A line that holds
    likelier:ignore is skipped. The PATH - is standard input.

    Exit status: 0 if clean, 1 with findings, 2 for a missing file or bad usage.
    """
    run = Run(model, channel, words)
    reviews = run.review(paths, encoding, force_exclude)
    for review in reviews:
        if review.skipped:
            run.tell(f"Skipped {review.path}: {review.skipped}.")
    lines = FORMATS[form](reviews) if form in FORMATS else reports.as_text(reviews, in_colour())
    for line in lines:
        show(line + "\n")
    sys.stdout.flush()
    found = [len(review.typos) for review in reviews if review.typos]
    if sys.stderr.isatty() and not run.failed:
        total = f"{counted(sum(found), 'typo')} in {counted(len(found), 'file')}."
        run.tell(total if found else "No typos found.")
    sys.exit(2 if run.failed else 1 if found else 0)
