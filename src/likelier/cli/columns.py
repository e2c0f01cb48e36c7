"""`likelier fix --column`: tables, printed, previewed or rewritten."""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from likelier.cli.reviewing import Run, count, opened, show_diff_line
from likelier.documents.document import require_writable
from likelier.documents.reports import printable
from likelier.documents.settings import find_settings
from likelier.documents.tables import Change, fix_table
from likelier.documents.walk import absolute
from likelier.errors import LikelierError
from likelier.files import replacing
from likelier.progress import progress


class Unchanged(Exception):
    """Abandons a rewrite that would change nothing."""


@dataclass(frozen=True)
class Columns:
    """The columns to fix, in one table after another."""

    run: Run
    names: Sequence[str]
    encoding: str | None

    def copy(self, path: Path, sink: BinaryIO, *, preview: bool = False) -> int:
        """Write the fixed table to `sink`, and count the cells that changed."""
        corrector = self.run.corrector_for(find_settings(absolute(path).parent))
        changed = 0

        def on_rows(rows: int, changes: list[Change]) -> None:
            nonlocal changed
            changed += len(changes)
            advance(rows)
            for change in changes if preview else ():
                show_diff_line(printable(f"@@ {path}:{change.row}: {change.column} @@") + "\n")
                show_diff_line(f"-{printable(change.old)}\n")
                show_diff_line(f"+{printable(change.new)}\n")

        quiet = sys.stdout.isatty() and (preview or sink.isatty())
        with opened(path) as source, progress("Fixing", unit="rows", show=not quiet) as advance:
            try:
                fix_table(
                    corrector, source, sink, self.names, encoding=self.encoding, on_rows=on_rows
                )
            except LikelierError as error:
                raise LikelierError(f"{path}: {error}") from error
        return changed

    def preview(self, path: Path) -> None:
        """Print each cell that would change, before and after."""
        with Path(os.devnull).open("wb") as nowhere:
            self.copy(path, nowhere, preview=True)

    def rewrite(self, path: Path) -> None:
        """Replace the table in one step, unless someone else has changed it meanwhile."""
        require_writable(path)
        before = path.stat()
        with suppress(Unchanged):
            with replacing(path) as sink:
                if not (changed := self.copy(path, sink)):
                    raise Unchanged
                after = path.stat()
                if (after.st_mtime_ns, after.st_size) != (before.st_mtime_ns, before.st_size):
                    raise LikelierError(f"{path} changed while it was being fixed.")
            self.run.tell(f"Fixed {count(changed, 'cell')} in {path}.")
