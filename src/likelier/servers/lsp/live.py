"""Files that are being edited. Each version gets the findings of `check`, in far less time."""

import os
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from weakref import WeakValueDictionary

from likelier.checker import rules
from likelier.checker.document import Document
from likelier.checker.files.project import EVIDENCE_FILE_BYTES, Project
from likelier.checker.files.triage import BINARY, TABLE, triage
from likelier.checker.links import LinkedWords, linked_words
from likelier.checker.review import Review, is_foreign
from likelier.checker.typos import Typo, normalised, place_typos
from likelier.checker.workspace import Workspace
from likelier.io.decoding import UTF_8
from likelier.io.files import version
from likelier.io.settings import Settings, find_settings
from likelier.io.walk import IGNORED, Rules, absolute, is_table, project_root
from likelier.prose import ProseReader
from likelier.prose.masks import Guard
from likelier.prose.parts import Memo
from likelier.servers.lsp.concordance import Concordance
from likelier.servers.lsp.finding_cache import QUICK, Rejudger
from likelier.servers.lsp.paragraph_cache import Rereader
from likelier.spelling import Corrector, Finding

REST = 20  # times as long as a walk took pass before the next, unless a file is known to be new


class Usage:
    """A project's evidence. Other programs change files too, so its folders are walked often."""

    def __init__(self, root: Path | None) -> None:
        self.project, self.concordance, self.links = Project(root), Concordance(), Memo()
        self.saved: dict[str, str] | None = None
        self._seconds = self._due = 0.0

    def texts(self, document: Document, hurried: Callable[[], bool]) -> dict[str, str]:
        """Each file's text by its real path. The document stands in for its file."""
        is_due = self._seconds < QUICK or (time.monotonic() > self._due and not hurried())
        if self.saved is None or is_due:
            began = time.thread_time()
            self.saved = self.project.saved()
            self._seconds = time.thread_time() - began
            self._due = time.monotonic() + REST * self._seconds
        return self.saved | {os.path.realpath(document.path): document.text[:EVIDENCE_FILE_BYTES]}


class Session:
    """What the open files share. Options that are None are left to each file's settings."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.identifiers: bool | None = None
        self.strict: bool | None = None
        self._usages: WeakValueDictionary[Path, Usage] = WeakValueDictionary()

    def usage(self, root: Path | None) -> Usage:
        """It is kept while a file of its project is open."""
        return self._usages.setdefault(root, Usage(root)) if root else Usage(None)

    def rescan(self) -> None:
        """Files have changed on disk."""
        for usage in self._usages.values():
            usage.saved = None


class LiveFile:
    """An open file, which need not exist. One thread at a time may use a session's files."""

    def __init__(self, session: Session, path: Path) -> None:
        self.session, self.path = session, absolute(path)
        self._rereader, self._rejudger = Rereader(), Rejudger()
        self._usage: Usage | None = None
        self._readers: tuple[ProseReader, ProseReader] | None = None  # as chosen, and remembering

    def rules(self) -> object:
        """A value that changes when settings or lists of words do. No model is loaded for it."""
        settings = find_settings(self.path.parent)
        files = *settings.word_files_for(self.path.parent), *self.session.workspace.words
        return settings, files, tuple(map(version, files))

    @property
    def is_exact(self) -> bool:
        """False if the last review was hurried, and kept some findings of an earlier one."""
        return self._rejudger.is_exact

    def review(
        self, text: str, *, fixing: bool = False, hurried: Callable[[], bool] = lambda: False
    ) -> Review:
        """The review that `check` would give the file if `text` were saved in it.

        Links are slow to find, so unless it is for `fixing`, no word in a heading is corrected.
        Once it is `hurried`, the parts of a long text that did not change may keep their findings.

        >>> file = LiveFile(Session(Workspace()), Path("notes.md"))
        >>> [typo.word for typo in file.review("A glass of watre, `plese`.").typos]
        ['watre']
        """
        path, session, document = self.path, self.session, Document(self.path, text, UTF_8)
        settings, corrector = find_settings(path.parent), session.workspace.corrector(path)
        identifiers = settings.identifiers if session.identifiers is None else session.identifiers
        strict = settings.strict if session.strict is None else session.strict
        if _is_excluded(path, settings):
            return Review(path, document, skipped=IGNORED)
        reader = (
            BINARY if "\0" in text else TABLE if is_table(path) else triage(document, named=True)
        )
        plain, typos, found = normalised(document), list[Typo](), list[tuple[str, Finding]]()
        if identifiers and (not isinstance(reader, str) or rules.is_data(path, reader)):
            found += rules.identifier_findings(corrector, path, plain, reader)
        if not isinstance(reader, str):
            mask, guards = self._remembering(reader).read(plain)
            if not is_foreign(guards, corrector):
                self._rereader.take(plain, mask)
                typos = self._misspellings(document, corrector, guards, fixing, hurried)
                found += self._rereader.strict_findings(corrector) if strict else ()
        named = rules.name_typos(corrector, path, set()) if identifiers else ()
        return Review(path, document, [*named, *rules.with_findings(typos, document, found)])

    def _remembering(self, reader: ProseReader) -> ProseReader:
        if not self._readers or self._readers[0] != reader:
            self._readers = reader, reader.remembering()
        return self._readers[1]

    def _misspellings(
        self,
        document: Document,
        corrector: Corrector,
        guards: tuple[Guard, ...],
        fixing: bool,
        hurried: Callable[[], bool],
    ) -> list[Typo]:
        parts = self._rereader.parts(corrector)
        if not any(part.places for _, part in parts):
            return []
        root = project_root(self.path.parent)
        if not self._usage or self._usage.project.root != root:
            self._usage = self.session.usage(root)
        usage = self._usage
        usage.concordance.update(texts := usage.texts(document, hurried))
        findings = self._rejudger.findings(corrector, parts, usage.concordance.evidence, hurried)
        if not fixing:
            return list(place_typos(document, findings, guards, _Everything()))
        usage.links.age()
        linked = LinkedWords(texts.values(), partial(usage.links, linked_words))
        return list(place_typos(document, findings, guards, linked))


class _Everything:
    def __contains__(self, word: object) -> bool:
        return True


def _is_excluded(path: Path, settings: Settings) -> bool:
    """By the setting alone. What a walk skips, such as a commit message, is typed too."""
    if not (settings.folder and settings.exclude):
        return False
    return Rules.of(settings.folder, settings.exclude).match(path)
