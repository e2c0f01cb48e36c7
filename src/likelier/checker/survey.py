"""Reviews the files and folders of a command, in one walk, and counts what it read and skipped."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from likelier.checker.document import Document
from likelier.checker.files.ownership import not_ours
from likelier.checker.files.project import Project
from likelier.checker.files.selection import Selection, columns_of
from likelier.checker.files.triage import BINARY, UNREADABLE, open_file, triage
from likelier.checker.pipeline import Context, Pipeline, Review, Scan, gather_context
from likelier.checker.rules import SPELLING_ONLY, Switches
from likelier.checker.rules.suspects import ProjectParts
from likelier.checker.workspace import Workspace
from likelier.errors import LikelierError
from likelier.io.files import STDIN, opened
from likelier.io.projects import project_root
from likelier.io.walk import IGNORED, Entry, absolute, find_files
from likelier.prose import ProseReader, is_office
from likelier.runtime.progress import progress


@dataclass
class Survey:
    """A review of each named file and of each that has a typo, and a count of all."""

    reviews: list[Review] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)  # every file that is not ignored
    read: int = 0
    foreign: int = 0  # of those that were read, the ones in another language
    skipped: Counter[str] = field(default_factory=Counter)


@dataclass(frozen=True)
class Surveyor:
    """The options of a run. A file that fails goes to `on_error`, and the rest go on.

    Every file is read as a table if `columns` names some. If it is empty, the settings name the
    tables and their columns. If it is None, no table is read.
    """

    workspace: Workspace
    on_error: Callable[[Exception], None]
    selection: Selection = field(default_factory=Selection)
    switches: Switches = SPELLING_ONLY
    columns: Sequence[str] | None = None
    confirm: bool = True  # False is quicker, for a report that shows no corrections

    def survey(self, paths: Sequence[Path], *, show_progress: bool = False) -> Survey:
        """Scan each file, and then judge each project's files together."""
        survey = Survey()
        projects = defaultdict[Path | None, list[tuple[Review, Pipeline, Scan | None]]](list)
        root_of, pipeline_in = cache(project_root), cache(self.workspace.pipeline)
        with progress("Checking", unit="files", show=show_progress) as advance:
            for entry, piped in self._entries(paths, survey):
                advance(1)
                path, folder = entry.path, entry.absolute.parent
                pipeline = pipeline_in(folder, entry.settings, self.switches)
                scan = None
                try:
                    review, reader = self._open(entry, piped, pipeline)
                    if reader and review.document:
                        if is_office(path.name):  # what it marks as code is left alone
                            pipeline = replace(pipeline, identifiers=False)
                        scan = pipeline.scan(review.document, reader)
                        survey.foreign += scan.is_foreign
                except (OSError, LikelierError) as error:
                    self.on_error(error)
                    survey.skipped["unreadable file"] += 1
                    continue
                if review.skipped:
                    survey.skipped[review.skipped] += 1
                else:
                    survey.read += 1
                if not (entry.named or piped) and review.skipped not in (None, UNREADABLE):
                    review = Review(path)  # it is only counted
                root = None if path == STDIN else root_of(folder)
                projects[root].append((review, pipeline, scan))
                survey.reviews.append(review)
            for root, files in projects.items():
                is_walked = list(map(absolute, paths)) == [root] and not self.selection.exclude
                _judge(files, Project(root, survey.entries if is_walked else None), self.confirm)
        named = {entry.path for entry in survey.entries if entry.named}
        survey.reviews = [r for r in survey.reviews if r.typos or r.skipped or r.path in named]
        return survey

    def stdin_path(self) -> Path:
        """The file that standard input stands for. A table's format shows in its bytes."""
        return STDIN if self.columns else self.selection.stdin_path()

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
        return document and replace(document, path=name)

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


def _judge(
    files: list[tuple[Review, Pipeline, Scan | None]], project: Project, confirm: bool
) -> None:
    """The whole project is counted, so that a file is judged the same alone as with the rest."""
    scans, context, folders = [scan for *_, scan in files if scan], Context(), set[Path]()
    has_names = any(pipeline.identifiers for _, pipeline, _ in files)
    if has_names or any(scan.places or scan.rule_findings for scan in scans):
        texts = project.texts(scan.document for scan in scans)
        parts = ProjectParts(texts) if has_names else None
        context = gather_context(scans, texts)._replace(confirm=confirm, parts=parts)
    for review, pipeline, scan in files:
        review.typos[:0] = pipeline.path_typos(review.path, context, folders)
        if scan:
            review.typos += pipeline.typos(scan, context)
