"""A trained model: settings and counts. Every prediction derives from its `scores`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain, islice
from typing import Any

import numpy as np
import polars as pl

from likelier.classify.columns.categorical import Categorical
from likelier.classify.columns.category_matching import CategoryMatcher
from likelier.classify.columns.column import Column
from likelier.classify.columns.families import Family
from likelier.classify.columns.numeric import Gaussian
from likelier.classify.model.counts import EventCounts, typed_labels
from likelier.classify.model.labels import label_aliases
from likelier.classify.model.settings import ClassifierSettings
from likelier.classify.model.tuning_stats import TuningStats
from likelier.classify.model.unseen import Unseen
from likelier.classify.stats.events import Events
from likelier.classify.stats.factors import Factor, Key
from likelier.classify.stats.likelihoods import Likelihood, Scored, log_prior
from likelier.classify.stats.lookup import LookupTable
from likelier.classify.stats.moments import normals
from likelier.errors import LikelierError
from likelier.runtime.arrays import Floats, Ints, factorise_list, log_softmax
from likelier.runtime.threads import in_threads
from likelier.tables.read.batches import THREADS, RowBatch

MAX_WORK = 20_000_000  # bytes of text × classes scored at once, which bounds memory
MAX_PART = 2**20  # bytes of text, whose arrays stay near the processor
# Keys × classes whose likelihoods are kept. A key's own upkeep is as much as a few classes'.
MAX_TABLE_CELLS, TABLE_OVERHEAD = 12_000_000, 4
NO_EVIDENCE, NEAREST = "are no evidence", "are read as the nearest count that was seen"
Cells = Mapping[str, pl.Series]


@dataclass(frozen=True, eq=False)
class Classifier:
    """It never changes: updating and merging make a new one."""

    settings: ClassifierSettings
    counts: EventCounts
    stats: TuningStats | None = None  # from the first update that changes the settings

    @cached_property
    def prior(self) -> Floats:
        """The score of a row with no evidence, as a column."""
        settings, classes = self.settings, self.counts.classes
        if settings.plain and not any(column.generative for column in settings.used):
            return np.zeros((len(classes), 1))  # as in scikit-learn's ComplementNB
        offsets = np.array([[settings.offsets.get(name, 0.0)] for name in classes])
        offsets += log_prior(self.counts.class_rows, settings.alpha * settings.unit)
        return offsets

    @cached_property
    def labels(self) -> list[Any]:
        """The classes as Python gave them."""
        return typed_labels(self.counts.classes, self.counts.label_types)

    @cached_property
    def label_order(self) -> Ints:
        """The class ids in the order of their labels. The classes themselves sort as strings."""
        return np.array(sorted(range(len(self.labels)), key=self.labels.__getitem__))

    def read(self, batch: RowBatch, unseen: Unseen) -> Cells:
        """Each column's cells, with a new category as the known one that it stands for."""
        unseen.rows += len(batch)
        cells = {}
        for column in self.settings.used:
            cells[column.name] = column.read(batch, self.settings.missing)
            if empty := cells[column.name].null_count():
                unseen.note_missing(column.name, empty, self._missing_shares[column.name])
            if isinstance(column, Categorical):
                cells[column.name] = self._matched(column, cells[column.name], batch, unseen)
        return cells

    def scored(
        self, column: Column, cells: pl.Series, factors: Sequence[Factor] = ()
    ) -> Iterator[Scored]:
        """The cells under factors of a column alone, by default those with weight."""
        factors = factors or [factor for factor in column.factors if factor.weight]
        found = column.events(cells, factors, plain=self.settings.plain)
        for factor, events in zip(factors, found, strict=True):
            if table := self._lookup_tables.get((column.name, factor.view)):
                yield table.scored(events)
            else:
                yield self._likelihood(column, factor, events).scored(factor)

    def family_terms(self, cells: Cells) -> Iterator[tuple[tuple[str, ...], Floats]]:
        """Each weighted term that has parents, after its columns' names. The child is first."""
        settings = self.settings
        codes = {name: settings.by_name[name].codes(cells[name]) for name in settings.linked}
        for names, family, table in self._family_tables:
            yield names, table.take(family.keys(codes), axis=1)

    def terms(self, batch: RowBatch, unseen: Unseen) -> Iterator[tuple[tuple[str, ...], Floats]]:
        """Each weight × log likelihood, classes by rows, after its columns' names."""
        cells = self.read(batch, unseen)
        for column in self.settings.used:
            own, known = cells[column.name], []
            for scored in self.scored(column, own):
                logs, lengths = scored.of_rows()
                if column.group == "text" and scored.factor.view != "presence":
                    known.append(lengths)
                yield (column.name,), scored.factor.weight * logs
            if known and not known[0].all():
                unknown_texts = own.filter(np.sum(known, axis=0) == 0).drop_nulls()
                unseen.note(column.name, f"have no known word, and {NO_EVIDENCE}", unknown_texts)
        yield from self.family_terms(cells)

    def scores(self, batch: RowBatch, unseen: Unseen) -> Floats:
        """log prior + Σ weight × log likelihood, classes by rows: when plain, the log joint."""
        scores = self.prior.repeat(len(batch), axis=1)
        for _, term in self.terms(batch, unseen):
            scores += term
        possible = np.isfinite(scores.max(axis=0))
        if not possible.all():
            raise LikelierError(
                f"{batch.location(int(possible.argmin()))}: with alpha 0 this row is impossible "
                "in every class. Train with an alpha above 0."
            )
        return scores

    def parts(self, batches: Iterable[RowBatch]) -> Iterator[RowBatch]:
        """The rows, in parts that are small enough to score at once."""
        size = min(MAX_WORK // len(self.counts.classes), MAX_PART)
        texts = [column.name for column in self.settings.used if column.group == "text"]
        return (part for batch in batches for part in batch.split(size, texts))

    def log_posteriors(
        self, batches: Iterable[RowBatch], unseen: Unseen
    ) -> Iterator[tuple[RowBatch, Floats]]:
        """log P(class | row), for a part of a batch at a time."""

        def score(part: RowBatch) -> tuple[RowBatch, Floats, Unseen]:
            return part, log_softmax(self.scores(part, noted := Unseen())), noted

        parts = self.parts(batches)
        if len(first := [*islice(parts, 2)]) == 1:  # a thread would cost more than a few rows do
            yield first[0], log_softmax(self.scores(first[0], unseen))
            return
        for part, logs, noted in in_threads(score, chain(first, parts), THREADS):
            unseen.update(noted)
            yield part, logs

    def filled_rows(self, column: Column) -> Floats | None:
        """Each class's rows that had a cell in this column. Counts of words alone do not say."""
        tallies, rows = self.counts.tallies, self.counts.class_rows
        if tally := tallies.get((column.name, "presence")):
            return np.asarray(rows - tally.dense(np.zeros(1, dtype=np.int64), len(rows))[:, 0])
        if column.group == "text":
            return None if self.settings.plain else rows.astype(np.float64)
        tally = tallies[column.name, "value"]
        if isinstance(column, Gaussian):
            return np.array([normal.n for normal in normals(tally, len(rows))[0]], dtype=np.float64)
        return tally.totals(len(rows))[:, 0]

    def merge(self, other: "Classifier", names: str = "The models") -> "Classifier":
        """The model of both models' rows."""
        if reason := self.settings.difference(other.settings):
            raise LikelierError(
                f"{names} cannot be merged, as their settings differ: {reason}. Train one like "
                "the other (--like MODEL, or like=model in Python)."
            )
        for label, name in label_aliases(other.counts.classes, self.counts.classes).items():
            if name not in other.counts.classes:
                raise LikelierError(
                    f"{names} cannot be merged, as one spells a class {name!r} and the other "
                    f"{label!r}. Train one like the other (--like MODEL, or like=model in Python)."
                )
        chosen_for = max(self.settings.chosen_for, other.settings.chosen_for)
        # Two shards' tuning statistics may overlap, so keep those with more rows.
        stats = [each for each in (self.stats, other.stats) if each]
        longer = max(
            stats, key=lambda each: (each.counts.rows, each.linear_term.tobytes()), default=None
        )
        aliases = {**self.settings.aliases, **other.settings.aliases}
        settings = replace(self.settings, chosen_for=chosen_for, aliases=aliases)
        return Classifier(settings, self.counts + other.counts, longer)

    def _matched(
        self, column: Categorical, cells: pl.Series, batch: RowBatch, unseen: Unseen
    ) -> pl.Series:
        distinct, known = factorise_list(cells)[1], self._matchers[column.name]
        if not (new := [word for word in distinct if word not in known.known]):
            return cells
        same = {word: match for word in new if (match := known.same(word))}
        rest = [word for word in new if word not in same]
        near = {word: match for word in rest if column.counting and (match := known.nearest(word))}
        written = batch.texts(column.name, ())
        for outcome, words in ((NEAREST, [*near]), (NO_EVIDENCE, [*{*rest} - {*near}])):
            unseen.note(column.name, outcome, written.filter(cells.is_in(words)))
        return cells.replace(same | near)

    @cached_property
    def _missing_shares(self) -> dict[str, float]:
        """Of each column in training, or 1 if that is not known."""
        filled = {column.name: self.filled_rows(column) for column in self.settings.used}
        return {
            name: 1.0 if rows is None else max(1 - rows.sum() / self.counts.class_rows.sum(), 0)
            for name, rows in filled.items()
        }

    @cached_property
    def _matchers(self) -> dict[str, CategoryMatcher]:
        tallies = self.counts.tallies.items()
        return {
            key[0]: CategoryMatcher(tally.words)
            for key, tally in tallies
            if tally.words is not None
        }

    def _likelihood(self, column: Column, factor: Factor, events: Events) -> Likelihood:
        tally, rows = self.counts.tallies[factor.key(column.name)], self.counts.class_rows
        return column.likelihood(factor.view, tally, rows, events, plain=self.settings.plain)

    @cached_property
    def _lookup_tables(self) -> dict[Key, LookupTable]:
        """For each factor that has weight and counts its events, while there is room."""
        tables, room = {}, MAX_TABLE_CELLS
        for column in self.settings.used:
            for factor in column.factors if not isinstance(column, Gaussian) else ():
                tally = self.counts.tallies[key := factor.key(column.name)]
                bins = column.n_keys() or 0 if factor.view == "value" else 0
                cells = (bins or tally.size) * (len(self.counts.classes) + TABLE_OVERHEAD)
                if factor.weight and cells <= room:
                    likelihood = partial(self._likelihood, column, factor)
                    tables[key], room = LookupTable(factor, tally, bins, likelihood), room - cells
        return tables

    @cached_property
    def _family_tables(self) -> list[tuple[tuple[str, ...], Family, Floats]]:
        """Each link's columns, and its weighted evidence for every combination of their codes."""
        tables, n_classes = [], len(self.counts.classes)
        for column, link, family in self.settings.families():
            counts = family.table(self.counts.tallies[link.key(column.name)], n_classes)
            smoothed = family.smoothed(counts, link.spread)
            evidence = family.evidence(smoothed, np.arange(family.size), link.alpha)
            tables.append(((column.name, *link.parents), family, link.weight * evidence))
        return tables
