"""Reviews the files and folders of a command, in one walk, and counts what it read and skipped."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from likelier.checker.document import Document
from likelier.checker.files.ownership import not_ours
from likelier.checker.files.project import Project
from likelier.checker.files.selection import Selection, columns_of
from likelier.checker.files.triage import BINARY, UNREADABLE, open_file, triage
from likelier.checker.pipeline import (
    Context,
    Draft,
    Pipeline,
    Review,
    Scan,
    decode_drafts,
    gather_context,
)
from likelier.checker.rules import SPELLING_ONLY, Switches
from likelier.checker.rules.code import names_in_path
from likelier.checker.rules.suspects import ProjectParts, has_unknown_parts
from likelier.checker.workspace import Workspace
from likelier.errors import LikelierError
from likelier.io.files import STDIN, opened
from likelier.io.projects import project_root
from likelier.io.walk import IGNORED, Entry, absolute, find_files
from likelier.prose import ProseReader, is_office
from likelier.runtime.progress import Advance, progress
from likelier.runtime.threads import Task, aside, here, overlap
from likelier.spelling.batches import cores

FAILED = "unreadable file"
BATCH = 2**17  # characters that a thread decodes at a time
MOST_THREADS = 3  # one runs all the Python, and cannot keep more than two others busy


class _File:
    """One that is open. If it has a reader, it gets a scan or an error."""

    def __init__(self, review: Review, pipeline: Pipeline, reader: ProseReader | None) -> None:
        self.review, self.pipeline, self.reader = review, pipeline, reader
        self.scan: Scan | None = None
        self.error: Exception | None = None

    @property
    def document(self) -> Document:
        assert self.review.document
        return self.review.document

    @contextmanager
    def failing(self) -> Iterator[None]:
        try:
            yield
        except (OSError, LikelierError) as error:
            self.error = error


class Survey:
    """A review of each named file and of each that has a typo, and a count of all."""

    def __init__(self) -> None:
        self.reviews: list[Review] = []
        self.entries: list[Entry] = []  # every file that is not ignored
        self.read = 0
        self.foreign = 0  # of those that were read, the ones in another language
        self.skipped = Counter[str]()


class Surveyor(NamedTuple):
    """The options of a run. A file that fails goes to `on_error`, and the rest go on.

    Every file is read as a table if `columns` names some. If it is empty, the settings name the
    tables and their columns. If it is None, no table is read.
    """

    workspace: Workspace
    on_error: Callable[[Exception], None]
    selection: Selection = Selection()
    switches: Switches = SPELLING_ONLY
    columns: Sequence[str] | None = None
    confirm: bool = True  # False is quicker, for a report that shows no corrections

    def survey(self, paths: Sequence[Path], *, show_progress: bool = False) -> Survey:
        """Open each file, scan them all, and then judge each project's together."""
        survey = Survey()
        with progress("Checking", unit="files", show=show_progress) as advance:
            projects = self._open_all(paths, survey, advance)
            walked = [] if self.selection.exclude else list(map(absolute, paths))
            for root, files in projects.items():
                project = Project(root, survey.entries if walked == [root] else None)
                self._review(files, project, survey, advance)
        named = {entry.path for entry in survey.entries if entry.named}
        survey.reviews = [r for r in survey.reviews if r.typos or r.skipped or r.path in named]
        return survey

    def stdin_path(self) -> Path:
        """The file that standard input stands for. A table's format shows in its bytes."""
        return STDIN if self.columns else self.selection.stdin_path()

    def _open_all(
        self, paths: Sequence[Path], survey: Survey, advance: Advance
    ) -> dict[Path | None, list[_File]]:
        """The files, by the root of their project."""
        files = defaultdict[Path | None, list[_File]](list)
        root_of, pipeline_in = cache(project_root), cache(self.workspace.pipeline)
        folders: dict[tuple[str, ...], Path] = {}  # a path is slow to make, and to hash at first
        for entry, piped in self._entries(paths, survey):
            path, above = entry.path, entry.absolute.parts[:-1]
            folder = folders.get(above) or folders.setdefault(above, entry.absolute.parent)
            pipeline = pipeline_in(folder, entry.settings, self.switches)
            try:
                review, reader = self._open(entry, piped, pipeline)
            except (OSError, LikelierError) as error:
                self.on_error(error)
                survey.skipped[FAILED] += 1
                continue
            if reader and is_office(path.name):  # what it marks as code is left alone
                pipeline = pipeline.changed(identifiers=False)
            if review.skipped:
                survey.skipped[review.skipped] += 1
            else:
                survey.read += 1
            if not (entry.named or piped) and review.skipped not in (None, UNREADABLE):
                review = Review(path)  # it is only counted
            root = None if path == STDIN else root_of(folder)
            files[root].append(_File(review, pipeline, reader))
            survey.reviews.append(review)
            advance(not reader)
        return files

    def _review(
        self, files: list[_File], project: Project, survey: Survey, advance: Advance
    ) -> None:
        """The whole project is counted, so a file is judged the same alone as with the rest."""
        unscanned = [file for file in files if file.reader]
        texts = cache(lambda: project.texts(file.document for file in unscanned))
        parts = ProjectParts() if any(file.pipeline.identifiers for file in files) else None
        tasks = [_scan(batch, advance) for batch in _batches(unscanned)]
        alone = len(tasks) < 2 or any(
            file.pipeline.corrector._engine.is_parallel for file in unscanned
        )
        if parts and any(map(_has_unknown_parts, files)):
            tasks.insert(0, aside(partial(_judge_parts, parts, texts(), unscanned)))
        overlap(tasks, threads := 1 if alone else min(cores(), MOST_THREADS))
        for file in unscanned:
            if file.error:
                self.on_error(file.error)
                survey.reviews.remove(file.review)
                survey.read -= 1
                survey.skipped[FAILED] += 1
        scans = [file.scan for file in files if file.scan]
        survey.foreign += sum(scan.is_foreign for scan in scans)
        in_doubt = any(scan.places or (self.confirm and scan.rule_findings) for scan in scans)
        tasks = [aside(lambda: gather_context(scans, texts()) if in_doubt else Context())]
        tasks += [here(partial(_find_uses, parts, files))] if parts else []
        context = overlap(tasks, threads)[0]._replace(confirm=self.confirm, parts=parts)
        folders = set[Path]()
        for file in files:
            review, pipeline = file.review, file.pipeline
            review.typos[:0] = pipeline.path_typos(review.path, context, folders)
            if scan := file.scan:  # guards bear only on corrections
                scan = scan if self.confirm else scan._replace(guards=())
                review.typos += pipeline.typos(scan, context)

    def _entries(self, paths: Sequence[Path], survey: Survey) -> Iterator[tuple[Entry, bool]]:
        """Each file to read, and whether standard input holds its text."""

        def find(paths: list[Path]) -> Iterator[Entry]:
            return find_files(
                paths,
                self.on_error,
                on_skip=lambda reason: survey.skipped.update([reason]),
                force_exclude=self.selection.force_exclude and not self.columns,
                unwanted=self.selection.unwanted(paths),
                catalogues=True,
            )

        name = self.stdin_path() if STDIN in paths else STDIN
        for entry in find([path for path in paths if path != STDIN or name == STDIN]):
            survey.entries.append(entry)
            yield entry, False
        if name == STDIN:
            return
        if name.is_dir():
            raise LikelierError(f"{name} is a folder. Standard input needs the name of a file.")
        for entry in find([name]):
            survey.entries.append(entry._replace(named=True))
            yield entry, True
            return
        survey.reviews.append(Review(name, self._read_stdin(name), skipped=IGNORED))

    def _read_stdin(self, name: Path) -> Document | None:
        document = Document.read(STDIN, self.workspace.encoding)
        return document and Document(name, document.text, document.codec)

    def _open(
        self, entry: Entry, piped: bool, pipeline: Pipeline
    ) -> tuple[Review, ProseReader | None]:
        """A file's review so far, and its reader if it is still to be scanned."""
        path, encoding = entry.path, self.workspace.encoding
        if piped and is_office(path.name):
            from likelier.checker.office import OfficeDocument

            with opened(STDIN) as source:
                office = OfficeDocument.open(path, source.read())
            return Review(path, office), office.reader
        if piped:
            document = self._read_stdin(path)
            reader = triage(document, named=True, data=pipeline.identifiers) if document else BINARY
            if document and not entry.named and not isinstance(reader, str):
                reader = not_ours(entry, reader, document.text) or reader
        elif self.columns is not None and (
            columns := self.columns or columns_of(path, entry.settings)
        ):
            from likelier.checker.columns.audit import table_typos
            from likelier.checker.columns.fixer import Spelling

            checker = Spelling(pipeline.corrector, pipeline.settings)
            typos = table_typos(checker, path, columns, encoding, pipeline.explains)
            return Review(path, typos=typos), None
        else:
            document, reader = open_file(entry, encoding, data=pipeline.identifiers)
        if isinstance(reader, str):
            return Review(path, document, skipped=reader), None
        return Review(path, document), reader


def _batches(files: list[_File]) -> Iterator[list[_File]]:
    start = size = 0
    for end, file in enumerate(files, 1):
        size += len(file.document.text)
        if size >= BATCH or end == len(files):
            yield files[start:end]
            start, size = end, 0


def _scan(files: list[_File], advance: Advance) -> Task:
    drafts: dict[_File, Draft] = {}
    for file in files:
        with file.failing():
            assert file.reader
            drafts[file] = file.pipeline.draft(file.document, file.reader)
    try:
        decoded = yield partial(decode_drafts, list(drafts.values()))
    except (OSError, LikelierError) as error:
        decoded = []
        for file in drafts:
            file.error = error
    for (file, draft), each in zip(drafts.items(), decoded, strict=False):
        with file.failing():
            file.scan = file.pipeline.scanned(draft, each)
    advance(len(files))


def _find_uses(parts: ProjectParts, files: list[_File]) -> None:
    for file in files:
        file.scan = file.scan and file.pipeline.with_uses(file.scan, parts)


def _has_unknown_parts(file: _File) -> bool:
    """Without any, no name can be a typo, and those of the project need not be counted."""
    names = "/".join(names_in_path(file.review.path, set()))
    return has_unknown_parts(names) or bool(file.reader and has_unknown_parts(file.document.text))


def _judge_parts(parts: ProjectParts, texts: list[str], files: list[_File]) -> None:
    """This is done beside the scans, since much of it needs no GIL."""
    parts.update(texts)
    held = (parts.texts.get(file.document.text) for file in files if file.pipeline.identifiers)
    parts.suspects({part for each in held if each and each.are_english for part in each.unknown})
