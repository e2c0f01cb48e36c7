"""Writing the replacements that a person chose for some of a table's typos."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from likelier.checker.columns.fixer import naming
from likelier.checker.typos import Typo
from likelier.errors import LikelierError
from likelier.io.files import opened, replacing
from likelier.spelling.results import Edit, apply_edits
from likelier.tables.rewrite.formats import require_sound_copy, rewrite_table
from likelier.tables.rewrite.interface import Obstacles


class ChosenCells:
    """A table's converter that changes these cells alone. Typos are in order within a cell."""

    def __init__(self, chosen: Iterable[tuple[Typo, str]]) -> None:
        edits = defaultdict[tuple[str | None, int, str], list[Edit]](list)
        for typo, word in chosen:
            edits[typo.field, typo.line, typo.cell].append(Edit(typo.start, typo.end, word))
        self.new = {cell: apply_edits(cell[2], its_edits) for cell, its_edits in edits.items()}
        self.unseen = set(self.new)

    def learn(self, column: str, values: Iterable[Any]) -> None:
        pass

    def convert(
        self,
        column: str,
        values: list[Any],
        rows: Sequence[int] | None = None,
        obstacles: Obstacles | None = None,
    ) -> list[Any]:
        if rows is None:  # an old category stays, since other rows may keep it
            old = {(column, value) for value in values}
            added = (new for (field, _, cell), new in self.new.items() if (field, cell) in old)
            return list(dict.fromkeys([*values, *added]))
        cells = [(column, rows[at], value) for at, value in enumerate(values)]
        self.unseen.difference_update(cells)
        new = {at: self.new[cell] for at, cell in enumerate(cells) if cell in self.new}
        for at, reason in (obstacles(new) if obstacles and new else {}).items():
            raise LikelierError(f"Nothing was written, because of row {rows[at]}: {reason}.")
        return [new.get(at, value) for at, value in enumerate(values)]

    def advance(self, rows: int) -> None:
        pass


def edit_cells(
    path: Path,
    expected: tuple[int, int],
    chosen: Iterable[tuple[Typo, str]],
    columns: Sequence[str],
    encoding: str | None,
) -> None:
    """Rewrite a table in one step, if it still has the `expected` version and these cells."""
    cells = ChosenCells(chosen)
    with replacing(path, expected) as sink, naming(path):
        with opened(path) as source:
            rewrite_table(source, sink, columns, cells, suffix=path.suffix, encoding=encoding)
        if cells.unseen:
            raise LikelierError("Its cells have changed since they were shown.")
        sink.flush()
        require_sound_copy(path, Path(sink.name), columns)
