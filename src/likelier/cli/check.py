"""likelier check"""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import click

from likelier.checker import reports
from likelier.checker.review import Review
from likelier.checker.selection import Selection
from likelier.checker.workspace import Workspace
from likelier.cli.options import (
    PATH,
    confidence_option,
    encoding_option,
    selection_options,
    workspace_options,
)
from likelier.cli.terminal import Failures, in_colour, show, tell

FORMATS: dict[str, Callable[[list[Review]], Iterator[str]]] = {
    "text": lambda reviews: reports.as_text(reviews, in_colour()),
    "json": reports.as_json,
    "github": reports.as_github,
    "sarif": reports.as_sarif,
}


@click.command("check")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=PATH)
@click.option(
    "--format",
    "form",
    type=click.Choice(list(FORMATS)),
    default="text",
    show_default=True,
    help="How to print the findings.",
)
@workspace_options
@confidence_option
@encoding_option
@selection_options
def command(workspace: Workspace, paths: tuple[Path, ...], form: str, selection: Selection) -> None:
    """Report the typos in files and folders.

    Reads text, Markdown, reStructuredText and HTML, and the comments and docstrings of source
    code. Honours .gitignore and [tool.likelier] in pyproject.toml. A line that holds
    likelier:ignore is skipped. The PATH - is standard input.

    Exit status: 0 if clean, 1 with findings, 2 for a missing file or bad usage.
    """
    failures = Failures()
    survey = selection.survey(workspace, paths, failures, show_progress=sys.stderr.isatty())
    for review in survey.reviews:
        if review.skipped:
            tell(f"Skipped {review.path}: a {review.skipped}.")
    for line in FORMATS[form](survey.reviews):
        show(line)
    sys.stdout.flush()
    tell(reports.summary(survey))
    sys.exit(2 if failures.any else 1 if any(review.typos for review in survey.reviews) else 0)
