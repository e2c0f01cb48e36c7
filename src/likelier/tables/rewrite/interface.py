"""What each format's rewriter asks of its caller, and gives to a cluster."""

import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, Protocol

# A converter learns from this much of a column's start, so that a table can stream.
SAMPLE_ROWS, SAMPLE_CHARACTERS = 100_000, 2**24

# Takes the new values by index. Returns the reason for each that must not be written.
Obstacles = Callable[[Mapping[int, str]], Mapping[int, str]]
Join = Callable[[Iterator[BinaryIO], BinaryIO], None]  # the rewritten parts in order, into a sink


class Converter(Protocol):
    """Gives the cells of a table their new values."""

    def learn(self, column: str, values: Iterable[Any]) -> None:
        """See the start of a column, before any of it is converted."""

    def convert(
        self,
        column: str,
        values: list[Any],
        rows: Sequence[int] | None = None,
        obstacles: Obstacles | None = None,
    ) -> list[Any]:
        """The new values. Without `rows` they are categories, and not cells."""

    def advance(self, rows: int) -> None:
        """Note that so many more rows are done."""


class Division(NamedTuple):
    """A large table's parts, how to rewrite one, and how to join what was written."""

    path: Path
    parts: Sequence[Any]
    rewrite: Callable[[Any, Converter, BinaryIO], None]
    join: Join


class Indivisible(Exception):
    """A part has shown that the table must be rewritten whole."""


def concatenate(parts: Iterator[BinaryIO], sink: BinaryIO) -> None:
    """Join parts end to end."""
    for part in parts:
        shutil.copyfileobj(part, sink)
