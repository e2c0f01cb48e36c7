"""Files that are being edited. Each version gets the findings of `check`, in far less time."""

import os
import time
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from weakref import WeakValueDictionary

from likelier.checker.document import Document
from likelier.checker.files.project import EVIDENCE_FILE_BYTES, Project, is_evidence
from likelier.checker.files.triage import BINARY, UNKNOWN, triage
from likelier.checker.languages import with_repeats
from likelier.checker.links import LinkedWords, linked_words
from likelier.checker.names import ProjectNames, defined_names
from likelier.checker.pipeline import Context, Pipeline, Review, Scan
from likelier.checker.rules import BY_SETTINGS, RuleFinding
from likelier.checker.rules.suspects import ProjectParts
from likelier.checker.typos import moved
from likelier.checker.workspace import Workspace
from likelier.io.decoding import UTF_8
from likelier.io.patterns import is_hidden
from likelier.io.projects import project_root
from likelier.io.settings import settings_for
from likelier.io.walk import IGNORED, absolute
from likelier.prose import PLAIN_TEXT, TEXT, ProseReader, choose_reader, name_for_language
from likelier.prose.masks import Prose
from likelier.prose.parts import Memo
from likelier.servers.lsp.concordance import Concordance
from likelier.servers.lsp.finding_cache import QUICK, FindingCache, total
from likelier.servers.lsp.paragraph_cache import ParagraphCache
from likelier.servers.lsp.rule_cache import RuleCache
from likelier.spelling import Corrector, Finding
from likelier.spelling.evidence import Evidence
from likelier.spelling.lattice import Lattice, Place

RESCAN_BACKOFF = 20  # wait this many times the last walk's duration, unless a file was saved
LONG = 50_000  # characters, which the rules take too long over at each keystroke


class ProjectCache:
    """A project's evidence. Other programs change files too, so its folders are walked often."""

    def __init__(self, root: Path | None) -> None:
        self.files, self.concordance, self.links = Project(root), Concordance(), Memo()
        self.parts = ProjectParts()
        self.saved: dict[str, str] | None = None
        self._seconds = self._due = 0.0

    def texts(self, document: Document, hurried: Callable[[], bool]) -> dict[str, str]:
        """Each file's text by its real path. The document stands in for its file."""
        is_due = self._seconds < QUICK or (time.monotonic() > self._due and not hurried())
        if self.saved is None or is_due:
            began = time.thread_time()
            self.saved = self.files.saved()
            self._seconds = time.thread_time() - began
            self._due = time.monotonic() + RESCAN_BACKOFF * self._seconds
        if not is_evidence(document.path):
            return self.saved
        return self.saved | {os.path.realpath(document.path): document.text[:EVIDENCE_FILE_BYTES]}


class Session:
    """What the open files share."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.switches = workspace, BY_SETTINGS
        self._projects: WeakValueDictionary[Path, ProjectCache] = WeakValueDictionary()

    def project(self, root: Path | None) -> ProjectCache:
        """It is kept while a file of its project is open."""
        return self._projects.setdefault(root, ProjectCache(root)) if root else ProjectCache(None)

    def rescan(self) -> None:
        """Files have changed on disk."""
        for project in self._projects.values():
            project.saved = None


class LiveFile:
    """An open file, which need not exist. One thread at a time may use a session's files."""

    def __init__(self, session: Session, path: Path, language: str = "") -> None:
        self.session, self.path, self.language = session, absolute(path), language
        self.paragraphs, self.judged, self.ruled = ParagraphCache(), FindingCache(), RuleCache()
        self.project, self.texts = ProjectCache(None), dict[str, str]()

    def configuration(self) -> object:
        """A value that changes when settings or lists of words do. No model is loaded for it."""
        settings = settings_for(self.path)
        return settings, self.session.workspace.word_files(self.path.parent, settings)

    @property
    def is_exact(self) -> bool:
        """False if the last review was hurried, and kept some findings of an earlier one."""
        return self.judged.is_exact and self.ruled.is_exact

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
        settings = settings_for(path)
        plain = session.workspace.pipeline(path.parent, settings, session.switches)
        # By the settings alone: what a walk skips, such as a commit message, is typed too.
        if is_hidden(settings.exclude, path, is_folder=False):
            return Review(path, document, skipped=IGNORED)
        carries_over = len(text) > LONG and self.ruled.text and hurried()
        pipeline = (_HurriedPipeline if carries_over else _CachedPipeline)(plain, self, hurried)
        reader = self._reader(document, data=plain.identifiers)
        scan = None if isinstance(reader, str) else pipeline.scan(document, reader)
        context = Context()
        if plain.identifiers or (scan and (scan.places or scan.rule_findings)):
            context = self._context(document, scan, fixing, hurried)
            context = context._replace(parts=self.project.parts)
        if pipeline.identifiers:
            self.project.parts.update(self.texts.values())
        typos = plain.path_typos(path, context, set())
        if scan:
            typos += pipeline.typos(scan, context)
        return Review(path, document, typos)

    def _reader(self, document: Document, *, data: bool) -> ProseReader | str:
        """Code can read like sentences, so the editor's language overrules a guess."""
        reader = BINARY if "\0" in document.text else triage(document, named=True, data=data)
        if reader != PLAIN_TEXT or self.path.suffix.lower() in TEXT:
            return reader
        name = name_for_language(self.language)
        return (name and choose_reader(name, document.text, guess=False)) or UNKNOWN

    def _context(
        self, document: Document, scan: Scan | None, fixing: bool, hurried: Callable[[], bool]
    ) -> Context:
        """Bring the project's concordance up to date. It stands in for the context's evidence."""
        if self.project.files.root != (root := project_root(self.path.parent)):
            self.project = self.session.project(root)
        self.texts = texts = self.project.texts(document, hurried)
        if scan and scan.places:
            self.project.concordance.update(texts)
        if not fixing:
            return Context(linked=_Everything(), confirm=False)
        links = self.project.links
        links.age()
        return Context(
            linked=LinkedWords(texts.values(), partial(links, linked_words)),
            names=ProjectNames(texts.values(), partial(links, defined_names)),
        )


class _CachedPipeline(Pipeline):
    """Takes each stage's result from a file's caches, where its one text has not changed."""

    is_exact = True

    def __init__(self, plain: Pipeline, file: LiveFile, hurried: Callable[[], bool]) -> None:
        super().__init__(plain.corrector, plain.identifiers, plain.strict, settings=plain.settings)
        self._file, self._hurried = file, hurried
        self._prose: Prose | None = None

    def mask(self, text: str, reader: ProseReader) -> Prose:
        self._prose = self._prose or self._file.paragraphs.read(text, reader)
        return self._prose

    def decode(self, corrector: Corrector, mask: str) -> Lattice:
        """Each place keeps the offsets of its part, which `judge` knows."""
        self._parts = parts = self._file.paragraphs.parts(corrector)
        places = [place for _, part in parts for place in part.places]
        return Lattice(places, total(part.census for _, part in parts))

    def unknown_words(self, mask: str) -> list[Finding]:
        return self._file.paragraphs.unknown_words(self.corrector)

    def findings(self, scan: Scan, context: Context) -> list[RuleFinding]:
        found = super().findings(scan, context)
        self._file.ruled.keep(scan.document.normalised, found, is_exact=self.is_exact)
        return found

    def judge_strings(self, scan: Scan, evidence: Evidence) -> list[Finding]:
        counted = self._file.project.concordance.evidence(scan.strings.places)
        return super().judge_strings(scan, counted)

    def judge(self, scan: Scan, evidence: Evidence | None) -> list[Finding]:
        file, census = self._file, scan.lattice.census
        judge, project = partial(self.judge_places, file.path), file.project

        def count(due: Iterable[Place]) -> Evidence:
            places = list(due)
            return with_repeats(project.concordance.evidence(places), places, file.texts.values())

        return file.judged.findings(judge, self._parts, census, count, self._hurried)


class _HurriedPipeline(_CachedPipeline):
    """Applies the rules of grammar to the edited lines alone, and judges no name."""

    is_exact = False

    def __init__(self, plain: Pipeline, file: LiveFile, hurried: Callable[[], bool]) -> None:
        super().__init__(plain, file, hurried)
        self.identifiers = False

    def scan(self, document: Document, reader: ProseReader) -> Scan:
        text, ruled = document.normalised, self._file.ruled
        self._edited = ruled.edited(text)
        scan = super().scan(document, reader)
        return scan._replace(rule_findings=scan.rule_findings + ruled.outside(text, *self._edited))

    def grammar(self, text: str, mask: str) -> Iterable[RuleFinding]:
        start, end = self._edited
        found = super().grammar(text[start:end], mask[start:end])
        return [(rule, moved(finding, start)) for rule, finding in found]


class _Everything:
    def __contains__(self, word: object) -> bool:
        return True
