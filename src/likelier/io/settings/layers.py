"""Settings are made of layers: each file's and each override's, from the top folder down."""

import os
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from likelier.io.patterns import Patterns
from likelier.io.projects import confined
from likelier.io.settings.words import WORD_FILE

# A layer adds to these fields, and replaces the others.
ADDED = ("words", "exclude", "columns")
SETS = ("ignored_words", "ignored_lines")
LONGEST_CORRECTION = 100


class Layer(NamedTuple):
    """What one table of settings asks for, by the names of the fields of `Settings`."""

    file: Path
    values: dict[str, Any]
    paths: Patterns | None = None  # an override holds only for these
    tool: str = ""  # the other checker whose settings these are
    is_list: bool = False  # its file is no more than a list that some settings name
    faults: tuple[str, ...] = ()  # what was passed over in another checker's settings, and why


class _Values(NamedTuple):
    folder: Path | None = None  # of the nearest file of settings
    model: str = "en"
    channel: str = "learned"
    neural: bool = False
    neural_model: str | None = None
    confidence: float | None = None
    words: tuple[str, ...] = ()
    word_files: tuple[Path, ...] = ()  # the nearest first
    exclude: tuple[Patterns, ...] = ()  # from the top down
    identifiers: bool = True
    strict: bool = False
    since: str | None = None
    stdin_filename: Path | None = None
    columns: tuple[tuple[Patterns, tuple[str, ...]], ...] = ()  # some tables, and their columns
    corrections: frozenset[tuple[str, str]] = frozenset()  # with no value, a word is only reported
    ignore_patterns: tuple[str, ...] = ()
    inherit: bool = True
    other_checkers: bool = True
    # The rest come from other checkers. Their words are often typos, so none is suggested.
    ignored_words: frozenset[str] = frozenset()  # one in lower case stands for any case
    ignored_lines: frozenset[str] = frozenset()
    line_patterns: tuple[str, ...] = ()  # these search a finding's line,
    word_patterns: tuple[str, ...] = ()  # its word,
    name_patterns: tuple[str, ...] = ()  # and the identifier that holds it
    file_names: bool = True  # whether they are checked along with other names
    layers: tuple[Layer, ...] = ()


class Settings(_Values):
    """What holds in a folder, or for one file. Paths are absolute."""

    def __hash__(self) -> int:
        return hash(self[:-1])  # a layer has none

    def below(self, layers: Iterable[Layer]) -> "Settings":
        """The settings of a subfolder that has these layers of its own."""
        if not (layers := tuple(layers)):
            return self
        return _merged(self.layers + layers if last_value(layers, "inherit", True) else layers)

    def for_file(self, path: Path) -> "Settings":
        """A folder's settings with the overrides that match the absolute path of a file in it."""
        matched = tuple(at for at, paths in self._overrides if paths.match(path))
        if matched and matched not in self._overridden:
            self._overridden[matched] = _merged(self.layers, frozenset(matched))
        return self._overridden[matched] if matched else self

    def word_files_for(self, folder: Path) -> tuple[Path, ...]:
        """Those of the settings, and then each WORD_FILE in or above the absolute `folder`."""
        names = (f"{above}{os.sep}{WORD_FILE}" for above in _upward(str(folder)))
        found = map(Path, filter(os.path.isfile, names))
        return (*self.word_files, *(confined(file, file.parent) for file in found))

    @property
    def has_conventions(self) -> bool:
        """Whether they correct or spare anything that a corrector alone would not."""
        patterns = self.ignore_patterns, self.line_patterns, self.word_patterns, self.name_patterns
        return any((self.corrections, self.ignored_words, self.ignored_lines, *patterns))

    @cached_property
    def lists(self) -> set[Path]:
        """The real paths of the lists that they name, which are not text to check."""
        named = (layer.file for layer in self.layers if layer.is_list)
        return {file.resolve() for file in (*self.word_files, *named)}

    @cached_property
    def _overrides(self) -> list[tuple[int, Patterns]]:
        return [(at, layer.paths) for at, layer in enumerate(self.layers) if layer.paths]

    @cached_property
    def _overridden(self) -> dict[tuple[int, ...], "Settings"]:
        return {}


def is_safe_to_write(correction: str) -> bool:
    """It may come from a stranger, so it must not end a comment or a line, or start a formula."""
    signs = re.sub(r"[^\0-\x7f]|[\w .,;:!?()&+#/-]|'(?!')", "", correction)
    is_plain = not signs and correction.isprintable() and not correction.startswith(("+", "-"))
    return is_plain and len(correction) <= LONGEST_CORRECTION


def upward(folder: Path) -> Iterator[Path]:
    """A folder and those above it, within its repository."""
    return map(Path, _upward(str(folder)))


def _upward(folder: str) -> Iterator[str]:
    """By strings, since this is asked of every folder and paths are slow."""
    below = ""
    while folder != below:
        yield folder
        if os.access(f"{folder}{os.sep}.git", os.F_OK):
            return
        below, folder = folder, os.path.dirname(folder)  # noqa: PTH120


def last_value(layers: Iterable[Layer], name: str, default: Any) -> Any:
    return [default, *(layer.values[name] for layer in layers if name in layer.values)][-1]


def _merged(layers: tuple[Layer, ...], overrides: frozenset[int] = frozenset()) -> Settings:
    """Of the layers that have paths, only those whose indices are in `overrides` count."""
    active = [layer for at, layer in enumerate(layers) if not layer.paths or at in overrides]
    if not last_value(active, "other_checkers", True):
        active = [layer for layer in active if not layer.tool]
    given: dict[str, list[Any]] = {}
    for layer in active:
        for name, value in layer.values.items():
            given.setdefault(name, []).append(value)
    return Settings(layers=layers, **{name: _joined(name, each) for name, each in given.items()})


def _joined(name: str, values: list[Any]) -> Any:
    if name == "word_files":
        return tuple(file for files in reversed(values) for file in files)
    if name == "corrections":
        return frozenset({key: v for pairs in values for key, v in pairs.items()}.items())
    if name in SETS:
        return frozenset().union(*values)
    if name.endswith("_patterns"):
        return tuple(dict.fromkeys(pattern for patterns in values for pattern in patterns))
    if name in ADDED:
        return tuple(item for items in values for item in items)
    return values[-1]
