"""From files to typos: the one judgement that check, fix, --diff and -w all share."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from likelier.checker.document import Document
from likelier.checker.odds import Scales
from likelier.checker.recurrence import Usage
from likelier.checker.settings import Settings
from likelier.checker.triage import STDIN, TABLE, is_table, read_head, triage
from likelier.checker.typos import Typo, normalised, place_typos
from likelier.checker.walk import Entry, absolute, find_files, project_root
from likelier.errors import LikelierError
from likelier.prose import Reader
from likelier.prose.masks import Guard
from likelier.spelling import Corrector, Finding
from likelier.spelling.results import Edit

# Evidence is taken from this much of a project, so that one file of a huge one is still quick.
EVIDENCE_FILES, EVIDENCE_BYTES, EVIDENCE_FILE_BYTES = 3000, 2**23, 2**20


@dataclass
class Review:
    """What was found in one file, or why it was skipped. A binary file has no document."""

    path: Path
    document: Document | None = None
    typos: list[Typo] = field(default_factory=list)
    skipped: str | None = None

    @property
    def edits(self) -> list[Edit]:
        return [Edit(t.start, t.end, t.correction) for t in self.typos if t.correction]


class _Draft(NamedTuple):
    """A file's findings, before the project's evidence is weighed."""

    review: Review
    document: Document
    corrector: Corrector
    kind: str
    findings: list[Finding]
    guards: tuple[Guard, ...]


@dataclass
class Reviewer:
    """Checks files. A failure with one of them goes to `on_error`, and the rest go on."""

    corrector_for: Callable[[Settings], Corrector]
    on_error: Callable[[Exception], None]
    read: Callable[[Path], bytes] = Path.read_bytes
    encoding: str | None = None

    def review(self, entries: Iterable[Entry]) -> list[Review]:
        """A review of each named file, and of each other file that may have a typo."""
        reviews = []
        drafts: defaultdict[Path | None, list[_Draft]] = defaultdict(list)
        clean: defaultdict[Path | None, list[Path]] = defaultdict(list)
        root_of = cache(project_root)
        for entry in entries:
            corrector = self.corrector_for(entry.settings)
            review = Review(entry.path)
            try:
                reader = self._open(entry, review)
            except (OSError, LikelierError) as error:
                self.on_error(error)
                continue
            findings = []
            if isinstance(reader, str):
                review.skipped = reader
            elif document := review.document:
                mask, guards = reader.read(normalised(document))
                root = None if entry.path == STDIN else root_of(absolute(entry.path).parent)
                if findings := corrector.check(mask):
                    draft = _Draft(review, document, corrector, reader.kind, findings, guards)
                    drafts[root].append(draft)
                else:
                    clean[root].append(entry.path)
            if entry.named or findings:
                reviews.append(review)
        for root, project in drafts.items():
            _judge(project, _usage(project, [*clean[root], *_project_files(root)]))
        return reviews

    def _open(self, entry: Entry, review: Review) -> Reader | str:
        """Give the review its document, and say how to read it or why not to."""
        if is_table(entry.path):
            return TABLE
        if not entry.named:
            reader = triage(read_head(entry.path), named=False)
            if isinstance(reader, str):
                return reader
        review.document = Document.decode(entry.path, self.read(entry.path), self.encoding)
        return triage(review.document, named=True) if entry.named else reader


def _judge(drafts: list[_Draft], usage: Usage) -> None:
    scales = cache(lambda corrector: Scales(corrector, usage))
    for draft in drafts:
        weighed = (scales(draft.corrector).weigh(finding, draft.kind) for finding in draft.findings)
        likely = [finding for finding in weighed if finding.probability > 0.5]
        draft.review.typos = list(place_typos(draft.document, likely, draft.guards, usage.linked))


def _usage(drafts: list[_Draft], others: Iterable[Path]) -> Usage:
    """Count over the whole project, so that a file is judged the same alone as with the rest."""
    usage = Usage(finding.word.lower() for draft in drafts for finding in draft.findings)
    for draft in drafts:
        usage.read(draft.document.text[:EVIDENCE_FILE_BYTES])
    counted = {os.path.realpath(draft.document.path) for draft in drafts}
    for path in others:
        if (real := os.path.realpath(path)) not in counted and path.is_file():
            counted.add(real)
            with suppress(OSError):
                if document := read_head(path, EVIDENCE_FILE_BYTES):
                    usage.read(document.text)
    return usage


def _project_files(root: Path | None) -> Iterator[Path]:
    budget = EVIDENCE_BYTES
    with suppress(OSError, LikelierError):
        for entry in islice(find_files([root] if root else [], lambda _: None), EVIDENCE_FILES):
            if not is_table(entry.path):
                budget -= min(entry.path.stat().st_size, EVIDENCE_FILE_BYTES)
                if budget < 0:
                    return
                yield entry.path
