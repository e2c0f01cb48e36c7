"""The findings of a path, and writing those that the user accepts.

A request names a finding by its number in the last survey, and never names a file.
"""

import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from starlette.exceptions import HTTPException

from likelier.checker.columns.edits import edit_cells
from likelier.checker.files.selection import columns_of
from likelier.checker.office import OfficeDocument
from likelier.checker.pipeline import Review
from likelier.checker.survey import Surveyor
from likelier.checker.typos import Typo
from likelier.errors import LikelierError
from likelier.io.files import version
from likelier.io.settings import settings_for
from likelier.io.walk import absolute
from likelier.runtime.plurals import counted, one
from likelier.servers.web.calls import Json, Parameters, describe
from likelier.servers.web.texts import LONGEST_WORD, Texts, finding_record
from likelier.spelling.results import Edit

MOST_FINDINGS = 20_000  # that are shown at once
MARGIN = 160  # characters of the line on each side of a word


class Shown(NamedTuple):
    """A file as the page showed it."""

    review: Review
    real: str
    version: tuple[int, int]


class Reviewer:
    """Surveys `path`, as a table if `columns` names some."""

    def __init__(self, texts: Texts, path: Path, columns: tuple[str, ...]) -> None:
        self.texts, self.path, self.columns = texts, path, columns
        self._workspace, self._lock = texts.workspace.changed(explains=True), Lock()
        self._survey, self._files, self._findings = "", list[Shown](), list[tuple[int, Typo]]()

    def survey(self, sent: Parameters) -> Json:
        errors: list[Exception] = []
        with self._lock:
            surveyor = Surveyor(self._workspace, errors.append, columns=self.columns)
            survey = surveyor.survey([self.path])
            left = {r.path: note for r in survey.reviews if (note := self._note(r))}
            reviews = [r for r in survey.reviews if r.typos and r.path not in left]
            found = [(i, typo) for i, review in enumerate(reviews) for typo in review.typos]
            self._files = [Shown(r, os.path.realpath(r.path), version(r.path)) for r in reviews]
            self._findings = found[:MOST_FINDINGS]
            # Two pages that show the same findings may both write.
            places = [
                (i, typo.line, typo.field, typo.start, typo.word) for i, typo in self._findings
            ]
            self._survey = str(hash((*(file[1:] for file in self._files), *places)))
            return {
                "survey": self._survey,
                "path": str(self.path),
                "read": survey.read,
                "total": len(found),
                "errors": [*map(describe, errors), *left.values()],
                "findings": [self._record(reviews[i], typo) for i, typo in self._findings],
            }

    def write(self, sent: Parameters) -> Json:
        """`changes` has new words by findings' numbers, and `words` the numbers of words to add.

        A file that fails stops no other.
        """
        changes, words = sent.given.get("changes", {}), sent.given.get("words", [])
        if not (isinstance(changes, dict) and isinstance(words, list)):
            raise LikelierError("The parameter changes must be an object, and words a list.")
        with self._lock:
            if sent.text("survey") != self._survey:
                raise HTTPException(409, "Another page has checked the files since. Reload this.")
            files = defaultdict[int, dict[int, tuple[Typo, str]]](dict)
            for number, word in changes.items():
                file, typo = self._finding(number)
                if not (isinstance(word, str) and word.isprintable() and len(word) <= LONGEST_WORD):
                    raise LikelierError(f"The replacement for {typo.word} must be a few words.")
                files[file][int(number)] = typo, word
            added = {(file, typo.word) for file, typo in map(self._finding, map(str, words))}
            written, errors = 0, list[str]()
            for file, chosen in files.items():
                with _noting(errors):
                    self._write(self._files[file], [chosen[number] for number in sorted(chosen)])
                    written += len(chosen)
            for file, word in sorted(added):
                with _noting(errors):
                    self.texts.accept(word, self._files[file].review.path)
            return {"written": written, "errors": errors}

    def _note(self, review: Review) -> str | None:
        """Why a file is left out. As with `fix`, a document is written only if it is named."""
        path, document, typos = review.path, review.document, counted(len(review.typos), "typo")
        if review.skipped:
            return f"Skipped {path}: {one(review.skipped)}."
        if not (review.typos and isinstance(document, OfficeDocument)):
            return None
        if not document.is_editable:
            return f"{path} has {typos}, which only likelier check can show."
        return None if path == self.path else f"{path} has {typos}. To review it, make it the PATH."

    def _finding(self, number: str) -> tuple[int, Typo]:
        if not (number.isdecimal() and len(number) < 10 and int(number) < len(self._findings)):
            raise LikelierError(f"There is no finding {number[:20]!r}.")
        return self._findings[int(number)]

    def _write(self, shown: Shown, chosen: list[tuple[Typo, str]]) -> None:
        path, document = shown.review.path, shown.review.document
        if os.path.realpath(path) != shown.real or version(path) != shown.version:
            raise LikelierError(f"{path} has changed since it was shown, so it was left as it is.")
        if not document:
            columns = self.columns or columns_of(path, settings_for(absolute(path)))
            edit_cells(path, shown.version, chosen, columns, self._workspace.encoding)
        elif all(document.codec.can_encode(word) for _, word in chosen):
            document.rewrite(Edit(typo.start, typo.end, word) for typo, word in chosen)
        else:
            raise LikelierError(f"{path}: {document.codec.refusal}.")

    def _record(self, review: Review, typo: Typo) -> Json:
        text = review.document.text if review.document else typo.cell
        before = text[max(typo.start - MARGIN, 0) : typo.start]
        after = text[typo.end : typo.end + MARGIN]
        name = review.path.relative_to(self.path) if review.path != self.path else review.path.name
        return finding_record(typo, int) | {
            "file": str(name),
            "line": typo.line,
            "field": review.document.place(typo.line) if review.document else typo.field,
            "before": f"{before}.".splitlines()[-1][:-1].lstrip(),
            "after": f".{after}".splitlines()[0][1:].rstrip(),
        }


@contextmanager
def _noting(errors: list[str]) -> Iterator[None]:
    try:
        yield
    except (OSError, LikelierError) as error:
        errors.append(describe(error))
