"""Patterns in the syntax of .gitignore."""

import io
import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, Self

_STAR, _GLOBSTAR = b"[^/]*", b"(?:[^/]+/)*"  # as dulwich translates * and /**/

Parts = tuple[str, ...]  # of an absolute path


class _Pattern(NamedTuple):
    regex: re.Pattern[bytes]
    ignores: bool  # or else it starts with !
    folders_only: bool


class Patterns(NamedTuple):
    """Some patterns, and the absolute folder that they start from."""

    folder: Path
    lines: bytes
    within: "Patterns | None" = None  # they say nothing about a path that these do not match
    is_shell: bool = False  # as in `fnmatch`, a star also matches slashes, and none is negated

    @classmethod
    def of(cls, folder: Path, patterns: Iterable[str]) -> Self:
        """From the settings or the command line, and not from a file."""
        return cls(folder, os.fsencode("\n".join(patterns)))

    def match(self, path: Path, is_folder: bool = False) -> bool:
        """Whether they ignore an absolute path, or a folder that holds it."""
        return is_hidden([self], path, is_folder)

    def verdict(self, parts: Parts, is_folder: bool) -> bool | None:
        """Whether the last pattern that matches ignores a path, or None if none does."""
        top = self.folder.parts
        if parts[: len(top)] != top:
            return None
        name = os.fsencode("/".join(parts[len(top) :]))
        for regex, ignores, folders_only in self._likely(name):
            if (is_folder or not folders_only) and regex.match(name):
                return (
                    ignores
                    if not self.within or self.within.match(Path(*parts), is_folder)
                    else None
                )
        return None

    def _likely(self, name: bytes) -> list[_Pattern]:
        """Those that may match a name. The last comes first."""
        if self.is_shell:
            return _shell(self.lines)
        text = name.decode("latin-1")  # `in` is quicker on strings
        lines = [line for literal, line in _by_literal(self.lines) if literal in text]
        return [pattern for line in lines for pattern in _compiled(line)]


@lru_cache(maxsize=1024)
def _by_literal(lines: bytes) -> list[tuple[str, bytes]]:
    """Each line, last first, after a piece that every match has. Few need ever be compiled."""
    return [
        (max(re.split(rb"[^\w.-]", re.split(rb"[\[\\]", line)[0]), key=len).decode(), line)
        for line in reversed(io.BytesIO(lines).readlines())
        if line.strip(b"\r\n") and not line.startswith(b"#")
    ]


@lru_cache(maxsize=4096)
def _compiled(line: bytes) -> list[_Pattern]:
    """Its pattern, if it has one."""
    # Unlike ripgrep's matcher and pathspec, this one agrees with Git on braces. Its neighbour
    # dulwich.ignore takes 5 ms to import.
    from dulwich.wildmatch import MalformedPattern, translate

    rule = line.rstrip(b"\r\n")
    while rule.endswith(b" ") and not rule.endswith(b"\\ "):
        rule = rule[:-1]
    if glob := rule.removeprefix(b"!").rstrip(b"/"):
        glob = glob.removeprefix(b"/") if b"/" in glob else b"**/" + glob
        with suppress(MalformedPattern):  # as in Git, a malformed pattern matches nothing
            regex = re.compile(_without_backtracking(translate(glob)) + rb"\Z", re.S)
            return [_Pattern(regex, rule[:1] != b"!", rule.endswith(b"/"))]
    return []


@lru_cache(maxsize=64)
def _shell(lines: bytes) -> list[_Pattern]:
    """Each may match a file's name, or its path with or without a leading ./"""
    from fnmatch import translate

    globs = [glob.rstrip("/") for glob in os.fsdecode(lines).split("\n")]
    names = (f"(?:.*/)?(?=[^/]*$){translate(glob)}" for glob in globs if "/" not in glob)
    rooted = (glob[2:] for glob in globs if glob.startswith(("./", "*/")))
    either = "|".join([*names, *map(translate, [*globs, *rooted])])
    return [_Pattern(re.compile(os.fsencode(either)), ignores=True, folders_only=False)]


def is_ignored(patterns: Sequence[Patterns], parts: Parts, is_folder: bool) -> bool:
    """The deepest patterns that say anything about a path decide. They go from the top down."""
    for each in reversed(patterns):
        if (verdict := each.verdict(parts, is_folder)) is not None:
            return verdict
    return False


def is_hidden(patterns: Sequence[Patterns], path: Path, is_folder: bool) -> bool:
    """Whether a path is ignored, or a folder above it is."""
    parts = path.parts
    while patterns := [each for each in patterns if len(each.folder.parts) < len(parts)]:
        if is_ignored(patterns, parts, is_folder):
            return True
        parts, is_folder = parts[:-1], True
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
