"""What the first training fixes: column kinds, bins, smoothing and calibration."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Real

from likelier.errors import LikelierError
from likelier.io.tables.names import column_key

NUMERIC = ("binned", "gaussian")
TEXT = ("multinomial", "bernoulli", "complement")
KINDS = ("categorical", *NUMERIC, *TEXT, "ignored")
MISSING = ("?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null")
TEXT_VIEWS = ("words", "pairs", "triples", "pieces")
MAX_ALPHA = 1e12


@dataclass(frozen=True)
class Factor:
    """One term of the score: a view of a column, how its counts are smoothed, and its weight."""

    view: str  # "value", "presence", or one of TEXT_VIEWS
    alpha: float = 1.0  # the Dirichlet prior's pseudo-count
    weight: float = 1.0  # the power to which the likelihood is raised
    spread: float = 0.0  # the share of rows over which a bin lends its counts to its neighbours
    focus: float = 0.0  # 1 discounts a word by how evenly the classes use it
    damping: float = 0.0  # a text's evidence is divided by its length to this power


@dataclass(frozen=True)
class Column:
    """How one column is read."""

    name: str
    kind: str
    factors: tuple[Factor, ...] = ()
    edges: tuple[float, ...] = ()  # between bins
    note: str = ""  # why it is ignored


@dataclass(frozen=True)
class ClassifierSettings:
    """Everything in a model but its counts."""

    label: str
    columns: tuple[Column, ...]
    plain: bool
    alpha: float  # of the class prior
    missing: tuple[str, ...]
    offsets: Mapping[str, float] = field(default_factory=dict)  # calibration, by class
    tuned_on: int = 0  # held-out rows

    @cached_property
    def used(self) -> list[Column]:
        return [column for column in self.columns if column.kind != "ignored"]

    def difference(self, other: "ClassifierSettings") -> str | None:
        """Why counts under these settings cannot be added to counts under `other`, if so."""
        if column_key(self.label) != column_key(other.label):
            return f"one predicts {self.label!r} and the other {other.label!r}"
        if self.plain != other.plain:
            return "only one is plain"
        theirs = {column.name: column for column in other.used}
        for column in self.used:
            twin = theirs.pop(column.name, None)
            if twin is None:
                return f"only one uses column {column.name!r}"
            if column.kind != twin.kind:
                return f"column {column.name!r} is {column.kind} in one, {twin.kind} in the other"
            if column.edges != twin.edges:
                return f"column {column.name!r} has different bins"
            if column.factors != twin.factors:
                return f"column {column.name!r} has different smoothing or weights"
        if theirs:
            return f"only one uses column {theirs.popitem()[1].name!r}"
        if set(self.missing) != set(other.missing):
            return "they have different marks for missing cells"
        if (self.alpha, self.offsets) != (other.alpha, other.offsets):
            return "their priors are smoothed or calibrated differently"
        return None


@dataclass(frozen=True)
class Options:
    """What the user asks of a first training."""

    label: str
    plain: bool = False
    alpha: float | None = None
    kinds: Mapping[str, str] | str = field(default_factory=dict)  # a string stands for all columns
    missing: tuple[str, ...] = MISSING
    seed: int = 0

    def __post_init__(self) -> None:
        alpha: object = self.alpha
        if alpha is not None and not (
            isinstance(alpha, Real) and math.isfinite(alpha) and 0 <= float(alpha) <= MAX_ALPHA
        ):
            raise LikelierError(f"alpha must be a number from 0 to {MAX_ALPHA:g}, not {alpha!r}.")
