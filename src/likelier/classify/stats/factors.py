"""One term of a model's score."""

from dataclasses import dataclass

FAMILY = "family"  # the view of a column given its parents
Key = tuple[str, ...]  # of a tally: the column, the view, and any parents


@dataclass(frozen=True)
class Factor:
    """A view of a column, how its counts are smoothed, and its weight."""

    view: str  # "value", "presence", FAMILY, or a view of text
    alpha: float = 1.0  # the Dirichlet prior's pseudo-count
    weight: float = 1.0  # the power to which the likelihood is raised
    spread: float = 0.0  # the share of rows over which a bin lends its counts to its neighbours
    focus: float = 0.0  # 1 discounts a word by how evenly the classes use it
    damping: float = 0.0  # a text's evidence is divided by its length to this power
    parents: tuple[str, ...] = ()

    def key(self, column: str) -> Key:
        """Which tally it reads. Factors that differ only in smoothing share one."""
        return (column, self.view, *self.parents)


Link = tuple[str, Factor]  # a column's name, and one of its factors
Names = tuple[str, ...]  # of the columns in a family


def key_of(names: Names) -> Key:
    """Of a candidate's tally. Its columns are in the order of their names."""
    return (names[0], FAMILY, *names[1:])


def names_of(link: Link) -> Names:
    return tuple(sorted((link[0], *link[1].parents)))
