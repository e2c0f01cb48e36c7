"""Which files a command takes, and what its standard input stands for."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from likelier.io.files import STDIN
from likelier.io.patterns import Patterns
from likelier.io.settings import Settings, find_settings
from likelier.io.walk import absolute


def columns_of(path: Path, settings: Settings) -> tuple[str, ...]:
    """The columns that the settings name for a table."""
    if path == STDIN:
        return ()
    matched = (names for tables, names in settings.columns if tables.match(absolute(path)))
    return tuple(dict.fromkeys(name for names in matched for name in names))


class Selection(NamedTuple):
    """The options that choose files, for `check` and `fix` alike."""

    exclude: Sequence[str] = ()
    force_exclude: bool = False
    stdin_filename: str | None = None

    def stdin_path(self) -> Path:
        """The file that standard input stands for, or else STDIN."""
        if self.stdin_filename:
            return Path(self.stdin_filename)
        name = find_settings(Path.cwd()).stdin_filename
        return Path(os.path.relpath(name)) if name else STDIN

    def unwanted(self, paths: Sequence[Path]) -> Callable[[Path, bool], bool] | None:
        """The test of `exclude`, for what lies in `paths`."""
        if not self.exclude:
            return None
        here = Path.cwd().resolve()
        folders = (absolute(path) if path.is_dir() else absolute(path).parent for path in paths)
        tops = {here, *(folder for folder in folders if not folder.is_relative_to(here))}
        patterns = [
            Patterns.of(top, (_anchored(glob, top) for glob in self.exclude)) for top in tops
        ]
        return lambda path, is_folder: any(each.match(path, is_folder) for each in patterns)


def _anchored(glob: str, top: Path) -> str:
    """A path as a shell completes it, such as ./docs or /home/me/docs, as a pattern from `top`."""
    glob = glob.replace(os.sep, "/")
    if Path(glob).is_absolute() or glob.startswith(("./", "../")):
        path = Path(glob).resolve()
        if top in path.parents:
            return "/" + path.relative_to(top).as_posix()
    return glob
