"""What `likelier fix` may write in office documents."""

import sys
from collections.abc import Sequence
from pathlib import Path

import click

from likelier.checker.files.selection import Selection
from likelier.checker.office import OfficeDocument
from likelier.checker.pipeline import Review
from likelier.checker.typos import edits_of
from likelier.cli.console.tables import Destination
from likelier.cli.console.terminal import Failures, tell
from likelier.errors import LikelierError
from likelier.io.files import STDIN
from likelier.prose import is_office
from likelier.runtime.plurals import counted

UNTRACKABLE = "a change there cannot be tracked"


class NamedDocuments:
    """Those among a command's paths. Git shows no change in one, so no other is rewritten."""

    def __init__(
        self, paths: Sequence[Path], selection: Selection, destination: Destination, track: bool
    ) -> None:
        names = [selection.stdin_path() if path == STDIN else path for path in paths]
        self._named = {name for name in names if is_office(name.name) and not name.is_dir()}
        self._track = track
        if track and (other := next((name for name in names if name not in self._named), None)):
            raise click.UsageError(f"--track takes .docx and .odt files, and {other} is not one.")
        if self._named and not (destination.write or destination.diff):
            if len(paths) > 1:
                raise click.UsageError("Several documents need -w or --diff.")
            if not destination.target and sys.stdout.isatty():
                raise click.UsageError("A document cannot be printed. Use -w, -o FILE or --diff.")

    def prepare(self, review: Review, fail: Failures) -> bool:
        """Make a review fit to be written, or say why it is not."""
        document, path = review.document, review.path
        if not isinstance(document, OfficeDocument):
            return True
        if path not in self._named or not document.is_editable:
            if path in self._named:
                fail(LikelierError(f"{path} can only be checked. Fix the file that it came from."))
            elif document.is_editable and (edits := edits_of(review.typos)):
                left = counted(len(edits), "typo")
                tell(f"Left {left} in {path}. A document is fixed only if it is named.")
            review.typos = []
            return False
        if self._track:
            document.track = True
            review.typos = [
                typo._replace(correction=None, obstacle=UNTRACKABLE)
                if typo.line in document.extract.untrackable and typo.correction
                else typo
                for typo in review.typos
            ]
        return True
