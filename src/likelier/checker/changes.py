"""`--since`: keeps only the typos on lines that have changed."""

from collections.abc import Container, Iterator, Sequence
from functools import cache, partial
from pathlib import Path

from likelier.checker.pipeline import Review
from likelier.checker.survey import Survey
from likelier.checker.typos import FILE_NAME, Typo
from likelier.io.files import STDIN


def keep_changed(
    survey: Survey, since: str | None, paths: Sequence[Path], piped: Path | None
) -> None:
    """With no `since`, each file's settings name the revision. The `piped` file counts whole."""
    revisions = {
        entry.path: revision
        for entry in survey.entries
        if (revision := entry.settings.since if since is None else since) and entry.path != piped
    }
    if not revisions:
        return
    from likelier.checker.files.git import Changes, repository_of

    changes_in = cache(partial(Changes, may_fetch=bool(since)))
    for path in (path for path in paths if since and path != STDIN):
        changes_in(repository_of(path.resolve()), since)  # a wrong one is never silent
    for review in survey.reviews:
        if review.typos and review.path in revisions:
            path = review.path.resolve()
            changes = changes_in(repository_of(path), revisions[review.path])
            review.typos = list(_changed(review, changes.lines(path), changes.is_new_name(path)))


def _changed(review: Review, lines: Container[int] | None, is_new: bool) -> Iterator[Typo]:
    line, done = 1, 0
    for typo in review.typos:
        if typo.rule == FILE_NAME:
            is_changed = is_new
        elif lines is None:
            is_changed = True
        elif review.document:  # only a line feed ends a line for Git
            line, done = line + review.document.text.count("\n", done, typo.start), typo.start
            is_changed = line in lines
        else:
            is_changed = any(typo.line + n in lines for n in range(typo.cell.count("\n") + 1))
        if is_changed:
            yield typo
