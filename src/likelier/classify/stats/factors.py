"""One term of a model's score. The names of `Factor`'s fields are keys in model files."""

from dataclasses import dataclass

FAMILY = "family"  # the view of a column given its parents
Key = tuple[str, ...]  # of a tally: the column, the view, and any parents


@dataclass(frozen=True)
class Factor:
    """A view of a column, how its counts are smoothed, and its weight."""

    view: str  # "value", "presence", FAMILY, or a view of text
    alpha: float = 1.0  # the Dirichlet prior's pseudo-count
    weight: float = 1.0  # the power to which the likelihood is raised
    spread: float = 0.0  # the bandwidth of kernel smoothing over bins, as a share of the rows
    focus: float = 0.0  # the power of a word's entropy weight, low if all classes use it
    damping: float = 0.0  # length normalisation: evidence is divided by length to this power
    parents: tuple[str, ...] = ()

    def key(self, column: str) -> Key:
        """Which tally it reads. Factors that differ only in smoothing share one."""
        return (column, self.view, *self.parents)


ColumnFactor = tuple[str, Factor]  # a column's name, and one of its factors
Names = tuple[str, ...]  # of the columns in a family


def candidate_key(names: Names) -> Key:
    """The key of a candidate family's tally. `names` must be sorted."""
    return (names[0], FAMILY, *names[1:])


def family_columns(link: ColumnFactor) -> Names:
    return tuple(sorted((link[0], *link[1].parents)))
