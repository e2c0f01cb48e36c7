"""What a front end holds: the options, and through them every file's settings and typos."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path

from likelier.checker.document import Document
from likelier.checker.files.project import Project
from likelier.checker.files.triage import BINARY, HEAD_BYTES, TABLE, triage
from likelier.checker.review import Draft, Review, judge
from likelier.errors import LikelierError
from likelier.io.files import STDIN, version
from likelier.io.settings import WORD_FILE, Settings, add_word, find_settings, read_words
from likelier.io.walk import Entry, absolute, find_files, is_table, project_root
from likelier.runtime.progress import progress
from likelier.spelling import Corrector

CORRECTORS_KEPT, PROJECTS_KEPT = 64, 4


@dataclass
class Survey:
    """A review of each named file and of each that may have a typo, and a count of all."""

    reviews: list[Review] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)  # every file that is not ignored
    read: int = 0
    skipped: Counter[str] = field(default_factory=Counter)


class Workspace:
    """Checks files and unsaved texts. It may live long: edits to settings and words count at once.

    `words` files add to each file's settings, and the other options override them.
    """

    def __init__(
        self,
        model: str | None = None,
        channel: str | None = None,
        words: Sequence[Path] = (),
        encoding: str | None = None,
        confidence: float | None = None,
        neural: bool | None = None,
        neural_model: str | None = None,
    ) -> None:
        self.model, self.channel, self.words, self.encoding = model, channel, words, encoding
        self.confidence, self.neural_model = confidence, neural_model
        self.neural = True if neural is None and neural_model else neural
        self._loaded = lru_cache(CORRECTORS_KEPT)(self._load)
        self._project = lru_cache(PROJECTS_KEPT)(Project)

    def corrector(self, path: Path = STDIN) -> Corrector:
        """The corrector for a file. Standard input takes that of the working folder."""
        folder = absolute(path).parent
        return self._corrector(folder, find_settings(folder))

    def review_document(self, document: Document) -> Review:
        """The review of a document that stands in for its file, which need not exist."""
        path = document.path
        reader = TABLE if is_table(path) else triage(document, named=True)
        if isinstance(reader, str):
            return Review(path, document, skipped=reader)
        draft = Draft(document, reader, self.corrector(path))
        if draft.places:
            root = None if path == STDIN else project_root(absolute(path).parent)
            judge([draft], self._project(root))
        return draft.review

    def survey(
        self,
        paths: Sequence[Path],
        on_error: Callable[[Exception], None],
        *,
        force_exclude: bool = False,
        unwanted: Callable[[Path, bool], bool] | None = None,
        show_progress: bool = False,
    ) -> Survey:
        """Review files and folders. A file that fails goes to `on_error`, and the rest go on."""
        survey = Survey()
        drafts: defaultdict[Path | None, list[Draft]] = defaultdict(list)
        clean: defaultdict[Path | None, list[Document]] = defaultdict(list)
        root_of, corrector_in = cache(project_root), cache(self._corrector)
        resolved = cache(Path.resolve)

        def skip(reason: str) -> None:
            survey.skipped[reason] += 1

        with progress("Checking", unit="files", show=show_progress) as advance:
            for entry in find_files(
                paths,
                on_error,
                on_skip=skip,
                force_exclude=force_exclude,
                unwanted=unwanted,
                on_translation=survey.entries.append,
            ):
                survey.entries.append(entry)
                advance(1)
                folder = resolved(entry.path.parent)
                corrector = corrector_in(folder, entry.settings)
                try:
                    draft = self._draft(entry, corrector)
                except (OSError, LikelierError) as error:
                    on_error(error)
                    draft = Review(entry.path)
                if isinstance(draft, Review):
                    skip(draft.skipped or "unreadable file")
                    if entry.named and draft.skipped:
                        survey.reviews.append(draft)
                    continue
                survey.read += 1
                root = None if entry.path == STDIN else root_of(folder)
                if draft.places:
                    drafts[root].append(draft)
                else:
                    clean[root].append(draft.document)
                if entry.named or draft.places:
                    survey.reviews.append(draft.review)
            for root, project in drafts.items():
                judge(project, self._project(root), clean[root])
        return survey

    def word_file(self, path: Path) -> Path:
        """Where words are added for the project that holds `path`. It need not exist."""
        folder = absolute(path).parent
        settings = find_settings(folder)
        new = (settings.folder or project_root(folder) or folder) / WORD_FILE
        return next(iter(settings.word_files_for(folder)), new)

    def accept(self, word: str, path: Path) -> Path | None:
        """Add a word for the project that holds `path`. Returns its word file, if that changed."""
        file = self.word_file(path)
        return file if add_word(file, word) else None

    def _draft(self, entry: Entry, corrector: Corrector) -> Draft | Review:
        """A file's findings, or the review that says why it is skipped."""
        path = entry.path
        if is_table(path):
            return Review(path, skipped=TABLE)
        document = (
            Document.read(path, self.encoding)
            if entry.named
            else Document.read(path, size=HEAD_BYTES)
        )
        reader = triage(document, named=entry.named) if document else BINARY
        if isinstance(reader, str):
            return Review(path, document, skipped=reader)
        if not entry.named and (self.encoding or path.stat().st_size > HEAD_BYTES):
            document = Document.read(path, self.encoding)
        return Draft(document, reader, corrector) if document else Review(path, skipped=BINARY)

    def _corrector(self, folder: Path, settings: Settings) -> Corrector:
        files = (*settings.word_files_for(folder), *self.words)
        return self._loaded(settings, files, tuple(map(version, files)))

    def _load(self, settings: Settings, files: tuple[Path, ...], versions: object) -> Corrector:
        confidence = settings.confidence if self.confidence is None else self.confidence
        corrector = Corrector.load(
            self.model or settings.model, self.channel or settings.channel, confidence
        )
        personal = [*settings.words, *(word for file in files for word in read_words(file))]
        corrector = corrector.with_words(personal) if personal else corrector
        if settings.neural if self.neural is None else self.neural:
            return corrector.with_neural(self.neural_model or settings.neural_model)
        return corrector
