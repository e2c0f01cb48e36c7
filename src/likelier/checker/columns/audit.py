"""A table's findings by row. They come from fixing it into the void, so they are the same."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from likelier.checker.columns import fix_table
from likelier.checker.typos import Typo
from likelier.errors import LikelierError
from likelier.io.files import opened
from likelier.spelling import Corrector, Finding


class _Void(io.RawIOBase):
    """Windows takes its null device for a terminal, to which no binary table is written."""

    def writable(self) -> bool:
        return True

    def write(self, data: Any, /) -> int:
        return len(data)


def table_typos(
    corrector: Corrector, path: Path, columns: Sequence[str], encoding: str | None
) -> list[Typo]:
    """A typo's line is its row, and its offsets are in its cell."""
    typos: list[Typo] = []

    def note(row: int, column: str, value: str, findings: list[Finding]) -> None:
        typos.extend(
            Typo(
                f.start,
                f.end,
                row,
                f.start + 1,
                f.word,
                f.suggestions,
                f.probability,
                f.correction,
                None,
                field=column,
                cell=value,
            )
            for f in findings
        )

    with opened(path) as source, io.BufferedWriter(_Void()) as void:
        try:
            fix_table(corrector, source, void, columns, encoding=encoding, on_findings=note)
        except LikelierError as error:
            raise LikelierError(f"{path}: {error}") from error
    return sorted(typos, key=lambda typo: typo.line)
