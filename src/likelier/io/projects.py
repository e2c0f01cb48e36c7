"""Where a project starts, and which files its own settings and links may reach."""

import os
from collections.abc import Sequence
from pathlib import Path

from likelier.errors import LikelierError

OWN_FILE = "likelier.toml"
REPOSITORY_MARKS = (".git", ".hg")


def project_root(
    path: Path, marks: Sequence[str] = (*REPOSITORY_MARKS, "pyproject.toml", OWN_FILE)
) -> Path | None:
    """The nearest folder, from an absolute path up, that is a repository or a package."""
    folder, above = "", str(path)
    while folder != above:  # by strings, since this is asked of every folder and paths are slow
        folder, above = above, os.path.dirname(above)  # noqa: PTH120
        if any(os.access(f"{folder}{os.sep}{mark}", os.F_OK) for mark in marks):
            return Path(folder)
    return None


def project_top(folder: Path) -> Path | None:
    """The repository around an absolute folder, or else the package.

    A home folder is neither: its repository of dotfiles holds downloads and private files alike.
    """
    home = Path(os.path.realpath(os.path.expanduser("~")))  # noqa: PTH111 (this never raises)
    roots = (
        project_root(folder, marks) for marks in (REPOSITORY_MARKS, ("pyproject.toml", OWN_FILE))
    )
    return next((root for root in roots if root and not home.is_relative_to(root)), None)


def confined(path: Path, folder: Path, source: str = "") -> Path:
    """A path that `folder` supplies, if it is a regular file in its project or does not exist.

    The project may be a stranger's. Its repository's own folder holds credentials and hooks, so
    that counts as outside. `source` starts the message of a refusal.
    """
    top, real = project_top(folder) or folder, Path(os.path.realpath(path))
    # Windows ignores case, and any dots and spaces at the end of a name.
    names = {name.lower().rstrip(". ") for name in real.parts[len(top.parts) :]}
    if not real.is_relative_to(top) or not names.isdisjoint(REPOSITORY_MARKS):
        raise LikelierError(f"{source}{path} leads outside the files of the project in {top}.")
    if real.exists() and not real.is_file():
        raise LikelierError(f"{source}{path} is not a regular file.")
    return path
