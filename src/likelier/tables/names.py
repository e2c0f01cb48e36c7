"""The names of columns, and the one rule for finding a column by its name."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from likelier.errors import LikelierError

MOST_COLUMNS = 10_000  # in a table that is read whole
NAMES_SHOWN = 30


def column_key(name: str) -> str:
    """What two spellings of a column's name share, whatever their case and spacing."""
    plain = unicodedata.normalize("NFKC", name).replace("\ufeff", "").replace("_", " ")
    return " ".join(plain.casefold().split())


class ColumnNames:
    """Finds the column of exactly a name, or else the one that differs only in case or spacing."""

    def __init__(self, names: Iterable[str], holder: str = "The table") -> None:
        self.names, self.holder = list(names), holder
        self._by_key = defaultdict(list)
        for name in self.names:
            self._by_key[column_key(name)].append(name)

    def find(self, wanted: str) -> str:
        """The name as the table spells it."""
        alike = self._by_key.get(column_key(wanted), [])
        found = [name for name in alike if name == wanted] or alike
        if len(found) == 1:
            return found[0]
        if found:
            raise LikelierError(
                f"{self.holder} has {len(found)} columns that {wanted!r} could mean: {found}."
            )
        raise self.absence(wanted)

    def absence(self, wanted: str) -> LikelierError:
        """The error for a column that is not here."""
        shown = ", ".join(repr(name[:40]) for name in self.names[:NAMES_SHOWN]) or "none"
        more = ", ..." if len(self.names) > NAMES_SHOWN else ""
        return LikelierError(f"{self.holder} has no column {wanted!r}. It has {shown}{more}.")


def header_names(header: Iterable[str]) -> list[str]:
    """The cells of a header, with a name for each blank one."""
    return [cell if cell.strip() else f"unnamed {at}" for at, cell in enumerate(header, 1)]


def tidy_names(header: Sequence[str], holder: str) -> tuple[str, ...]:
    """A distinct, tidy name for each cell of a header."""
    if len(header) > MOST_COLUMNS:
        raise LikelierError(f"{holder} has more than {MOST_COLUMNS:,} columns, which is the limit.")
    names = tuple(" ".join(name.split()) for name in header_names(header))
    for name, uses in Counter(names).most_common(1):
        if uses > 1:
            raise LikelierError(f"{holder} has two columns called {name!r}. Rename one.")
    return names
