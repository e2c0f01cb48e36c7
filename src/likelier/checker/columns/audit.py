"""A table's findings by row. They are those of fixing it, with nothing written."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import cast

from likelier.checker.columns.fixer import Adapted, CheckedCell, ColumnFixer, Spelling, naming
from likelier.checker.typos import Typo
from likelier.io.files import opened
from likelier.spelling.explanation import Explanation
from likelier.tables.rewrite.formats import rewrite_table


def table_typos(
    checker: Spelling,
    path: Path,
    columns: Sequence[str],
    encoding: str | None,
    explains: bool = False,
) -> list[Typo]:
    """A typo's line is its row, and its offsets are in its cell."""
    typos: list[Typo] = []

    @cache
    def explain(column: str, value: str) -> list[Explanation]:
        return cast(Adapted, fixer.checks[column]).corrector.explain_text(value)

    def note(cell: CheckedCell) -> None:
        why = explain(cell.column, cell.value) if explains else []
        explained = {(found.start, *found.suggestions[:1]): found for found in why}
        typos.extend(
            Typo(
                f.start,
                f.end,
                cell.row,
                f.start + 1,
                f.word,
                f.suggestions,
                f.probability,
                None if cell.obstacle else f.correction,
                cell.obstacle if f.correction else None,
                field=cell.column,
                cell=cell.value,
                explanation=explained.get((f.start, *f.suggestions[:1])),
            )
            for f in cell.findings
        )

    fixer = ColumnFixer(checker, on_cell=note)
    with opened(path) as source, naming(path):
        rewrite_table(source, None, columns, fixer, suffix=path.suffix, encoding=encoding)
    return sorted(typos, key=lambda typo: typo.line)
