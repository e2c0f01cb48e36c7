"""Which files to read: those named, and those that folders hold and nothing ignores."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from likelier.checker.settings import Settings, find_settings, settings_in

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

# Other people's work, a tool's output, or lists of names.
SKIPPED_FOLDERS = re.compile(
    r"\.(?!github$|gitlab$).*|node_modules|__pycache__|site-packages|_?vendor(?:ed)?"
    r"|third[-_]?party|.*\.(?:egg|dist)-info|__snapshots__"
)
SKIPPED_FILES = re.compile(
    r".*(?:\.lock|[.-]lock\.(?:json|ya?ml|hcl)|[.-]min\.(?:js|css)|_pb2\.pyi?)|go\.sum|\.mailmap"
    r"|.*\.(?:map|snap|patch|diff|log|pot?)"
    r"|(?:licen[cs]e|copying|authors|contributors)(?:-\w+)?(?:\.(?:txt|md|rst))?",
    re.I,
)
FOLDER_MARKS = ("pyvenv.cfg", "CACHEDIR.TAG", "conda-meta")  # environments and caches


class Entry(NamedTuple):
    """A file to read, as the user would spell its path."""

    path: Path
    settings: Settings
    named: bool  # asked for by name, and not just found


class Rules(NamedTuple):
    """Patterns in the syntax of .gitignore, and the absolute folder that they start from."""

    folder: Path
    patterns: "GitIgnoreSpec"


def absolute(path: Path) -> Path:
    """The path with its folders resolved, but not a link at its end."""
    return path.resolve() if path.is_dir() else path.parent.resolve() / path.name


def project_root(folder: Path) -> Path | None:
    """The nearest folder, from the absolute `folder` up, that is a repository or a package."""
    places = (folder, *folder.parents)
    marks = (".git", ".hg", "pyproject.toml")
    return next((place for place in places if any((place / m).exists() for m in marks)), None)


def find_files(
    paths: Sequence[Path], on_error: Callable[[OSError], None], *, force_exclude: bool = False
) -> Iterator[Entry]:
    """Each file once, in order. A path that is named is read even if it is ignored.

    With `force_exclude`, a named file is read only if a walk of its project would find it.
    """
    seen = set()
    for path in paths:
        for entry in _entries(path, on_error, force_exclude):
            if (real := os.path.realpath(entry.path)) not in seen:
                seen.add(real)
                yield entry


def _entries(
    path: Path, on_error: Callable[[OSError], None], force_exclude: bool
) -> Iterator[Entry]:
    place = absolute(path)
    if path.is_dir():
        settings = find_settings(place)
        inherited = [
            rules
            for rules in _inherited(place) + _excluded(settings)
            if rules.folder == place or not _ignored(place, [rules], is_folder=True)
        ]
        yield from _walk(path, place, inherited, settings, on_error)
        return
    settings = find_settings(place.parent)
    if not force_exclude:
        yield Entry(path, settings, named=True)
        return
    folders = place.parent.relative_to(project_root(place.parent) or place.parent).parts
    if not (
        SKIPPED_FILES.fullmatch(path.name)
        or any(map(SKIPPED_FOLDERS.fullmatch, folders))
        or _ignored(place, _inherited(place) + _excluded(settings), is_folder=False)
    ):
        yield Entry(path, settings, named=False)


def _walk(
    path: Path,
    place: Path,
    rules: list[Rules],
    settings: Settings,
    on_error: Callable[[OSError], None],
) -> Iterator[Entry]:
    try:
        children = sorted(os.scandir(path), key=lambda child: child.name)
        rules = rules + _gitignore(place)
        if settings.folder != place and (own := settings_in(place)):
            settings, rules = own, rules + _excluded(own)
    except OSError as error:
        on_error(error)
        return
    # Links are not followed: what they point to is either found anyway, or not ours to rewrite.
    for child in children:
        here = place / child.name
        if child.is_file(follow_symlinks=False):
            if not SKIPPED_FILES.fullmatch(child.name) and not _ignored(here, rules, False):
                yield Entry(path / child.name, settings, named=False)
        elif (
            child.is_dir(follow_symlinks=False)
            and not SKIPPED_FOLDERS.fullmatch(child.name)
            and not _ignored(here, rules, is_folder=True)
            and not any(os.path.lexists(here / mark) for mark in FOLDER_MARKS)
            and not os.path.isfile(here / ".git")  # noqa: PTH113 (a submodule; this never raises)
        ):
            yield from _walk(path / child.name, here, rules, settings, on_error)


def _ignored(place: Path, rules: list[Rules], is_folder: bool) -> bool:
    """The deepest rules that say anything about a path decide."""
    for folder, patterns in reversed(rules):
        relative = "/".join(place.parts[len(folder.parts) :]) + "/" * is_folder
        if (verdict := patterns.check_file(relative).include) is not None:
            return verdict
    return False


def _inherited(place: Path) -> list[Rules]:
    """The rules of the folders above `place`, from the top of its repository or project down."""
    top = next((p for p in (place, *place.parents) if (p / ".git").exists()), project_root(place))
    above = [folder for folder in place.parents if top and folder.is_relative_to(top)]
    return [rules for folder in reversed(above) for rules in _gitignore(folder)]


def _gitignore(folder: Path) -> list[Rules]:
    lines = []
    for path in (folder / ".git/info/exclude", folder / ".gitignore"):
        if path.is_file():
            lines += path.read_text("utf-8-sig", "surrogateescape").splitlines()
    return _compile(folder, lines)


def _excluded(settings: Settings) -> list[Rules]:
    return _compile(settings.folder, settings.exclude) if settings.folder else []


def _compile(folder: Path, lines: Sequence[str]) -> list[Rules]:
    if not lines:
        return []
    from pathspec import GitIgnoreSpec

    patterns: list[Any] = []
    for line in lines:
        try:
            patterns += GitIgnoreSpec.from_lines([line]).patterns
        except (ValueError, re.error):
            continue  # as in Git, a malformed pattern matches nothing
    return [Rules(folder, GitIgnoreSpec(patterns))]
