"""From files to typos: the one judgement that check, fix, --diff and -w all share."""

import os
import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from likelier.documents.document import BOM, Document, Edit
from likelier.documents.prose import PLAIN_TEXT, Reader, choose_reader
from likelier.documents.prose.masks import Guard, line_starts
from likelier.documents.recurrence import Usage
from likelier.documents.settings import Settings
from likelier.documents.walk import Entry, absolute, find_files, project_root
from likelier.errors import LikelierError
from likelier.spelling import Corrector, Finding, Suggestion

STDIN = Path("-")
IGNORE = "likelier:ignore"
TABLE = "a table"
TABLES = {".csv", ".tsv", ".tab", ".psv", ".jsonl", ".ndjson", ".parquet", ".pq"}

# Technical writing has more unknown words and fewer typos than the text that the corrector
# expects, so the odds of a typo are divided by this.
CAUTION = {"text": 1.0, "markup": 3.0, "source": 10.0}

HEAD_BYTES = 2**16  # enough to tell that a file is binary, without reading gigabytes of it
# Evidence is taken from this much of a project, so that one file of a huge one is still quick.
EVIDENCE_FILES, EVIDENCE_BYTES, EVIDENCE_FILE_BYTES = 3000, 2**24, 2**20
MINIFIED_LINE = 500  # the mean length of a line that no person wrote

_GENERATED = re.compile(
    r"^\W+.*(?:@generated|DO NOT EDIT|(?i:(?:auto-?|automatically )generated (?:by|from|file|code)"
    r"|this (?:file|code) (?:is|was|has been) (?:auto-?|automatically )?generated))"
    r"|^\W+(?:Code g|G)enerated (?:by|from|with) |<meta name=\"generator\"",
    re.M,
)
# What may touch a word in a legacy encoding. Anything else suggests bytes that were misread.
_LEGACY_NEIGHBOURS = re.compile(r"[\0-\x7f“”‘’„«»–—…¡¿\xa0，。、！？：；（）]*")


class Typo(NamedTuple):
    """A finding in a document. Lines and columns start at 1, and columns count characters."""

    start: int
    end: int
    line: int
    column: int
    word: str
    suggestions: list[Suggestion]
    probability: float
    correction: str | None  # what fix writes, if anything
    obstacle: str | None  # why a likely correction is not safe to write


@dataclass
class Review:
    """What was found in one file. A file that was not read has a reason, and no document."""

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
    corrector: Corrector
    reader: Reader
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
        paths: defaultdict[Path | None, list[Path]] = defaultdict(list)
        for entry in entries:
            corrector = self.corrector_for(entry.settings)
            review = Review(entry.path)
            try:
                reader = self._open(entry, review)
            except (OSError, LikelierError) as error:
                self.on_error(error)
                continue
            draft = reader and _draft(review, corrector, reader)
            root = None if entry.path == STDIN else project_root(absolute(entry.path).parent)
            if draft and draft.findings:
                drafts[root].append(draft)
            elif draft:
                paths[root].append(entry.path)
            if entry.named or (draft and draft.findings):
                reviews.append(review)
        for root, project in drafts.items():
            usage = _usage(root, project, paths[root])
            for draft in project:
                draft.review.typos = list(_typos(draft, usage))
        return reviews

    def _open(self, entry: Entry, review: Review) -> Reader | None:
        path = entry.path
        if path.suffix.lower() in TABLES:
            review.skipped = TABLE
            return None
        if entry.named or _head(path, HEAD_BYTES):
            review.document = Document.decode(path, self.read(path), self.encoding)
        if not review.document:
            review.skipped = "a binary file"
            return None
        text = review.document.text.removeprefix(BOM)
        reader = PLAIN_TEXT if path == STDIN else choose_reader(path.name, text, guess=entry.named)
        if reader in (None, PLAIN_TEXT) and path != STDIN and _is_tabbed(text):
            review.skipped = TABLE
        elif reader is None:
            review.skipped = "a file of unknown type"
        elif reader.kind == "source" and len(text) > MINIFIED_LINE * (text.count("\n") + 5):
            review.skipped = "a minified file"
        elif not entry.named and _GENERATED.search("\n".join(text[:1000].split("\n")[:10])):
            review.skipped = "a generated file"
        return None if review.skipped else reader


def _is_tabbed(text: str) -> bool:
    """Spreadsheets save tables as .txt too."""
    rows = text[:HEAD_BYTES].splitlines()[:20]
    widths = {row.count("\t") for row in rows}
    return len(rows) > 1 and len(widths) == 1 and "\t" in rows[0].strip()


def _head(path: Path, size: int) -> Document | None:
    with path.open("rb") as file:
        return Document.decode(path, file.read(size))


def _normalised(document: Document) -> str:
    return document.text.removeprefix(BOM).replace("\r\n", "\n").replace("\r", "\n")


def _draft(review: Review, corrector: Corrector, reader: Reader) -> _Draft:
    assert review.document
    prose = reader.read(_normalised(review.document))
    return _Draft(review, corrector, reader, corrector.check(prose.mask), prose.guards)


def _usage(root: Path | None, drafts: list[_Draft], clean: list[Path]) -> Usage:
    """Count over the whole project, so that a file is judged the same alone as with the rest."""
    usage = Usage(finding.word.lower() for draft in drafts for finding in draft.findings)
    for draft in drafts:
        assert draft.review.document
        usage.count(draft.review.document.text[:EVIDENCE_FILE_BYTES])
    counted = {os.path.realpath(draft.review.path) for draft in drafts}
    for path in (*clean, *_project_files(root)):
        if (real := os.path.realpath(path)) not in counted and path.is_file():
            counted.add(real)
            with suppress(OSError, LikelierError):
                if document := _head(path, EVIDENCE_FILE_BYTES):
                    usage.count(document.text)
    return usage


def _project_files(root: Path | None) -> Iterator[Path]:
    budget = EVIDENCE_BYTES
    with suppress(OSError, LikelierError):
        for entry in islice(find_files([root] if root else [], lambda _: None), EVIDENCE_FILES):
            if entry.path.suffix.lower() not in TABLES:
                budget -= min(entry.path.stat().st_size, EVIDENCE_FILE_BYTES)
                if budget < 0:
                    return
                yield entry.path


def _weighed(finding: Finding, ratio: float) -> Finding:
    """Bayes' rule, for evidence that is `ratio` times likelier if the word is right as typed."""
    total = finding.probability + (1 - finding.probability) * ratio
    return finding._replace(
        probability=finding.probability / total,
        suggestions=[s._replace(probability=s.probability / total) for s in finding.suggestions],
    )


def _typos(draft: _Draft, usage: Usage) -> Iterator[Typo]:
    document = draft.review.document
    assert document
    text = _normalised(document)
    starts = line_starts(text)
    first = len(BOM) * document.text.startswith(BOM)
    originals = [first, *(match.end() for match in re.finditer(r"\r\n?|\n", document.text))]
    ignored = {bisect_right(starts, match.start()) for match in re.finditer(IGNORE, text)}
    guards = _guards_by_finding(draft)
    growth: Counter[Guard] = Counter()
    for index, finding in enumerate(draft.findings):
        word = finding.word
        ratio = CAUTION[draft.reader.kind]
        if word not in draft.corrector:
            ratio *= usage.likelihood_ratio(word.lower())
        finding = _weighed(finding, ratio)
        line = bisect_right(starts, finding.start)
        column = finding.start - starts[line - 1]
        start = originals[line - 1] + column
        end = start + len(word)
        if finding.probability <= 0.5 or line in ignored or not _is_whole(document, start, word):
            continue
        correction, obstacle = finding.correction, None
        if correction:
            active = [g for g in guards[index] if not g.if_linked or word.lower() in usage.linked]
            obstacle = _obstacle(document, active, growth, word, correction)
        yield Typo(
            *(start, end, line, column + 1, word, finding.suggestions, finding.probability),
            correction=None if obstacle else correction,
            obstacle=obstacle,
        )


def _guards_by_finding(draft: _Draft) -> defaultdict[int, list[Guard]]:
    starts = [finding.start for finding in draft.findings]
    guards = defaultdict(list)
    for guard in draft.guards:
        for index in range(bisect_left(starts, guard.start), bisect_left(starts, guard.end)):
            guards[index].append(guard)
    return guards


def _is_whole(document: Document, start: int, word: str) -> bool:
    """Whether the word stands there in the file, and is no fragment of a misread one."""
    end = start + len(word)
    neighbours = document.text[max(start - 1, 0) : start] + document.text[end : end + 1]
    trusted = document.codec.name.startswith("utf") or _LEGACY_NEIGHBOURS.fullmatch(neighbours)
    return bool(trusted) and document.text.startswith(word, start)


def _obstacle(
    document: Document, guards: list[Guard], growth: Counter[Guard], word: str, correction: str
) -> str | None:
    if not document.codec.can_encode(correction):
        return f"{document.codec.name} cannot hold the correction"
    change = len(correction) - len(word)
    for guard in guards:
        adds_banned = any(correction.count(mark) > word.count(mark) for mark in guard.banned)
        if adds_banned or growth[guard] + change not in guard.growth:
            return guard.reason
    growth.update(dict.fromkeys(guards, change))
    return None
