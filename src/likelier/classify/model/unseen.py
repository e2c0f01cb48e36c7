"""The report of values that training never saw, and of cells that it seldom lacked."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

import polars as pl

# Missing cells are reported from this many, at this many times their odds in training, if chance
# explains them this badly (in nats), and if their share has risen by this much.
MIN_MISSING, MIN_ODDS_RATIO, MIN_SURPRISE, MIN_RISE = 5, 4, 7, 0.03


class UnseenValueWarning(UserWarning):
    """Some cells hold values that training never saw, or are missing far more often."""


@dataclass
class Unseen:
    """How many rows had, in each column, something that training never saw."""

    rows: int = 0
    cells: Counter[tuple[str, str]] = field(default_factory=Counter)  # by column and outcome
    examples: dict[tuple[str, str], str] = field(default_factory=dict)
    missing: Counter[str] = field(default_factory=Counter)  # by column
    usually_missing: dict[str, float] = field(default_factory=dict)  # its share in training

    def note_missing(self, column: str, cells: int, usual_share: float) -> None:
        self.missing[column] += cells
        self.usually_missing[column] = usual_share

    def note(self, column: str, outcome: str, cells: pl.Series) -> None:
        """Count these cells, and what became of them."""
        if len(cells):
            self.cells[column, outcome] += len(cells)
            self.examples.setdefault((column, outcome), cells[0])

    def update(self, other: "Unseen") -> None:
        self.rows += other.rows
        self.cells += other.cells
        self.missing += other.missing
        self.usually_missing |= other.usually_missing
        self.examples = other.examples | self.examples

    def lines(self) -> Iterator[str]:
        """A sentence for each column, the worst first."""
        for column, count in self.missing.most_common():
            if _far_more(count, self.rows, usual := self.usually_missing[column]):
                yield (
                    f"Column {column!r} is missing in {self._of_rows(count)}, against "
                    f"{_percent(usual)} in training. The probabilities may be far off."
                )
        for (column, outcome), count in self.cells.most_common():
            yield (
                f"Column {column!r} has unseen values in {self._of_rows(count)}, such as "
                f"{self.examples[column, outcome][:40]!r}. They {outcome}."
            )

    def _of_rows(self, count: int) -> str:
        return f"{count:,} of {self.rows:,} rows ({_percent(count / self.rows)})"


def _percent(share: float) -> str:
    return "under 0.1%" if 1e-9 < share < 0.0005 else f"{share:.1%}".replace(".0%", "%")


def _far_more(count: int, rows: int, usual: float) -> bool:
    share, usual = count / rows, max(usual, 1e-3)
    if count < MIN_MISSING or share < usual + MIN_RISE:
        return False
    pairs = (share, usual), (1 - share, 1 - usual)
    surprise = rows * sum(p * math.log(p / q) for p, q in pairs if p)
    return surprise >= MIN_SURPRISE and share * (1 - usual) >= MIN_ODDS_RATIO * usual * (1 - share)
