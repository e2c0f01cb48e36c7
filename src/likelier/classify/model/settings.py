"""All of a model but its counts: column kinds, bins, parents, smoothing and calibration."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Real

import polars as pl

from likelier.classify.columns.column import Column
from likelier.classify.columns.families import Family
from likelier.classify.stats.factors import Factor, Key
from likelier.errors import LikelierError
from likelier.tables.names import column_key
from likelier.tables.read.batches import RowBatch

MISSING = ("?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null")
MAX_ALPHA = 1e12
# The settings of a column on which its counts and scores depend, as a message calls them.
COMPARED = {
    "unit": "units",
    "edges": "bins",
    "truths": "words for yes and no",
    "factors": "smoothing or weights",
    "links": "parents or weights",
    "steps": "bins",
    "levels": "common categories",
}


@dataclass(frozen=True)
class ClassifierSettings:
    """Everything in a model but its counts. The fields' names are keys in model files."""

    label: str
    columns: tuple[Column, ...]
    plain: bool
    alpha: float  # of the class prior
    missing: tuple[str, ...]
    offsets: Mapping[str, float] = field(default_factory=dict)  # calibration, by class
    tuned_on: int = 0  # held-out rows
    chosen_for: int = 0  # the size, in rows, of the model that these settings suit
    sampled: int = 0  # the size of the sample from which kinds and bins were inferred
    fixed_alpha: bool = False  # the user gave it, so it is every factor's too
    unit: float = 1.0  # the weight of an average row, by which pseudo-counts are scaled
    weight: str | None = None  # the column of rows' weights
    shrinkage: float = 1.0  # what the weights were multiplied by: under 1 if they may be chance
    aliases: Mapping[str, str] = field(default_factory=dict)  # label to class; never saved

    def labels(self, batch: RowBatch) -> pl.Series:
        """Each row's class, or null."""
        labels = batch.labels(self.label, self.missing)
        return labels.replace(dict(self.aliases)) if self.aliases else labels

    @cached_property
    def used(self) -> list[Column]:
        return [column for column in self.columns if column.views]

    @cached_property
    def by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @cached_property
    def column_index(self) -> dict[str, int]:
        return {column.name: at for at, column in enumerate(self.columns)}

    @cached_property
    def linked(self) -> set[str]:
        """The columns that have a parent or a child."""
        return {each.name for *_, family in self.families() for each in family.columns}

    def family(self, names: Iterable[str]) -> Family:
        return Family([self.by_name[name] for name in names])

    def families(self) -> Iterator[tuple[Column, Factor, Family]]:
        """Each factor that has parents. Its family has the child first."""
        for column in self.used:
            for link in column.links:
                yield column, link, self.family((column.name, *link.parents))

    @cached_property
    def tally_keys(self) -> list[Key]:
        """The tallies that these settings read."""
        keys = (f.key(column.name) for column in self.used for f in column.factors + column.links)
        return list(dict.fromkeys(keys))

    def pseudo_count(self, usual: float) -> float:
        """A link's alpha, where `usual` would suit rows without weights."""
        return max(self.alpha, 1e-10) if self.fixed_alpha else usual * self.unit

    def with_columns(self, columns: Iterable[Column]) -> "ClassifierSettings":
        """These settings, with some columns replaced by others of the same name."""
        return replace(self, columns=tuple((self.by_name | {c.name: c for c in columns}).values()))

    def only(self, keys: Collection[Key]) -> "ClassifierSettings":
        """Settings that count nothing but these tallies."""
        return self.with_columns(
            replace(
                column,
                factors=tuple(f for f in column.factors if f.key(column.name) in keys),
                links=tuple(f for f in column.links if f.key(column.name) in keys),
            )
            for column in self.used
        )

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
            for name, called in COMPARED.items():
                if vars(column).get(name) != vars(twin).get(name):
                    return f"column {column.name!r} has different {called}"
        if theirs:
            return f"only one uses column {theirs.popitem()[1].name!r}"
        if set(self.missing) != set(other.missing):
            return "they have different marks for missing cells"
        if (self.alpha, self.offsets, self.unit) != (other.alpha, other.offsets, other.unit):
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
    weight: str | None = None
    columns: tuple[str, ...] = ()  # the only ones to use; each may be a list, with commas
    aliases: Mapping[str, str] = field(default_factory=dict)  # of labels, as far as they are known

    def __post_init__(self) -> None:
        alpha: object = self.alpha
        if alpha is not None and not (
            isinstance(alpha, Real) and math.isfinite(alpha) and 0 <= float(alpha) <= MAX_ALPHA
        ):
            raise LikelierError(f"alpha must be a number from 0 to {MAX_ALPHA:g}, not {alpha!r}.")
