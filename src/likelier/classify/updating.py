"""Adding rows to a model, and letting its settings follow them.

A model holds no rows. So new settings are judged on the new rows, scored by the counts of all
the others, and whatever is newly counted starts from the new rows.
"""

from dataclasses import replace
from functools import partial

from likelier.classify.counts import EventCounts
from likelier.classify.factors import Key
from likelier.classify.families import most_codes
from likelier.classify.inference import EMPTY, ENOUGH, IDENTIFIER_NAME, infer, prepared
from likelier.classify.kinds.column import Column, Ignored
from likelier.classify.kinds.numeric import BINS
from likelier.classify.model import Classifier
from likelier.classify.sampling import Sample
from likelier.classify.settings import ClassifierSettings, Options
from likelier.classify.tally import Tally
from likelier.classify.training import TrainingRows, tuned
from likelier.io.tables.names import column_key

GROWTH = 1.25  # settings stay, and shards go on merging, until the rows have grown by this much
AFRESH = 3  # new rows that outnumber the old by this much choose settings with no regard to theirs


def outgrown(model: Classifier) -> bool:
    """Whether a model has too many rows for its settings."""
    return not model.settings.plain and model.counts.rows > GROWTH * model.settings.chosen_for


def update(model: Classifier, added: Classifier, source: TrainingRows) -> Classifier:
    """The model with the rows of `source`, which `added` has counted under its settings."""
    old, label, weight = model.settings, added.settings.label, added.settings.weight
    merged = model.merge(replace(added, settings=replace(added.settings, label=old.label)))
    if not outgrown(merged):
        return merged
    options = Options(
        label, alpha=old.alpha if old.fixed_alpha else None, missing=old.missing, weight=weight
    )
    sample = source.sample(options)
    settings = replace(old, label=label, weight=weight)
    if added.counts.rows >= AFRESH * model.counts.rows and len(added.counts.classes) > 1:
        settings = replace(settings.with_columns(c.uncoded() for c in old.used), tuned_on=0)
    settings, tallies, changed = _revised(settings, model.counts, source, sample, options)
    settings, tallies, widened = _widened(settings, tallies, sample, len(merged.counts.classes))
    keys = settings.tally_keys
    recounted = {
        key: added.counts.tallies[key]
        for key in keys
        if key[0] not in changed and key not in widened and key in added.counts.tallies
    }
    if lacking := set(keys) - set(recounted):
        recounted |= source.count(settings.only(lacking)).tallies
    counts = replace(model.counts, tallies={key: tallies[key] for key in keys if key in tallies})
    counts += replace(added.counts, tallies=recounted)
    grown = tuned(Classifier(settings, counts), source, sample)
    # Settings that have met only some of the rows go on learning from the next ones.
    met = min(counts.rows, old.chosen_for + added.counts.rows)
    return replace(
        grown, settings=replace(grown.settings, label=old.label, weight=old.weight, chosen_for=met)
    )


def _revised(
    settings: ClassifierSettings,
    counts: EventCounts,
    source: TrainingRows,
    sample: Sample,
    options: Options,
) -> tuple[ClassifierSettings, dict[Key, Tally], set[str]]:
    """Kinds and bins that suit the new rows too, the old counts in them, and what changed."""
    better = len(sample) >= 2 * settings.sampled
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
            mistaken = better and not IDENTIFIER_NAME.search(column.name)
            new = fresh if mistaken or column.note == EMPTY else column
        elif isinstance(fresh, Ignored):
            exposed = better and settings.sampled < ENOUGH and fresh.note != EMPTY
            new = fresh if exposed and len(settings.used) - len(retyped) > 1 else column
        elif better or settings.sampled < BINS:
            first = column.factors[0].key(column.name)
            cells = sample.read(partial(fresh.read, missing=options.missing))
            new, tally = column.successor(fresh, tallies.pop(first), cells)
            tallies[new.factors[0].key(new.name)] = tally
            if new.kind != column.kind:
                tallies.pop((column.name, "presence"), None)
        if new != column:
            changed.add(column.name)
        if new.kind != column.kind:
            retyped.add(column.name)
        elif new.views and fresh.views:  # cells may have begun to be missing
            views = {factor.view for factor in new.factors}
            presence = [f for f in fresh.factors[-1:] if f.view == "presence" not in views]
            new = replace(new, factors=(*new.factors, *presence))
        columns.append(new)
    settings = settings.with_columns(columns)
    settings = settings.with_columns(_without_parents(column, retyped) for column in settings.used)
    sampled = len(sample) if better else settings.sampled + len(sample) * (settings.sampled < BINS)
    return replace(settings, sampled=sampled), tallies, changed


def _widened(
    settings: ClassifierSettings, tallies: dict[Key, Tally], sample: Sample, n_classes: int
) -> tuple[ClassifierSettings, dict[Key, Tally], set[Key]]:
    """Settings in which new categories have codes, the counts in them, and which changed."""
    wider = settings.with_columns(
        column.widened(
            sample.read(partial(column.read, missing=settings.missing)), most_codes(n_classes)
        )
        for column in settings.used
        if column.name in settings.linked
    )
    moved = {
        link.key(column.name): family.recoded(tallies[link.key(column.name)], new)
        for (column, link, family), (*_, new) in zip(
            settings.families(), wider.families(), strict=True
        )
        if family.shape != new.shape
    }
    return wider, tallies | moved, set(moved)


def _without_parents(column: Column, gone: set[str]) -> Column:
    return replace(column, links=tuple(f for f in column.links if gone.isdisjoint(f.parents)))
