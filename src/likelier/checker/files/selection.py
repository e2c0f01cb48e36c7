"""Which files a command takes, and what its standard input stands for."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from likelier.checker.document import Document
from likelier.checker.files.triage import BINARY
from likelier.checker.review import Review
from likelier.checker.workspace import Survey, Workspace
from likelier.errors import LikelierError
from likelier.io.files import STDIN
from likelier.io.settings import Settings, find_settings
from likelier.io.walk import IGNORED, Rules, absolute, find_files


def columns_of(path: Path, settings: Settings) -> tuple[str, ...]:
    """The columns that the settings name for a table."""
    return tuple(
        name
        for glob, names in settings.columns
        if settings.folder
        and path != STDIN
        and Rules.of(settings.folder, [glob]).match(absolute(path))
        for name in names
    )


@dataclass(frozen=True)
class Selection:
    """The options that choose files, for `check` and `fix` alike."""

    exclude: Sequence[str] = ()
    force_exclude: bool = False
    stdin_filename: str | None = None

    def stdin_path(self) -> Path:
        """The file that standard input stands for, or else STDIN."""
        if self.stdin_filename:
            return Path(self.stdin_filename)
        settings = find_settings(Path.cwd())
        if settings.folder and settings.stdin_filename:
            return Path(os.path.relpath(settings.folder / settings.stdin_filename))
        return STDIN

    def unwanted(self, paths: Sequence[Path]) -> Callable[[Path, bool], bool] | None:
        """The test of `exclude`, for what lies in `paths`."""
        if not self.exclude:
            return None
        here = Path.cwd().resolve()
        folders = (absolute(path) if path.is_dir() else absolute(path).parent for path in paths)
        tops = {here, *(folder for folder in folders if not folder.is_relative_to(here))}
        rules = [Rules.of(top, (_anchored(glob, top) for glob in self.exclude)) for top in tops]
        return lambda place, is_folder: any(each.match(place, is_folder) for each in rules)

    def survey(
        self,
        workspace: Workspace,
        paths: Sequence[Path],
        on_error: Callable[[Exception], None],
        *,
        show_progress: bool = False,
    ) -> Survey:
        """Review the files that are chosen."""
        name = self.stdin_path() if STDIN in paths else STDIN
        files = [path for path in paths if path != STDIN or name == STDIN]
        survey = workspace.survey(
            files,
            on_error,
            force_exclude=self.force_exclude,
            unwanted=self.unwanted(files),
            show_progress=show_progress,
        )
        if name != STDIN:
            self._add_input(survey, workspace, name, on_error)
        return survey

    def _add_input(
        self,
        survey: Survey,
        workspace: Workspace,
        name: Path,
        on_error: Callable[[Exception], None],
    ) -> None:
        if name.is_dir():
            raise LikelierError(f"{name} is a folder. Standard input needs the name of a file.")
        unwanted = self.unwanted([name])
        found = list(
            find_files([name], on_error, force_exclude=self.force_exclude, unwanted=unwanted)
        )
        if document := Document.read(STDIN, workspace.encoding):
            document = replace(document, path=name)
        if not found or not document:
            review = Review(name, document, skipped=BINARY if found else IGNORED)
        else:
            review = workspace.review_document(document)
            survey.entries.append(found[0]._replace(named=True))
        survey.reviews.append(review)
        if review.skipped:
            survey.skipped[review.skipped] += 1
        else:
            survey.read += 1


def _anchored(glob: str, top: Path) -> str:
    """A path as a shell completes it, such as ./docs or /home/me/docs, as a pattern from `top`."""
    glob = glob.replace(os.sep, "/")
    if Path(glob).is_absolute() or glob.startswith(("./", "../")):
        place = Path(glob).resolve()
        if top in place.parents:
            return "/" + place.relative_to(top).as_posix()
    return glob
