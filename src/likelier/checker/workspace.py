"""What a front end holds: its options, and through them each file's corrector and pipeline."""

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from likelier.checker.document import Document
from likelier.checker.files.project import Project
from likelier.checker.files.triage import triage
from likelier.checker.pipeline import Pipeline, Review, gather_context
from likelier.checker.rules import SPELLING_ONLY, Switches
from likelier.errors import LikelierError
from likelier.io.files import STDIN, version
from likelier.io.projects import confined, project_root
from likelier.io.settings import WORD_FILE, Settings, add_word, read_words, settings_for
from likelier.io.walk import absolute
from likelier.spelling import Corrector

CORRECTORS_KEPT = 64
FILES_NAMED = 5


class Workspace:
    """It may live long: edits to settings and lists of words count at once.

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
        self.explains = False  # whether each typo gets its explanation
        self._noted, self._untold = set[object](), list[tuple[str, Path] | str]()
        self._loaded = lru_cache(CORRECTORS_KEPT)(self._load)

    def changed(self, **options: object) -> "Workspace":
        """A workspace with some other options."""
        other = object.__new__(Workspace)
        vars(other).update(vars(self), **options, _loaded=lru_cache(CORRECTORS_KEPT)(other._load))
        return other

    def corrector(self, path: Path = STDIN) -> Corrector:
        """The corrector for a file. Standard input takes that of the working folder."""
        return self.pipeline_for(path).corrector

    def pipeline_for(self, path: Path = STDIN) -> Pipeline:
        """The pipeline that fixes a file."""
        return self.pipeline(absolute(path).parent, settings_for(absolute(path)))

    def pipeline(
        self, folder: Path, settings: Settings, switches: Switches = SPELLING_ONLY
    ) -> Pipeline:
        """The pipeline for the files of an absolute folder, which has these settings."""
        self.note_other_checkers(settings)
        return Pipeline(
            self._loaded(settings, self.word_files(folder, settings)),
            settings.identifiers if switches.identifiers is None else switches.identifiers,
            settings.strict if switches.strict is None else switches.strict,
            explains=self.explains,
            settings=settings,
        )

    def note_other_checkers(self, settings: Settings) -> None:
        """Keep what the user should be told of the other checkers' part in some settings."""
        for layer in settings.layers if settings.other_checkers else ():
            if layer.tool and not layer.is_list:
                new = [
                    n for n in layer.faults or [(layer.tool, layer.file)] if n not in self._noted
                ]
                self._noted.update(new)
                self._untold += new

    def notes(self) -> list[str]:
        """Which other checkers' settings were read, and what was passed over. Each comes once."""
        untold, self._untold = self._untold, []
        read = [f"{note[1]} ({note[0]})" for note in untold if isinstance(note, tuple)]
        if len(read) > FILES_NAMED:
            read[FILES_NAMED:] = [f"and {len(read) - FILES_NAMED} more"]
        line = f"Also read {', '.join(read)}. The setting other-checkers = false turns this off."
        lines = [line] * bool(read) + [note for note in untold if isinstance(note, str)]
        return [line.replace(f" {Path.cwd().resolve()}{os.sep}", " ") for line in lines]

    def review_document(self, document: Document) -> Review:
        """The review of a document that stands in for its file, which need not exist."""
        path, reader = document.path, triage(document, named=True)
        if isinstance(reader, str):
            return Review(path, document, skipped=reader)
        pipeline = self.pipeline_for(path)
        scan = pipeline.scan(document, reader)
        texts = Project(project_root(absolute(path).parent)).texts([document])
        return Review(path, document, pipeline.typos(scan, gather_context([scan], texts)))

    def word_files(self, folder: Path, settings: Settings) -> tuple[tuple[Path, object], ...]:
        """The lists of words that count in an absolute folder, each with its version."""
        files = *settings.word_files_for(folder), *self.words
        return tuple((file, version(file)) for file in files)

    def word_file(self, path: Path) -> Path:
        """Where words are added for the project that holds `path`. It need not exist."""
        folder = absolute(path).parent
        settings = settings_for(absolute(path))
        new = (settings.folder or project_root(folder) or folder) / WORD_FILE
        return next(iter(settings.word_files_for(folder)), None) or confined(new, new.parent)

    def accept(self, word: str, path: Path) -> Path | None:
        """Add a word for the project that holds `path`. Returns its word file, if that changed."""
        file = self.word_file(path)
        return file if add_word(file, word) else None

    def _load(self, settings: Settings, files: tuple[tuple[Path, object], ...]) -> Corrector:
        confidence = settings.confidence if self.confidence is None else self.confidence
        corrector = Corrector.load(
            self.model or settings.model, self.channel or settings.channel, confidence
        )
        personal = [*settings.words, *(word for file, _ in files for word in read_words(file))]
        meant = {word for _, phrase in settings.corrections for word in phrase.split()}
        personal += (word for word in meant if word not in corrector)
        corrector = corrector.with_words(personal) if personal else corrector
        if settings.neural if self.neural is None else self.neural:
            return corrector.with_neural(self.neural_model or _network_of(settings))
        return corrector


def _network_of(settings: Settings) -> str | None:
    """The neural model that settings name. They may start the download of a default alone."""
    from likelier.spelling.engines.neural import hub

    name = settings.neural_model
    if not name or Path(name).is_absolute() or name in (hub.ENGLISH, hub.CHINESE):
        return name
    hub.require_extra()
    from huggingface_hub import errors, try_to_load_from_cache

    with suppress(errors.HFValidationError):
        if isinstance(config := try_to_load_from_cache(name, "config.json"), str):
            return str(Path(config).parent)
    raise LikelierError(
        f"The settings in {settings.folder} name the neural model {name}, which is not on this "
        f"machine. To download it, run once: likelier check --neural-model {name} FILE"
    )
