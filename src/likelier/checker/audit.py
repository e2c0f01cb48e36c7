"""What only `check` does with a survey: it looks further, or keeps to the lines that changed."""

import os
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from likelier.checker.document import Document
from likelier.checker.files.selection import columns_of
from likelier.checker.files.triage import HEAD_BYTES, LARGEST_SOURCE, TABLE, triage
from likelier.checker.review import Review
from likelier.checker.rules import (
    identifier_findings,
    is_data,
    name_typos,
    strict_rule_findings,
    with_findings,
)
from likelier.checker.typos import FILE_NAME, Typo, normalised
from likelier.checker.workspace import Survey, Workspace
from likelier.errors import LikelierError
from likelier.io.files import STDIN
from likelier.io.settings import find_settings
from likelier.io.walk import BOILERPLATE, Entry, absolute, is_table, is_translation
from likelier.spelling import Corrector, Finding


@dataclass(frozen=True)
class Audit:
    """The options of `check`. What is None or empty is left to each file's settings."""

    workspace: Workspace
    identifiers: bool | None = None
    strict: bool | None = None
    since: str | None = None
    columns: Sequence[str] = ()

    def extend(self, survey: Survey, on_error: Callable[[Exception], None]) -> None:
        """Add the findings of table columns, `identifiers` and `strict`."""
        reviews = {review.path: review for review in survey.reviews}
        folders: set[Path] = set()  # whose names have been checked
        for entry in survey.entries:
            settings = entry.settings
            identifiers = settings.identifiers if self.identifiers is None else self.identifiers
            strict = settings.strict if self.strict is None else self.strict
            columns = self.columns or columns_of(entry.path, settings)
            if not (identifiers or strict or columns):
                continue
            review = reviews.setdefault(entry.path, Review(entry.path))
            corrector = self.workspace.corrector(entry.path)
            try:
                if columns:
                    was = self._read_columns(entry, review, corrector, columns)
                else:
                    was = self._read_text(entry, review, corrector, identifiers, strict)
            except (OSError, LikelierError) as error:
                if columns or isinstance(error, LikelierError) or os.access(entry.path, os.R_OK):
                    on_error(error)  # the survey has reported a file that cannot be opened
                continue
            if was:
                review.skipped = None
                survey.read += 1
                survey.skipped[was] -= survey.skipped[was] > 0
            if identifiers and entry.path != STDIN:
                review.typos[:0] = name_typos(corrector, entry.path, folders)
        survey.skipped = +survey.skipped
        if len(reviews) > len(survey.reviews):
            order = {entry.path: at for at, entry in enumerate(survey.entries)}
            survey.reviews = sorted(reviews.values(), key=lambda r: order.get(r.path, len(order)))

    def narrow(self, survey: Survey, paths: Sequence[Path], piped: Path | None) -> None:
        """Drop the findings that `since` rules out. All of the `piped` text counts as changed."""
        revisions = {
            entry.path: revision
            for entry in survey.entries
            if (revision := entry.settings.since if self.since is None else self.since)
            and entry.path != piped
        }
        if not revisions:
            return
        from likelier.checker.files.git import Changes, repository_of

        changes_in = cache(Changes)
        for path in (path for path in paths if self.since and path != STDIN):
            changes_in(repository_of(path.resolve()), self.since)  # a wrong one is never silent
        for review in survey.reviews:
            if review.typos and review.path in revisions:
                place = review.path.resolve()
                changes = changes_in(repository_of(place), revisions[review.path])
                lines, is_new = changes.lines(place), changes.is_new_name(place)
                review.typos = list(_changed(review, lines, is_new))

    def _read_columns(
        self, entry: Entry, review: Review, corrector: Corrector, columns: Sequence[str]
    ) -> str | None:
        from likelier.checker.columns.audit import table_typos

        review.typos = table_typos(corrector, entry.path, columns, self.workspace.encoding)
        review.document = None
        return TABLE if self.columns or review.skipped or is_table(entry.path) else None

    def _read_text(
        self, entry: Entry, review: Review, corrector: Corrector, identifiers: bool, strict: bool
    ) -> str | None:
        """Add to a review. If the file is read only now, returns why it had been skipped."""
        path, was = entry.path, None
        head = review.document or Document.read(path, size=HEAD_BYTES)
        if not head:
            return None
        reader = TABLE if is_table(path) else triage(head, named=entry.named)
        if is_translation(path) and not entry.named:
            reader = BOILERPLATE
        if isinstance(reader, str):
            if not (identifiers and is_data(path, reader)):
                return None
            if not review.document and not entry.named and path.stat().st_size > LARGEST_SOURCE:
                return None
            was = reader
        if not (document := review.document or Document.read(path, self.workspace.encoding)):
            return None
        text, found = normalised(document), list[tuple[str, Finding]]()
        if identifiers:
            found += identifier_findings(corrector, path, text, reader)
        if strict and not isinstance(reader, str):
            found += strict_rule_findings(corrector, text, reader)
        if len(typos := with_findings(review.typos, document, found)) > len(review.typos):
            review.document, review.typos = document, typos
        return was


def tables_survey(paths: Sequence[Path], unwanted: Callable[[Path, bool], bool] | None) -> Survey:
    """A survey of tables that are named, in which none has been read yet."""
    survey = Survey()
    for path in {path.resolve(): path for path in paths}.values():
        if unwanted and path != STDIN and unwanted(absolute(path), False):
            survey.skipped["ignored file"] += 1
        else:
            survey.entries.append(Entry(path, find_settings(absolute(path).parent), named=True))
    return survey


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
