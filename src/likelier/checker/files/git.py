"""Which lines Git says have changed since a revision."""

import os
import re
import subprocess
from collections.abc import Container
from pathlib import Path

from likelier.errors import LikelierError
from likelier.io.walk import project_root

_HUNK = re.compile(rb"^@@ -\S+ \+(\d+)(?:,(\d+))? @@", re.M)
# The user's configuration must not change what a diff says.
_DIFF = (
    *("diff", "--no-color", "--no-ext-diff", "--no-textconv", "--no-relative"),
    *("--find-renames", "--ignore-submodules"),
)


def repository_of(place: Path) -> Path:
    """The top of the repository that holds an absolute path."""
    if (top := project_root(place, [".git"])) is None:
        raise LikelierError(f"--since needs Git, and {place} is in no repository.")
    return top


class Changes:
    """A working tree, against the last commit that it shares with a revision."""

    def __init__(self, top: Path, revision: str) -> None:
        self._top = top
        # Git sees the revision only here, and from then on a hash.
        name = "rev-parse", "--verify", "--quiet", "--end-of-options"
        found = self._git(*name, revision, may_fail=True) if "\0" not in revision else b""
        if re.fullmatch(rb"[0-9a-f]+\n", found):
            found = self._git(*name, f"{found.decode().strip()}^{{commit}}", may_fail=True)
        if not re.fullmatch(rb"[0-9a-f]+\n", found):
            raise LikelierError(
                f"Git knows no revision {revision!r} in {top}. A shallow clone may lack it."
            )
        commit = found.decode().strip()
        self._base = (
            self._git("merge-base", commit, "HEAD", may_fail=True).decode().strip() or commit
        )
        self._tracked = set(self._names("ls-files", "-z"))
        self._former: dict[str, str | None] = {}  # the old name of each changed file, if it had one
        fields = iter(self._names(*_DIFF, "--name-status", "-z", self._base, "--"))
        for status in fields:
            old = next(fields)
            self._former[next(fields) if status[0] in "RC" else old] = (
                None if status == "A" else old
            )

    def is_new_name(self, place: Path) -> bool:
        """Whether the revision had no file at this absolute path."""
        name = place.relative_to(self._top).as_posix()
        return name not in self._tracked or self._former.get(name, name) != name

    def lines(self, place: Path) -> Container[int] | None:
        """The changed lines of the file at an absolute path, or None if all of it counts."""
        name = place.relative_to(self._top).as_posix()
        if name not in self._tracked or (old := self._former.get(name, name)) is None:
            return None
        if name not in self._former:
            return ()
        with place.open("rb") as file:
            if file.read(4) in (b"PAR1", b"PK\3\4"):  # Parquet and xlsx have no lines
                return None
        bare = "--text", "--unified=0", "--inter-hunk-context=0"
        hunks = _HUNK.findall(self._git(*_DIFF, *bare, self._base, "--", old, name))
        return {int(start) + line for start, count in hunks for line in range(int(count or 1))}

    def _names(self, *arguments: str) -> list[str]:
        return os.fsdecode(self._git(*arguments)).split("\0")[:-1]

    def _git(self, *arguments: str, may_fail: bool = False) -> bytes:
        try:
            done = subprocess.run(
                ["git", "--literal-pathspecs", *arguments],
                cwd=self._top,
                env={key: value for key, value in os.environ.items() if key != "GIT_DIFF_OPTS"},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                check=False,
            )
        except FileNotFoundError as error:
            raise LikelierError("--since needs Git, which is not installed.") from error
        complaint = done.stderr.decode(errors="replace").strip()
        if done.returncode and (not may_fail or (done.returncode > 1 and complaint)):
            raise LikelierError(f"Git failed in {self._top}: {complaint}")
        return done.stdout
