"""What `likelier check` does once its options are known. It needs no Click."""

import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from likelier.checker.changes import keep_changed
from likelier.checker.files.selection import Selection
from likelier.checker.files.triage import TABLE
from likelier.checker.output import reports
from likelier.checker.pipeline import Review
from likelier.checker.rules import BY_SETTINGS, Switches
from likelier.checker.survey import Surveyor
from likelier.checker.workspace import Workspace
from likelier.cli.console.terminal import Failures, in_colour, show, tell, tell_all
from likelier.io.files import STDIN
from likelier.io.walk import IGNORED
from likelier.runtime.plurals import one

FORMATS: dict[str, Callable[[list[Review]], Iterator[str]]] = {
    "text": lambda reviews: reports.as_text(reviews, in_colour()),
    "json": reports.as_json,
    "csv": reports.as_csv,
    "github": reports.as_github,
    "sarif": reports.as_sarif,
}


def check(
    workspace: Workspace,
    paths: Sequence[Path],
    selection: Selection,
    form: str = "text",
    switches: Switches = BY_SETTINGS,
    since: str | None = None,
    explain: bool = False,
    columns: Sequence[str] = (),
) -> int:
    """Print the findings and a summary. Returns the exit status."""
    workspace.explains = explain
    failures = Failures()
    for_person = form == "text" and in_colour()
    shows_corrections = explain or for_person or form in ("json", "csv", "sarif")
    surveyor = Surveyor(workspace, failures, selection, switches, columns, shows_corrections)
    survey = surveyor.survey(paths, show_progress=sys.stderr.isatty())
    keep_changed(survey, since, paths, surveyor.stdin_path() if STDIN in paths else None)
    tell_all(workspace.notes())
    for review in survey.reviews:
        if review.skipped:
            remedy = " Name what to check with --column NAME." * (review.skipped == TABLE)
            tell(f"Skipped {review.path}: {one(review.skipped)}.{remedy}")
    explained = partial(reports.as_text, colour=in_colour(), explain=True)
    for line in (explained if explain and form == "text" else FORMATS[form])(survey.reviews):
        show(line)
    sys.stdout.flush()
    tell(reports.summary(survey))
    unread = any(review.skipped not in (None, IGNORED) for review in survey.reviews)
    if failures.any or (unread and not survey.read and not selection.force_exclude):
        return 2
    return int(any(review.typos for review in survey.reviews))
