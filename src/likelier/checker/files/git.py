"""Which lines Git says have changed since a revision."""

import os
import re
import subprocess
from collections.abc import Container
from pathlib import Path

from likelier.errors import LikelierError
from likelier.io.projects import project_root

_HUNK = re.compile(rb"^@@ -\S+ \+(\d+)(?:,(\d+))? @@", re.M)
# The user's configuration must not change what a diff says.
_DIFF = (
    *("diff", "--no-color", "--no-ext-diff", "--no-textconv", "--no-relative"),
    *("--find-renames", "--ignore-submodules", f"-O{os.devnull}"),
)
# A repository's configuration can name programs for Git to run, and an archive can bring one.
_NO_PROGRAMS = ("core.fsmonitor=", f"core.hooksPath={os.devnull}")
_NO_FILTER = ("clean=", "process=", "required=false")


def repository_of(path: Path) -> Path:
    """The top of the repository that holds an absolute path."""
    if (top := project_root(path, [".git"])) is None:
        raise LikelierError(f"--since needs Git, and {path} is in no repository.")
    return top


class Changes:
    """A working tree, against the last commit that it shares with a revision.

    Unless it `may_fetch`, a partial clone does not ask its remote for the files that it lacks.
    """

    def __init__(self, top: Path, revision: str, may_fetch: bool) -> None:
        self._top, self._overrides = top, list(_NO_PROGRAMS)
        self._environment = {k: v for k, v in os.environ.items() if k != "GIT_DIFF_OPTS"}
        if not may_fetch:
            self._environment["GIT_ALLOW_PROTOCOL"] = ""
        for key in self._names("config", "-z", "--name-only", "--list"):
            if key.startswith("filter."):
                if "=" in key:  # -c could not override it
                    raise LikelierError(f"--since cannot turn off Git's {key} in {top}.")
                self._overrides += (f"{key.rpartition('.')[0]}.{off}" for off in _NO_FILTER)
        # Git sees the revision only here, and from then on a hash.
        name = "rev-parse", "--verify", "--quiet", "--end-of-options"
        found = self._git(*name, revision, may_fail=True) if "\0" not in revision else b""
        if re.fullmatch(rb"[0-9a-f]+\n", found):
            found = self._git(*name, f"{found.decode().strip()}^{{commit}}", may_fail=True)
        if not re.fullmatch(rb"[0-9a-f]+\n", found):
            raise LikelierError(
                f"Git knows no revision {revision!r} in {top}. A shallow clone may lack it."
            )
        self._base = self._merge_base(found.decode().strip(), revision)
        self._tracked = set(self._names("ls-files", "-z"))
        self._former: dict[str, str | None] = {}  # the old name of each changed file, if it had one
        fields = iter(self._names(*_DIFF, "--name-status", "-z", self._base, "--"))
        for status in fields:
            old = next(fields)
            self._former[next(fields) if status[0] in "RC" else old] = (
                None if status == "A" else old
            )

    def is_new_name(self, path: Path) -> bool:
        """Whether the revision had no file at this absolute path."""
        name = path.relative_to(self._top).as_posix()
        return name not in self._tracked or self._former.get(name, name) != name

    def lines(self, path: Path) -> Container[int] | None:
        """The changed lines of the file at an absolute path, or None if all of it counts."""
        name = path.relative_to(self._top).as_posix()
        if name not in self._tracked or (old := self._former.get(name, name)) is None:
            return None
        if name not in self._former:
            return ()
        with path.open("rb") as file:
            if file.read(4) in (b"PAR1", b"PK\3\4", b"%PDF"):  # these have no lines
                return None
        bare = "--text", "--unified=0", "--inter-hunk-context=0"
        hunks = _HUNK.findall(self._git(*_DIFF, *bare, self._base, "--", old, name))
        return {int(start) + line for start, count in hunks for line in range(int(count or 1))}

    def _merge_base(self, commit: str, revision: str) -> str:
        """The commit itself, if it is known to share none with HEAD."""
        if base := self._git("merge-base", commit, "HEAD", may_fail=True):
            return base.decode().strip()
        if self._git("rev-parse", "--is-shallow-repository").strip() == b"true":
            # A checkout of a pull request has one commit, which still names its parents.
            header = self._git("cat-file", "commit", "HEAD").partition(b"\n\n")[0]
            if f"parent {commit}".encode() not in header.split(b"\n"):
                raise LikelierError(
                    f"The clone in {self._top} is too shallow to show where HEAD left {revision}. "
                    "Run `git fetch --unshallow`, or check out with `fetch-depth: 0`."
                )
        return commit

    def _names(self, *arguments: str) -> list[str]:
        return os.fsdecode(self._git(*arguments)).split("\0")[:-1]

    def _git(self, *arguments: str, may_fail: bool = False) -> bytes:
        options = (word for override in self._overrides for word in ("-c", override))
        try:
            done = subprocess.run(
                ["git", "--literal-pathspecs", "--work-tree=.", *options, *arguments],
                cwd=self._top,
                env=self._environment,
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
