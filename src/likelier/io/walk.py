"""Which files to read: those named, and those that folders hold and nothing ignores."""

import os
import re
import stat
import sys
from collections.abc import Callable, Container, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from likelier.io.files import STDIN
from likelier.io.patterns import Patterns, is_hidden, is_ignored
from likelier.io.projects import project_root, project_top
from likelier.io.settings import Settings, find_settings, layers_in
from likelier.io.settings.layers import Layer
from likelier.runtime.regex import lazy_regex

# Other people's work, a tool's output, or lists of names.
SKIPPED_FOLDERS = lazy_regex(
    r"\.(?!github$|gitlab$).*|node_modules|__pycache__|site-packages|_?vendor(?:ed)?"
    r"|third[-_]?party|.*\.(?:egg|dist)-info|__snapshots__"
)
SKIPPED_FILES = lazy_regex(
    r".*(?:\.lock|[.-]lock\.(?:json|ya?ml|hcl)|[.-]min\.(?:js|css)|_pb2\.pyi?)|go\.sum|\.mailmap"
    r"|.*\.(?:map|snap|patch|diff|log)"
    r"|(?:licen[cs]e|copying|authors|contributors)(?:-\w+)?(?:\.(?:txt|md|rst))?",
    re.I,
)
BOILERPLATE, IGNORED, IGNORED_FOLDER = "boilerplate file", "ignored file", "ignored folder"
FOLDER_MARKS = ("pyvenv.cfg", "CACHEDIR.TAG", "conda-meta")  # environments and caches
TABLE_SUFFIXES = ".csv", ".tsv", ".tab", ".psv", ".jsonl", ".ndjson", ".parquet", ".pq", ".xlsx"


class Entry(NamedTuple):
    """A file to read. Its `path` is as the user would spell it, and the others are absolute."""

    path: Path
    settings: Settings
    named: bool  # asked for by name, and not just found
    absolute: Path
    start: Path  # of the walk that found it, or would have
    top: Path | None  # of the project around `start`


class Scope(NamedTuple):
    """What holds in a folder. Patterns go from the top down."""

    settings: Settings
    gitignores: list[Patterns]
    excludes: list[Patterns]

    def inside(self, folder: Path, names: Container[str], layers: Sequence[Layer]) -> "Scope":
        """The scope of a subfolder, which holds these names and layers of settings."""
        has_own = ".gitignore" in names or ".git" in names
        gitignores = self.gitignores + _gitignore(folder) if has_own else self.gitignores
        if not layers:
            return Scope(self.settings, gitignores, self.excludes)
        settings = self.settings.below(layers)
        lifted = {*self.settings.exclude} - {*self.excludes}
        return Scope(settings, gitignores, [p for p in settings.exclude if p not in lifted])

    def skips(self, path: Path, is_folder: bool, catalogues: bool) -> str | None:
        """What an absolute path is, if that is a reason to leave it."""
        patterns = filter(None, (self.gitignores, self.excludes))
        if any(is_ignored(each, path.parts, is_folder) for each in patterns):
            return IGNORED_FOLDER if is_folder else IGNORED
        if not is_folder:
            unwanted = SKIPPED_FILES.fullmatch(path.name) or (not catalogues and is_catalogue(path))
            return BOILERPLATE if unwanted else None
        foreign = (
            SKIPPED_FOLDERS.fullmatch(path.name)
            or any(os.path.lexists(f"{path}{os.sep}{mark}") for mark in FOLDER_MARKS)
            or os.path.isfile(f"{path}{os.sep}.git")  # noqa: PTH113 (a submodule; never raises)
        )
        return "hidden or third-party folder" if foreign else None


def absolute(path: Path) -> Path:
    """The path with its folders resolved, but not a link at its end."""
    return path.resolve() if path.is_dir() else path.parent.resolve() / path.name


def is_table(path: Path) -> bool:
    """By its name alone."""
    return path.name.lower().endswith(TABLE_SUFFIXES, 1)


def is_catalogue(path: Path) -> bool:
    """Whether it holds gettext's messages."""
    return path.name.lower().endswith((".po", ".pot"), 1)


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

    settings_in = cache(find_settings)

    def children(
        path: Path, folder: Path, scope: Scope, is_start: bool = False
    ) -> list[tuple[os.DirEntry[str], Path, Path, Scope]]:
        """Last first, for a stack."""
        try:
            found = sorted(os.scandir(path), key=lambda child: child.name, reverse=True)
            names = {child.name for child in found}
            layers = [] if is_start else layers_in(folder, names, scope.settings)
            scope = scope.inside(folder, names, layers)
        except OSError as error:
            on_error(error)
            return []
        return [(each, path, folder / each.name, scope) for each in found if each.name != ".git"]

    def walk(path: Path, start: Path, scope: Scope) -> Iterator[Entry]:
        top, pending = project_top(start), children(path, start, scope, is_start=True)
        while pending:  # folders may nest deeper than Python's calls
            child, above, real, scope = pending.pop()
            is_folder = child.is_dir(follow_symlinks=False) and not _is_junction(child)
            if unwanted and unwanted(real, is_folder):
                on_skip(IGNORED_FOLDER if is_folder else IGNORED)
            elif reason := scope.skips(real, is_folder, catalogues):
                on_skip(reason)
            elif is_folder:
                pending += children(above / child.name, real, scope)
            elif child.is_file(follow_symlinks=False):
                settings = scope.settings.for_file(real)
                yield Entry(above / child.name, settings, False, real, start, top)
            else:  # what a link points to is either found anyway, or not ours to rewrite
                on_skip(_irregular(child))

    def entries(path: Path) -> Iterator[Entry]:
        real = absolute(path)
        if unwanted and unwanted(real, path.is_dir()):
            on_skip(IGNORED_FOLDER if path.is_dir() else IGNORED)
        elif path.is_dir():
            settings, *above = _scope(real, settings_in(real))
            lifted = ([p for p in patterns if not p.match(real, True)] for patterns in above)
            yield from walk(path, real, Scope(settings, *lifted))
        elif not force_exclude or path == STDIN:
            yield Entry(
                path, settings_in(real.parent).for_file(real), True, real, real.parent, None
            )
        else:
            scope, top = _scope(real, settings_in(real.parent)), project_top(real.parent)
            here = Path.cwd().resolve()
            start = top or (here if real.is_relative_to(here) else real.parent)
            hidden = any(is_hidden(p, real, False) for p in (scope.gitignores, scope.excludes))
            if hidden or any(map(SKIPPED_FOLDERS.fullmatch, real.parent.relative_to(start).parts)):
                on_skip(IGNORED)
            elif reason := scope.skips(real, False, catalogues):
                on_skip(reason)
            elif path.is_symlink() or (path.exists() and not path.is_file()):
                on_skip(_irregular(path))
            else:
                yield Entry(path, scope.settings.for_file(real), False, real, start, top)

    if len(paths) == 1:  # a walk follows no link, so it meets nothing twice
        yield from entries(paths[0])
        return
    seen = set()
    for entry in (entry for path in paths for entry in entries(path)):
        if (real := os.path.realpath(entry.path)) not in seen:
            seen.add(real)
            yield entry


def _irregular(file: Path | os.DirEntry[str]) -> str:
    return "symbolic link" if file.is_symlink() else "special file"


def _is_junction(child: os.DirEntry[str]) -> bool:
    """A link to a folder, which Windows lists as the folder itself."""
    if sys.platform == "win32":
        return child.stat(follow_symlinks=False).st_reparse_tag == stat.IO_REPARSE_TAG_MOUNT_POINT
    return False


def _scope(path: Path, settings: Settings) -> Scope:
    """The patterns of the folders above `path`, from the top of its repository or project down."""
    top = project_root(path, [".git"]) or project_root(path)
    above = [folder for folder in reversed(path.parents) if top and folder.is_relative_to(top)]
    return Scope(settings, [p for folder in above for p in _gitignore(folder)], [*settings.exclude])


def _gitignore(folder: Path) -> list[Patterns]:
    """Like Git, it follows no link to a .gitignore."""
    files = filter(Path.is_file, (folder / ".git/info/exclude", folder / ".gitignore"))
    texts = (file.read_bytes() for file in files if not file.is_symlink())
    return [Patterns(folder, text.removeprefix(b"\xef\xbb\xbf")) for text in texts]
