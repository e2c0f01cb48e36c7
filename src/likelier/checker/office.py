"""Word's and LibreOffice's documents and PDFs, which are checked by their extracted text."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from io import BytesIO
from pathlib import Path
from typing import IO

from likelier.checker.document import Document
from likelier.errors import LikelierError
from likelier.io.decoding import UTF_8
from likelier.io.files import replacing, version
from likelier.prose import ProseReader, office_module
from likelier.prose.masks import Change
from likelier.prose.office import Extract
from likelier.spelling import Finding
from likelier.spelling.results import Edit


class OfficeDocument(Document):
    """Its text has a line for each paragraph or page. The file is opened again to be changed."""

    def __init__(self, path: Path, extract: Extract, source: bytes | tuple[int, int]) -> None:
        """The `source` is its bytes if it was piped, or else its version."""
        super().__init__(path, extract.text, UTF_8)
        self.extract, self.source = extract, source
        self.track = False  # edits become tracked changes

    @classmethod
    def open(cls, path: Path, piped: bytes | None = None) -> "OfficeDocument":
        """The file, or the bytes that stand in for it."""
        source = version(path) if piped is None else piped
        with _opened(path, source) as file:
            extract = office_module(path.name).extract(file)
        return cls(path, extract, source)

    @property
    def reader(self) -> ProseReader:
        return ProseReader("markup", lambda text: self.extract.prose)

    @property
    def is_editable(self) -> bool:
        return hasattr(office_module(self.path.name), "edit")

    def place(self, line: int) -> str:
        return self.extract.places[line - 1]

    def bears_out(self, finding: Finding) -> bool:
        """A word that was joined across lines may have been a compound, and is then no typo."""
        joins, word = self.extract.joins, finding.word.lower()
        inside = joins[bisect_right(joins, finding.start) : bisect_left(joins, finding.end)]
        halves = {(word[: at - finding.start], word[at - finding.start :]) for at in inside}
        meant = (tuple(s.word.lower().replace("-", " ").split()) for s in finding.suggestions)
        return halves.isdisjoint(meant) and not any(self._words.issuperset(it) for it in halves)

    @cached_property
    def _words(self) -> set[str]:
        return set(re.findall(r"\w+", self.text.lower()))

    def edited(self, edits: Iterable[Edit]) -> bytes:
        changes = [Change(*edit) for edit in edits]
        with _opened(self.path, self.source) as file:
            if not changes:
                return file.read()
            if not self.is_editable:
                raise LikelierError("It can only be checked.")
            data: bytes = office_module(self.path.name).edit(file, changes, self.track)
            return data

    def rewrite(self, edits: Iterable[Edit]) -> None:
        assert isinstance(self.source, tuple), "a piped document has no file"
        with replacing(self.path, self.source) as file:
            file.write(self.edited(edits))


@contextmanager
def _opened(path: Path, source: bytes | tuple[int, int]) -> Iterator[IO[bytes]]:
    """Errors in the block come to name the file."""
    with BytesIO(source) if isinstance(source, bytes) else path.open("rb") as file:
        if isinstance(source, tuple) and version(path) != source:
            raise LikelierError(f"{path} changed while it was being checked.")
        try:
            yield file
        except LikelierError as error:
            error.args = (f"{path}: {error}",)
            raise
