"""Kinds, bins and codes that follow the rows, with the earlier counts carried into them."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl

from likelier.classify.columns.categorical import MAX_CATEGORY_NUMBERS, Categorical
from likelier.classify.columns.column import Column, Ignored
from likelier.classify.columns.families import max_codes
from likelier.classify.columns.numeric import BINS, Binned
from likelier.classify.model.classifier import Classifier
from likelier.classify.model.counts import EventCounts
from likelier.classify.model.settings import ClassifierSettings, Options
from likelier.classify.stats.factors import FAMILY, Key
from likelier.classify.stats.tally import KeyMapping, Tally
from likelier.classify.train.kind_inference import (
    EMPTY,
    IDENTIFIER_NAME,
    MIN_INFERENCE_ROWS,
    infer,
    prepared,
)
from likelier.classify.train.sampling import Sample
from likelier.classify.train.structure_search import MIN_CODES
from likelier.classify.train.training import TrainingRows, counted
from likelier.tables.names import column_key

ROWS_PER_CODE = 8  # fewer than in a first training, since a split range's counts are guessed
NUMBER = r"^-?(0|[1-9][0-9]*)(\.[0-9]+)?$"


def rebin_model(
    model: Classifier, added: EventCounts, source: TrainingRows, sample: Sample, options: Options
) -> Classifier:
    """The model with the `added` rows, in kinds, bins and codes that suit those too."""
    settings, tallies, changed = _revise_columns(
        model.settings, model.counts, source, sample, options
    )
    retyped = {
        new.name: _as_ranges(old, new)
        for old, new in zip(model.settings.columns, settings.columns, strict=True)
        if isinstance(old, Categorical) and isinstance(new, Binned) and new.steps
    }
    model = _remap_families(model, settings, retyped)
    parentless = [key for key in settings.tally_keys if key[1] != FAMILY]
    new = {k: added.tallies[k] for k in parentless if k[0] not in changed and k in added.tallies}
    if lacking := set(parentless) - set(new):
        new |= counted(settings.only(lacking), source, sample).tallies
    counts = replace(
        model.counts, tallies={key: tallies[key] for key in parentless if key in tallies}
    )
    counts += replace(added, tallies=new)
    columns, mapping = [], {}
    for column in (column for column in settings.used if column.n_codes):
        key = column.name, "value"
        most = _max_codes(column, counts)
        fresh, remapped = column.recoded(tallies[key], counts.tallies[key], most, settings.unit)
        if remapped and fresh != column:
            columns.append(fresh)
            mapping[column.name] = remapped
    model = _remap_families(model, settings.with_columns(columns), mapping)
    if linked := set(model.settings.tally_keys) - set(parentless):
        families = (model.counts + counted(model.settings.only(linked), source, sample)).tallies
        counts = replace(counts, tallies=counts.tallies | {key: families[key] for key in linked})
    return replace(model, counts=counts)


def assign_codes(model: Classifier) -> Classifier:
    """The model, with codes for the columns that had none."""
    columns = (
        column.recoded(tally, tally, _max_codes(column, model.counts), model.settings.unit)[0]
        for column in model.settings.used
        if not column.n_codes and (tally := model.counts.tallies.get((column.name, "value")))
    )
    return replace(model, settings=model.settings.with_columns(columns))


def _max_codes(column: Column, counts: EventCounts) -> int:
    """How many codes a column may have."""
    most = max_codes(len(counts.classes))
    if column.group == "numeric":
        most = min(most, max(counts.rows // ROWS_PER_CODE, MIN_CODES))
    return max(most, column.n_codes)


def _remap_families(
    model: Classifier, settings: ClassifierSettings, mapping: Mapping[str, KeyMapping]
) -> Classifier:
    """The model under settings with other codes, and with its families' counts alone."""

    def remap(counts: EventCounts) -> EventCounts:
        tallies = {}
        for key, tally in counts.tallies.items():
            names = (key[0], *key[2:])
            if key[1] == FAMILY and all(settings.by_name[name].n_codes for name in names):
                old, new = model.settings.family(names), settings.family(names)
                kept = mapping.keys().isdisjoint(names)
                tallies[key] = tally if kept else old.recoded(tally, new, mapping)
        return replace(counts, tallies=tallies)

    stats = model.stats and replace(model.stats, counts=remap(model.stats.counts))
    return Classifier(settings, remap(model.counts), stats)


def _as_ranges(old: Categorical, new: Binned) -> KeyMapping:
    targets = new.codes(pl.Series([*old.levels, None]).cast(pl.Float64))
    return KeyMapping(np.arange(len(targets)), targets, np.ones(len(targets)))


def _revise_columns(
    settings: ClassifierSettings,
    counts: EventCounts,
    source: TrainingRows,
    sample: Sample,
    options: Options,
) -> tuple[ClassifierSettings, dict[Key, Tally], set[str]]:
    """Kinds and bins that suit the new rows too, the old counts in them, and what changed."""
    larger_sample = len(sample) >= 2 * settings.sampled
    present = set(map(column_key, source.columns()))
    tallies, columns, changed, retyped = dict(counts.tallies), [], set(), set[str]()
    for column in settings.columns:
        if column_key(column.name) not in present or (column.given and not column.views):
            continue
        kind = (
            column if column.given else infer(column.name, sample, options, len(settings.columns))
        )
        fresh, new = prepared(kind, sample, options), column
        if not column.views:
            mistaken = larger_sample and not IDENTIFIER_NAME.search(column.name)
            new = fresh if mistaken or column.note == EMPTY else column
        elif isinstance(fresh, Ignored) and larger_sample and settings.sampled < MIN_INFERENCE_ROWS:
            is_identifier = fresh.note != EMPTY and len(settings.used) - len(retyped) > 1
            new = fresh if is_identifier else column
        else:
            tally = tallies.pop(column.factors[0].key(column.name))
            if _many_numbers(column, tally, sample, options):
                fresh = prepared(Binned(column.name), sample, options)
            new, tally = column.convert_kind(
                fresh, tally, reliable=larger_sample or settings.sampled < BINS
            )
            cells = sample.read(partial(new.read, missing=options.missing))
            new, tally = new.rebinned(tally, cells, settings.unit)
            tallies[new.factors[0].key(new.name)] = tally
            if new.kind != column.kind:
                tallies.pop((column.name, "presence"), None)
        if new != column:
            changed.add(column.name)
        if new.kind != column.kind and not new.n_codes:
            retyped.add(column.name)
        elif new.views and fresh.views:  # cells may have begun to be missing
            views = {factor.view for factor in new.factors}
            presence = [f for f in fresh.factors[-1:] if f.view == "presence" not in views]
            new = replace(new, factors=(*new.factors, *presence))
        columns.append(new)
    settings = settings.with_columns(columns)
    settings = settings.with_columns(_without_parents(column, retyped) for column in settings.used)
    sampled = (
        len(sample) if larger_sample else settings.sampled + len(sample) * (settings.sampled < BINS)
    )
    return replace(settings, sampled=sampled), tallies, changed


def _many_numbers(column: Column, tally: Tally, sample: Sample, options: Options) -> bool:
    """Whether categories have come to be a range of numbers, which no one batch need show."""
    if not isinstance(column, Categorical) or IDENTIFIER_NAME.search(column.name):
        return False
    cells = sample.read(partial(column.read, missing=options.missing)).drop_nulls()
    words = pl.concat([column.values(tally), cells]).unique()
    return len(words) > MAX_CATEGORY_NUMBERS and words.str.contains(NUMBER).all()


def _without_parents(column: Column, gone: set[str]) -> Column:
    return replace(column, links=tuple(f for f in column.links if gone.isdisjoint(f.parents)))
