"""The texts of a project, which show how it uses words."""

import os
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import islice
from pathlib import Path

from likelier.checker.document import Document
from likelier.errors import LikelierError
from likelier.io.files import version
from likelier.io.walk import Entry, find_files, is_catalogue, is_table

# Evidence is taken from this much of a project, so that one file of a huge one is still quick.
EVIDENCE_FILES, EVIDENCE_BYTES, EVIDENCE_FILE_BYTES = 3000, 2**23, 2**20

Version = tuple[int, int]


class Project:
    """The files under an absolute `root`, if there is one. Each is read again once it changes.

    A caller that has just walked the root gives the `entries` that it found.
    """

    def __init__(self, root: Path | None, entries: Sequence[Entry] | None = None) -> None:
        self.root, self._entries = root, entries
        self._read: dict[tuple[str, Version], str | None] = {}

    def texts(self, documents: Iterable[Document]) -> list[str]:
        """Each file's text once. A document stands in for its file, which may be older."""
        real_folder = cache(os.path.realpath)

        def real(path: Path) -> str:
            folder, name = os.path.split(path)
            inside = os.path.join(real_folder(folder), name)  # noqa: PTH118
            return os.path.realpath(path) if path.is_symlink() else inside

        given = {real(each.path): each.text for each in documents if is_evidence(each.path)}
        own = (text[:EVIDENCE_FILE_BYTES] for text in given.values())
        return [*own, *self.saved(given).values()]

    def saved(self, but: Container[str] = ()) -> dict[str, str]:
        """The text of each file, by its real path."""
        read = {}
        for path, current in self._files():
            # A walk follows no link, so these paths are real already.
            if (name := str(path)) not in but:
                key = name, current
                with suppress(OSError):
                    read[key] = self._read[key] if key in self._read else _start_of(path)
        self._read = read
        return {name: text for (name, _), text in read.items() if text is not None}

    def _files(self) -> Iterator[tuple[Path, Version]]:
        budget = EVIDENCE_BYTES
        entries = self._entries or find_files([self.root] if self.root else [], lambda _: None)
        paths = (entry.absolute for entry in entries if not is_catalogue(entry.path))
        with suppress(OSError, LikelierError):
            for path in islice(paths, EVIDENCE_FILES):
                if not is_table(path):
                    _, size = current = version(path)
                    budget -= min(size, EVIDENCE_FILE_BYTES)
                    if budget < 0:
                        return
                    yield path, current


def is_evidence(path: Path) -> bool:
    """Tables and translations say little of how a project spells."""
    return not (is_table(path) or is_catalogue(path))


def _start_of(path: Path) -> str | None:
    document = Document.read(path, size=EVIDENCE_FILE_BYTES)
    return document.text if document else None
