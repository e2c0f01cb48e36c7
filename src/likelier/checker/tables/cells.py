"""What the table formats share: fixing a batch of cells, and reading rows of bounded length."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from likelier.errors import LikelierError
from likelier.spelling import Corrector
from likelier.spelling.results import Edit, apply_edits

LONGEST_ROW = 2**22  # characters
BATCH = 2**19  # characters: enough work for all the cores
NAMES_SHOWN = 20


class Change(NamedTuple):
    """A cell that was fixed. `row` is the line of a text file, or the row of a Parquet file."""

    row: int
    column: str
    old: str
    new: str


class Cell(NamedTuple):
    """A value to fix, the span that holds it in a text, and how to write a value there."""

    row: int
    column: str
    value: str
    start: int
    end: int
    spell: Callable[[str], str]


@dataclass(frozen=True)
class Fixer:
    """Fixes cells, and tells `on_rows` about it."""

    corrector: Corrector
    on_rows: Callable[[int, list[Change]], None]
    can_encode: Callable[[str], bool] = lambda text: True

    def splice(self, text: str, cells: Sequence[Cell], rows: int) -> str:
        """`text`, which has `rows` rows, with its cells fixed."""
        edits, changes = [], []
        for cell, new in zip(cells, self.corrector.fix_many(c.value for c in cells), strict=True):
            if new != cell.value and self.can_encode(written := cell.spell(new)):
                edits.append(Edit(cell.start, cell.end, written))
                changes.append(Change(cell.row, cell.column, cell.value, new))
        self.on_rows(rows, changes)
        return apply_edits(text, edits)


class Window:
    """The start of the unread text: a batch and a whole row more, or else all that is left."""

    def __init__(self, chunks: Iterator[str]) -> None:
        self._chunks = chunks
        self.text = ""
        self.advance(0)

    def advance(self, length: int) -> None:
        """Drop the first `length` characters."""
        pieces = [self.text[length:]]
        size = len(pieces[0])
        while size <= BATCH + LONGEST_ROW and (chunk := next(self._chunks, None)) is not None:
            pieces.append(chunk)
            size += len(chunk)
        self.text = "".join(pieces)


def require_short(length: int, line: int) -> None:
    """A row that outgrew the window may have been cut short."""
    if length > LONGEST_ROW:
        raise LikelierError(f"Line {line} starts a row of over {LONGEST_ROW:,} characters.")


def no_such_column(column: str, names: Iterable[str]) -> LikelierError:
    """The error for a column that is not among `names`."""
    shown = [repr(name[:40]) for name in names]
    listed = ", ".join(shown[:NAMES_SHOWN]) + ", ..." * (len(shown) > NAMES_SHOWN)
    return LikelierError(f"There is no column {column!r}. The columns are {listed}.")
