"""The report of values that training never saw."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

import polars as pl


class UnseenValueWarning(UserWarning):
    """Some cells hold values that training never saw."""


@dataclass
class Unseen:
    """How many rows had, in each column, something that training never saw."""

    rows: int = 0
    cells: Counter[tuple[str, str]] = field(default_factory=Counter)  # by column and outcome
    examples: dict[tuple[str, str], str] = field(default_factory=dict)

    def note(self, column: str, outcome: str, cells: pl.Series) -> None:
        """Count these cells, and what became of them."""
        if len(cells):
            self.cells[column, outcome] += len(cells)
            self.examples.setdefault((column, outcome), cells[0])

    def update(self, other: "Unseen") -> None:
        self.rows += other.rows
        self.cells += other.cells
        self.examples = other.examples | self.examples

    def lines(self) -> Iterator[str]:
        """A sentence for each column, the worst first."""
        for (column, outcome), count in self.cells.most_common():
            share = f"{count / self.rows:.1%}".replace(".0%", "%")
            yield (
                f"Column {column!r} has unseen values in {count:,} of {self.rows:,} rows "
                f"({'under 0.1%' if share == '0%' else share}), such as "
                f"{self.examples[column, outcome][:40]!r}. They {outcome}."
            )
