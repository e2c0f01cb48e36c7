"""Settings are made of layers: each file's and each override's, from the top folder down."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from likelier.io.patterns import Patterns
from likelier.io.projects import confined
from likelier.io.settings.words import WORD_FILE

# A layer adds to these fields, and replaces the others.
ADDED = ("words", "exclude", "columns")


class Layer(NamedTuple):
    """What one table of settings asks for, by the names of the fields of `Settings`."""

    file: Path
    values: dict[str, Any]
    paths: Patterns | None = None  # an override holds only for these


@dataclass(frozen=True)
class Settings:
    """What holds in a folder, or for one file. Paths are absolute."""

    folder: Path | None = None  # of the nearest file of settings
    model: str = "en"
    channel: str = "learned"
    neural: bool = False
    neural_model: str | None = None
    confidence: float | None = None
    words: tuple[str, ...] = ()
    word_files: tuple[Path, ...] = ()  # the nearest first
    exclude: tuple[Patterns, ...] = ()  # from the top down
    identifiers: bool = False
    strict: bool = False
    since: str | None = None
    stdin_filename: Path | None = None
    columns: tuple[tuple[Patterns, tuple[str, ...]], ...] = ()  # some tables, and their columns
    inherit: bool = True
    layers: tuple[Layer, ...] = field(default=(), hash=False, repr=False)

    def below(self, layers: Iterable[Layer]) -> "Settings":
        """The settings of a subfolder that has these layers of its own."""
        if not (layers := tuple(layers)):
            return self
        inherits = all(layer.values.get("inherit", True) for layer in layers)
        return _merged(self.layers + layers if inherits else layers)

    def for_file(self, path: Path) -> "Settings":
        """A folder's settings with the overrides that match the absolute path of a file in it."""
        matched = tuple(at for at, paths in self._overrides if paths.match(path))
        if matched and matched not in self._overridden:
            self._overridden[matched] = _merged(self.layers, frozenset(matched))
        return self._overridden[matched] if matched else self

    def word_files_for(self, folder: Path) -> tuple[Path, ...]:
        """Those of the settings, and then each WORD_FILE in or above the absolute `folder`."""
        found = filter(Path.is_file, (above / WORD_FILE for above in upward(folder)))
        return (*self.word_files, *(confined(file, file.parent) for file in found))

    @cached_property
    def _overrides(self) -> list[tuple[int, Patterns]]:
        return [(at, layer.paths) for at, layer in enumerate(self.layers) if layer.paths]

    @cached_property
    def _overridden(self) -> dict[tuple[int, ...], "Settings"]:
        return {}


def upward(folder: Path) -> Iterator[Path]:
    """A folder and those above it, within its repository."""
    for above in (folder, *folder.parents):
        yield above
        if (above / ".git").exists():
            return


def _merged(layers: tuple[Layer, ...], overrides: frozenset[int] = frozenset()) -> Settings:
    """Of the layers that have paths, only those whose indices are in `overrides` count."""
    active = [layer for at, layer in enumerate(layers) if not layer.paths or at in overrides]
    given: dict[str, list[Any]] = {}
    for layer in active:
        for name, value in layer.values.items():
            given.setdefault(name, []).append(value)
    return Settings(layers=layers, **{name: _joined(name, each) for name, each in given.items()})


def _joined(name: str, values: list[Any]) -> Any:
    if name == "word_files":
        return tuple(file for files in reversed(values) for file in files)
    if name in ADDED:
        return tuple(item for items in values for item in items)
    return values[-1]
