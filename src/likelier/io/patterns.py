"""Patterns in the syntax of .gitignore."""

import io
import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self

_STAR, _GLOBSTAR = b"[^/]*", b"(?:[^/]+/)*"  # as dulwich translates * and /**/


class _Pattern(NamedTuple):
    regex: re.Pattern[bytes]
    ignores: bool  # or else it starts with !
    folders_only: bool


class Patterns:
    """Some patterns, and the absolute folder that they start from."""

    def __init__(self, folder: Path, lines: bytes) -> None:
        # Unlike ripgrep's matcher and pathspec, this one agrees with Git on `!` and on braces.
        from dulwich.ignore import read_ignore_patterns, translate
        from dulwich.wildmatch import MalformedPattern

        self.folder, self._patterns = folder, list[_Pattern]()
        for line in read_ignore_patterns(io.BytesIO(lines)):
            if glob := line.removeprefix(b"!").rstrip(b"/"):
                with suppress(MalformedPattern):  # as in Git, a malformed pattern matches nothing
                    regex = re.compile(_without_backtracking(translate(glob)))
                    self._patterns.append(_Pattern(regex, line[:1] != b"!", line.endswith(b"/")))

    @classmethod
    def of(cls, folder: Path, patterns: Iterable[str]) -> Self:
        """From the settings or the command line, and not from a file."""
        return cls(folder, os.fsencode("\n".join(patterns)))

    def match(self, path: Path, is_folder: bool = False) -> bool:
        """Whether they ignore an absolute path, or a folder that holds it."""
        return is_hidden([self], path, is_folder)

    def verdict(self, path: Path, is_folder: bool) -> bool | None:
        """Whether the last pattern that matches ignores the path, or None if none does."""
        name = os.fsencode("/".join(path.parts[len(self.folder.parts) :]))
        for regex, ignores, folders_only in reversed(self._patterns):
            if (is_folder or not folders_only) and regex.match(name):
                return ignores
        return None


def is_ignored(patterns: Sequence[Patterns], path: Path, is_folder: bool) -> bool:
    """The deepest patterns that say anything about a path decide. They go from the top down."""
    for each in reversed(patterns):
        if (verdict := each.verdict(path, is_folder)) is not None:
            return verdict
    return False


def is_hidden(patterns: Sequence[Patterns], path: Path, is_folder: bool) -> bool:
    """Whether a path is ignored, or a folder above it is."""
    while patterns := [each for each in patterns if each.folder in path.parents]:
        if is_ignored(patterns, path, is_folder):
            return True
        path, is_folder = path.parent, True
    return False


def _without_backtracking(regex: bytes) -> bytes:
    """A regex such as a*a*a*b takes time exponential in its stars.

    What lies between two stars loses nothing by matching as early as it can, so as in `fnmatch`,
    it goes in an atomic group.
    """

    def joined(pieces: list[bytes], star: bytes) -> bytes:
        if len(pieces) == 1:
            return pieces[0]
        middle = b"".join(b"(?>%s?%s)" % (star, piece) for piece in pieces[1:-1])
        return pieces[0] + middle + star + pieces[-1]

    return joined([joined(run.split(_STAR), _STAR) for run in regex.split(_GLOBSTAR)], _GLOBSTAR)
