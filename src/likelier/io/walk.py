"""Which files to read: those named, and those that folders hold and nothing ignores."""

import io
import os
import re
import stat
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self

from likelier.io.settings import OWN_FILE, Settings, find_settings, settings_in

# Other people's work, a tool's output, or lists of names.
SKIPPED_FOLDERS = re.compile(
    r"\.(?!github$|gitlab$).*|node_modules|__pycache__|site-packages|_?vendor(?:ed)?"
    r"|third[-_]?party|.*\.(?:egg|dist)-info|__snapshots__"
)
SKIPPED_FILES = re.compile(
    r".*(?:\.lock|[.-]lock\.(?:json|ya?ml|hcl)|[.-]min\.(?:js|css)|_pb2\.pyi?)|go\.sum|\.mailmap"
    r"|.*\.(?:map|snap|patch|diff|log)"
    r"|(?:licen[cs]e|copying|authors|contributors)(?:-\w+)?(?:\.(?:txt|md|rst))?",
    re.I,
)
BOILERPLATE, IGNORED, IGNORED_FOLDER = "boilerplate file", "ignored file", "ignored folder"
FOLDER_MARKS = ("pyvenv.cfg", "CACHEDIR.TAG", "conda-meta")  # environments and caches
TABLE_SUFFIXES = {".csv", ".tsv", ".tab", ".psv", ".jsonl", ".ndjson", ".parquet", ".pq", ".xlsx"}


class Entry(NamedTuple):
    """A file to read, as the user would spell its path."""

    path: Path
    settings: Settings
    named: bool  # asked for by name, and not just found
    absolute: Path


class Rules:
    """Patterns in the syntax of .gitignore, and the absolute folder that they start from."""

    def __init__(self, folder: Path, lines: bytes) -> None:
        # Unlike ripgrep's matcher and pathspec, this one agrees with Git on `!` and on braces.
        from dulwich.ignore import Pattern, read_ignore_patterns
        from dulwich.wildmatch import MalformedPattern

        self.folder = folder
        self._patterns: list[Pattern] = []
        for line in read_ignore_patterns(io.BytesIO(lines)):
            with suppress(MalformedPattern):  # as in Git, a malformed pattern matches nothing
                self._patterns.insert(0, Pattern(line))

    @classmethod
    def of(cls, folder: Path, patterns: Iterable[str]) -> Self:
        """From the settings or the command line, and not from a file."""
        return cls(folder, os.fsencode("\n".join(patterns)))

    def match(self, place: Path, is_folder: bool = False) -> bool:
        """Whether they ignore an absolute path, or a folder that holds it."""
        return _hidden([self], place, is_folder)

    def verdict(self, place: Path, is_folder: bool) -> bool | None:
        """Whether the last pattern that matches ignores the path, or None if none does."""
        name = os.fsencode("/".join(place.parts[len(self.folder.parts) :]))
        return next((p.is_exclude for p in self._patterns if p.matches(name, is_folder)), None)


class Scope(NamedTuple):
    """What holds in a folder. Rules go from the top down."""

    settings: Settings
    gitignores: list[Rules]
    excludes: list[Rules]

    def inside(self, place: Path) -> "Scope":
        """The scope of a subfolder."""
        scope = self._replace(gitignores=self.gitignores + _gitignore(place))
        if self.settings.folder != place and (own := settings_in(place)):
            return Scope(own, scope.gitignores, self.excludes + _excluded(own))
        return scope

    def skips(self, place: Path, is_folder: bool) -> str | None:
        """What a path is, if that is a reason to leave it."""
        if _ignored(self.gitignores, place, is_folder) or _ignored(self.excludes, place, is_folder):
            return IGNORED_FOLDER if is_folder else IGNORED
        if not is_folder:
            return BOILERPLATE if SKIPPED_FILES.fullmatch(place.name) else None
        foreign = (
            SKIPPED_FOLDERS.fullmatch(place.name)
            or any(os.path.lexists(place / mark) for mark in FOLDER_MARKS)
            or os.path.isfile(place / ".git")  # noqa: PTH113 (a submodule; this never raises)
        )
        return "hidden or third-party folder" if foreign else None


def absolute(path: Path) -> Path:
    """The path with its folders resolved, but not a link at its end."""
    return path.resolve() if path.is_dir() else path.parent.resolve() / path.name


def is_table(path: Path) -> bool:
    """By its name alone."""
    return path.suffix.lower() in TABLE_SUFFIXES


def is_translation(path: Path) -> bool:
    """Whether it is a catalogue of gettext."""
    return path.suffix.lower() in (".po", ".pot")


def project_root(
    place: Path, marks: Sequence[str] = (".git", ".hg", "pyproject.toml", OWN_FILE)
) -> Path | None:
    """The nearest folder, from the absolute `place` up, that is a repository or a package."""
    return next((p for p in (place, *place.parents) if any((p / m).exists() for m in marks)), None)


def find_files(
    paths: Sequence[Path],
    on_error: Callable[[OSError], None],
    *,
    on_skip: Callable[[str], None] = lambda reason: None,
    force_exclude: bool = False,
    unwanted: Callable[[Path, bool], bool] | None = None,
    catalogues: bool = False,
) -> Iterator[Entry]:
    """Each file once, in order. A path that is named is read even if it is ignored.

    With `force_exclude`, a named file is read only if a walk of its project would find it.
    `unwanted` takes an absolute path and whether it is a folder, and rules out named ones too.
    With `catalogues`, gettext's files are found too.
    """

    def skips(scope: Scope, place: Path, is_folder: bool) -> str | None:
        is_catalogue = not (catalogues or is_folder) and is_translation(place)
        return scope.skips(place, is_folder) or (BOILERPLATE if is_catalogue else None)

    def walk(path: Path, place: Path, scope: Scope) -> Iterator[Entry]:
        try:
            children = sorted(os.scandir(path), key=lambda child: child.name)
            scope = scope.inside(place)
        except OSError as error:
            on_error(error)
            return
        for child in (child for child in children if child.name != ".git"):
            is_folder = child.is_dir(follow_symlinks=False) and not _is_junction(child)
            if unwanted and unwanted(place / child.name, is_folder):
                on_skip(IGNORED_FOLDER if is_folder else IGNORED)
            elif reason := skips(scope, place / child.name, is_folder):
                on_skip(reason)
            elif is_folder:
                yield from walk(path / child.name, place / child.name, scope)
            elif child.is_file(follow_symlinks=False):
                yield Entry(path / child.name, scope.settings, False, place / child.name)
            else:  # what a link points to is either found anyway, or not ours to rewrite
                on_skip("symbolic link" if child.is_symlink() else "special file")

    def entries(path: Path) -> Iterator[Entry]:
        place = absolute(path)
        if unwanted and unwanted(place, path.is_dir()):
            on_skip(IGNORED_FOLDER if path.is_dir() else IGNORED)
        elif path.is_dir():
            settings, *above = _scope(place, find_settings(place))
            lifted = ([r for r in rules if not r.match(place, True)] for rules in above)
            yield from walk(path, place, Scope(settings, *lifted))
        elif not force_exclude:
            yield Entry(path, find_settings(place.parent), True, place)
        else:
            scope = _scope(place, find_settings(place.parent))
            folders = place.parent.relative_to(project_root(place.parent) or place.parent).parts
            hidden = any(_hidden(r, place, False) for r in (scope.gitignores, scope.excludes))
            if hidden or any(map(SKIPPED_FOLDERS.fullmatch, folders)):
                on_skip(IGNORED)
            elif reason := skips(scope, place, is_folder=False):
                on_skip(reason)
            else:
                yield Entry(path, scope.settings, False, place)

    if len(paths) == 1:  # a walk follows no link, so it meets nothing twice
        yield from entries(paths[0])
        return
    seen = set()
    for entry in (entry for path in paths for entry in entries(path)):
        if (real := os.path.realpath(entry.path)) not in seen:
            seen.add(real)
            yield entry


def _is_junction(child: os.DirEntry[str]) -> bool:
    """A link to a folder, which Windows lists as the folder itself."""
    if sys.platform == "win32":
        return child.stat(follow_symlinks=False).st_reparse_tag == stat.IO_REPARSE_TAG_MOUNT_POINT
    return False


def _ignored(rules: list[Rules], place: Path, is_folder: bool) -> bool:
    """The deepest rules that say anything about a path decide."""
    for each in reversed(rules):
        if (verdict := each.verdict(place, is_folder)) is not None:
            return verdict
    return False


def _hidden(rules: list[Rules], place: Path, is_folder: bool) -> bool:
    """Whether a path is ignored, or a folder above it is."""
    rules = [each for each in rules if each.folder in place.parents]
    return bool(rules) and (_ignored(rules, place, is_folder) or _hidden(rules, place.parent, True))


def _scope(place: Path, settings: Settings) -> Scope:
    """The rules of the folders above `place`, from the top of its repository or project down."""
    top = project_root(place, [".git"]) or project_root(place)
    above = [folder for folder in reversed(place.parents) if top and folder.is_relative_to(top)]
    return Scope(settings, [r for folder in above for r in _gitignore(folder)], _excluded(settings))


def _gitignore(folder: Path) -> list[Rules]:
    files = filter(Path.is_file, (folder / ".git/info/exclude", folder / ".gitignore"))
    return [Rules(folder, file.read_bytes().removeprefix(b"\xef\xbb\xbf")) for file in files]


def _excluded(settings: Settings) -> list[Rules]:
    folder, patterns = settings.folder, settings.exclude
    return [Rules.of(folder, patterns)] if folder and patterns else []
