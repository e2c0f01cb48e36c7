"""The calls that check a text or a word. A text gets the findings of `likelier check -`."""

import time
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from threading import Lock

from likelier.checker.document import Document
from likelier.checker.output.explanations import as_record
from likelier.checker.pipeline import Pipeline
from likelier.checker.rules import Switches
from likelier.checker.typos import MISSPELLING, UNKNOWN_WORD, Typo, edits_of
from likelier.checker.workspace import Workspace
from likelier.choices import Choices, rank
from likelier.errors import LikelierError
from likelier.io.decoding import UTF_8
from likelier.io.files import STDIN
from likelier.io.settings import settings_for
from likelier.prose import PLAIN_TEXT
from likelier.servers.lsp.actions import is_word
from likelier.servers.web.calls import Json, Parameters
from likelier.servers.web.languages import Languages
from likelier.servers.web.offsets import in_utf16
from likelier.spelling.decision import BEST_GUESS
from likelier.spelling.engines import MAX_SUGGESTIONS
from likelier.spelling.results import apply_edits

KEPT = 8  # pairs of a model and a confidence
LONGEST_WORD = 100
READINGS = 6  # that are sent of each explanation, besides the word as typed


class Texts:
    """Checks with the settings and words of an absolute `folder`, which count within a second."""

    def __init__(self, workspace: Workspace, folder: Path, choices: Choices | None = None) -> None:
        self.workspace, self.folder, self.choices = workspace, folder, choices
        self._workspaces = lru_cache(KEPT)(workspace.changed)
        self._pipelines = lru_cache(KEPT)(self._pipeline)
        self._adding = Lock()
        self._quick: dict[str | None, int] = {}  # when each model was last seen to be so
        own = self.pipeline().corrector.language
        self.languages = Languages(workspace.model or settings_for(folder / STDIN).model, own)

    def pipeline(self, model: str | None = None, confidence: float | None = None) -> Pipeline:
        return self._pipelines(model, confidence, int(time.monotonic()))

    def _pipeline(self, model: str | None, confidence: float | None, second: int) -> Pipeline:
        options = {"model": model, "confidence": confidence}
        workspace = self._workspaces(**{name: value for name, value in options.items() if value})
        found = workspace.pipeline(self.folder, settings_for(self.folder / STDIN), Switches(False))
        if not confidence and found.corrector.language == "en" and not found.corrector._network:
            self._quick[model] = second
        return found

    def is_quick(self, sent: Parameters) -> bool:
        """Whether a request needs only an English model that is loaded, and is not neural."""
        _, model = self.languages.choose(sent.text("language", "auto"))
        is_usual = sent.given.keys().isdisjoint(("confidence", "preferredVariants"))
        return is_usual and self._quick.get(model) == int(time.monotonic())

    def _asked(self, sent: Parameters) -> Pipeline:
        _, model = self.languages.choose(sent.text("language", "auto"))
        has_own = "confidence" in sent.given
        return self.pipeline(model, sent.number("confidence", BEST_GUESS, 1) if has_own else None)

    def check(self, sent: Parameters) -> Json:
        text = sent.text("text")
        typos, units = typos_in(text, self._asked(sent).changed(explains=True)), in_utf16(text)
        return {"findings": [finding_record(typo, units) for typo in typos]}

    def fix(self, sent: Parameters) -> Json:
        text = sent.text("text")
        return {"text": apply_edits(text, edits_of(typos_in(text, self._asked(sent))))}

    def suggest(self, sent: Parameters) -> Json:
        word, corrector = sent.text("word"), self._asked(sent).corrector
        found = corrector.suggest(word, sent.whole("n", 1, MAX_SUGGESTIONS, 5))
        return {"known": word in corrector, "suggestions": [each._asdict() for each in found]}

    def did_you_mean(self, sent: Parameters) -> Json:
        if (choices := sent.given.get("choices", self.choices)) is None:
            raise LikelierError("Send a list of choices, or start the server with --choices FILE.")
        found = rank(sent.text("word"), choices, sent.whole("n", 1, MAX_SUGGESTIONS, 5))
        return {"matches": [match._asdict() for match in found]}

    def add_word(self, sent: Parameters) -> Json:
        return self.accept(sent.text("word"), self.folder / STDIN)

    def accept(self, word: str, path: Path) -> Json:
        """Add a word for the project that holds `path`, and name its list."""
        if not is_word(word) or len(word) > LONGEST_WORD:
            raise LikelierError("A list of words takes one word, with no comma or #.")
        with self._adding:
            self.workspace.accept(word, path)
        self._pipelines.cache_clear()
        return {"file": self.workspace.word_file(path).name}


def typos_in(text: str, pipeline: Pipeline) -> list[Typo]:
    return pipeline.typos_alone(Document(STDIN, text, UTF_8), PLAIN_TEXT)


def finding_record(typo: Typo, units: Callable[[int], int]) -> Json:
    """A typo for the page."""
    if explanation := as_record(typo):
        rows = enumerate(explanation["readings"])
        explanation["readings"] = [
            row for i, row in rows if i < READINGS or row["word"] == typo.word
        ]
    return {
        "start": units(typo.start),
        "end": units(typo.end),
        "word": typo.word,
        "rule": typo.rule,
        "probability": typo.probability,
        "correction": typo.correction,
        "obstacle": typo.obstacle,
        "can_add": typo.rule in (MISSPELLING, UNKNOWN_WORD) and is_word(typo.word),
        "suggestions": [suggestion._asdict() for suggestion in typo.suggestions],
        "explanation": explanation,
    }
