"""From documents to typos: the one judgement that check, fix, --diff and -w all share."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path

from likelier.checker.document import Document
from likelier.checker.links import linked_words
from likelier.checker.typos import Typo, edits_of, normalised, place_typos
from likelier.errors import LikelierError
from likelier.io.walk import find_files, is_table
from likelier.prose import ProseReader, spans
from likelier.spelling import Corrector
from likelier.spelling.evidence import count_uses
from likelier.spelling.lattice import Lattice

# Evidence is taken from this much of a project, so that one file of a huge one is still quick.
EVIDENCE_FILES, EVIDENCE_BYTES, EVIDENCE_FILE_BYTES = 3000, 2**23, 2**20


@dataclass
class Review:
    """What was found in one file, or why it was skipped. A binary file has no document."""

    path: Path
    document: Document | None = None
    typos: list[Typo] = field(default_factory=list)
    skipped: str | None = None

    def fixed(self) -> bytes:
        """The file with the corrections that are safe."""
        assert self.document
        return self.document.edited(edits_of(self.typos))


def lattice_of(corrector: Corrector, mask: str) -> Lattice:
    """The doubtful places of a mask."""
    return corrector.lattice(spans.inert(mask))


class Draft:
    """A document's doubtful places, before the project's evidence is weighed."""

    def __init__(self, document: Document, reader: ProseReader, corrector: Corrector) -> None:
        self.document, self.corrector = document, corrector
        self.review = Review(document.path, document)
        mask, self.guards = reader.read(normalised(document))
        foreign = any(guard.foreign for guard in self.guards) and corrector.language == "en"
        self.places, self.census = lattice_of(corrector, "" if foreign else mask)


def judge(drafts: list[Draft], root: Path | None, clean: Iterable[Path] = ()) -> None:
    """Fill in the reviews of one project's drafts. `clean` files were read and had no doubt.

    The whole project is counted, so that a file is judged the same alone as with the rest.
    """
    texts = list(_evidence(drafts, chain(clean, _project_files(root))))
    usage = count_uses((place for draft in drafts for place in draft.places), texts)
    headings = any(guard.if_linked for draft in drafts for guard in draft.guards)
    linked = {word for text in texts if headings for word in linked_words(text)}
    for draft in drafts:
        # A project shares its terms, but each file has its own writer.
        findings = draft.corrector.judge(draft.places, usage._replace(census=draft.census))
        draft.review.typos = list(place_typos(draft.document, findings, draft.guards, linked))


def _evidence(drafts: list[Draft], others: Iterable[Path]) -> Iterator[str]:
    """Each file's text once. A draft's text stands in for its file, which may be older."""
    yield from (draft.document.text[:EVIDENCE_FILE_BYTES] for draft in drafts)
    counted = {os.path.realpath(draft.document.path) for draft in drafts}
    for path in others:
        if (real := os.path.realpath(path)) not in counted and path.is_file():
            counted.add(real)
            with suppress(OSError):
                if document := Document.read(path, size=EVIDENCE_FILE_BYTES):
                    yield document.text


def _project_files(root: Path | None) -> Iterator[Path]:
    budget = EVIDENCE_BYTES
    with suppress(OSError, LikelierError):
        for entry in islice(find_files([root] if root else [], lambda _: None), EVIDENCE_FILES):
            if not is_table(entry.path):
                budget -= min(entry.path.stat().st_size, EVIDENCE_FILE_BYTES)
                if budget < 0:
                    return
                yield entry.path
