"""From documents to typos: the one judgement that check, fix, --diff and -w all share."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from likelier.checker.document import Document
from likelier.checker.files.project import Project
from likelier.checker.links import LinkedWords
from likelier.checker.typos import Typo, edits_of, normalised, place_typos
from likelier.prose import ProseReader, spans
from likelier.prose.masks import Guard
from likelier.spelling import Corrector
from likelier.spelling.evidence import count_uses
from likelier.spelling.lattice import Lattice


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
    """The doubtful places of a mask. The corrector also skips any markup of plain text in it."""
    return corrector.lattice(spans.inert(mask))


def is_foreign(guards: Iterable[Guard], corrector: Corrector) -> bool:
    """Whether a document declares a language that is not the corrector's."""
    return corrector.language == "en" and any(guard.foreign for guard in guards)


class Draft:
    """A document's doubtful places, before the project's evidence is weighed."""

    def __init__(self, document: Document, reader: ProseReader, corrector: Corrector) -> None:
        self.document, self.corrector = document, corrector
        self.review = Review(document.path, document)
        mask, self.guards = reader.read(normalised(document))
        foreign = is_foreign(self.guards, corrector)
        self.places, self.census = lattice_of(corrector, "" if foreign else mask)


def judge(drafts: list[Draft], project: Project, clean: Iterable[Document] = ()) -> None:
    """Fill in the reviews of one project's drafts. `clean` files were read and had no doubt.

    The whole project is counted, so that a file is judged the same alone as with the rest.
    """
    texts = project.texts([*(draft.document for draft in drafts), *clean])
    usage = count_uses((place for draft in drafts for place in draft.places), texts)
    linked = LinkedWords(texts)
    for draft in drafts:
        # A project shares its terms, but each file has its own writer.
        findings = draft.corrector.judge(draft.places, usage._replace(census=draft.census))
        draft.review.typos = list(place_typos(draft.document, findings, draft.guards, linked))
