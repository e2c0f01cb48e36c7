"""Adding rows to a model, and letting its settings follow them.

A model holds no rows. So the new rows are scored by the counts of all the others, their loss is
added to its tuning statistics, and as it grows the settings are chosen again from those.
"""

from collections.abc import Iterator
from dataclasses import replace

from likelier.classify.model.classifier import Classifier
from likelier.classify.model.settings import ClassifierSettings, Options
from likelier.classify.model.tuning_stats import TuningStats
from likelier.classify.stats.factors import candidate_key, family_columns
from likelier.classify.train.held_out import HeldOut
from likelier.classify.train.sampling import Sample
from likelier.classify.train.smoothing import MIN_ROWS, retune_smoothing, with_default_settings
from likelier.classify.train.training import TrainingRows, counted, tuned
from likelier.classify.train.tuning import with_weight_unit
from likelier.classify.update.candidates import candidates, counting_only
from likelier.classify.update.held_out_loss import add_batch_loss, can_keep_stats
from likelier.classify.update.rebinning import assign_codes, rebin_model
from likelier.classify.update.selection import select_from_stats

RETUNE_GROWTH = 1.1  # settings stay, and shards merge, until the rows grow by this much
RESTART_RATIO = 3  # new rows that outnumber the old by this much are tuned on from scratch
MIN_NEW_SHARE = 0.05  # of the rows behind the weights, before new rows may change them


def needs_retuning(model: Classifier) -> bool:
    """Whether a model has too many rows for its settings."""
    return (
        not model.settings.plain and model.counts.rows > RETUNE_GROWTH * model.settings.chosen_for
    )


def update(model: Classifier, added: Classifier, source: TrainingRows) -> Classifier:
    """The model with the rows of `source`, which `added` has counted under its settings."""
    old = replace(model.settings, aliases=added.settings.aliases)
    named = replace(old, label=added.settings.label, weight=added.settings.weight)
    model = replace(model, settings=named)
    grown = model.merge(added)
    if needs_retuning(grown):
        grown = _retuned(model, added, source, keep_stats=can_keep_stats(grown))
        old = replace(old, chosen_for=grown.counts.rows)
    elif grown.stats:
        grown = accumulate_loss(grown, source)
    kept = replace(grown.settings, label=old.label, weight=old.weight, chosen_for=old.chosen_for)
    return replace(grown, settings=kept)


def sorted_file_lines(model: Classifier) -> Iterator[str]:
    """A warning, if updates have come class by class."""
    if model.stats and model.stats.stopped_classes:
        yield (
            "A class has stopped coming, as in a file sorted by class. "
            "Training on all the rows at once may do much better."
        )


def accumulate_loss(model: Classifier, source: TrainingRows) -> Classifier:
    """Add these rows' held-out loss to the tuning statistics. The model has counted them."""
    if not model.stats or not can_keep_stats(model):
        return replace(model, stats=None)
    sample = source.sample(_options(model.settings))
    return _count_and_score(model, model.stats, model.stats.candidates, source, sample)


def _retuned(
    model: Classifier, added: Classifier, source: TrainingRows, *, keep_stats: bool
) -> Classifier:
    """The model with the new rows, under settings that suit them all."""
    old, rows = model.settings, added.counts.rows
    sample = source.sample(options := _options(old))
    many = rows >= RESTART_RATIO * model.counts.rows or (
        not keep_stats and len(sample) > old.tuned_on
    )
    if restart := many and len(added.counts.classes) > 1:
        blank = replace(old.with_columns(column.uncoded() for column in old.used), tuned_on=0)
        model = rebin_model(Classifier(blank, model.counts), added.counts, source, sample, options)
        model = tuned(model, source, sample)
    else:
        model = rebin_model(model, added.counts, source, sample, options)
        if not (old.tuned_on or model.stats):
            model = replace(model, settings=with_weight_unit(model))
        held = HeldOut(model.settings, model.counts, sample)
        model = retune_smoothing(
            model if old.tuned_on else with_default_settings(model, held), held
        )
    if not keep_stats or not can_keep_stats(model):
        return replace(model, stats=None)
    model = assign_codes(model)
    stats = model.stats or TuningStats(
        inherited_rows=0 if restart else old.tuned_on,
        inherited_shrinkage=model.settings.shrinkage if model.settings.tuned_on else 0.0,
    )
    sets = candidates(HeldOut(model.settings, model.counts, sample), stats)
    model = _count_and_score(model, stats, sets, source, sample)
    assert model.stats
    stats = model.stats
    if not restart and stats.rows >= max(MIN_ROWS, MIN_NEW_SHARE * stats.inherited_rows):
        return select_from_stats(model)
    if not model.settings.tuned_on and stats.counts.rows >= MIN_ROWS and stats.shrinkage < 1:
        return with_default_settings(
            model, HeldOut(model.settings, model.counts, sample), stats.shrinkage
        )
    return model


def _count_and_score(
    model: Classifier,
    stats: TuningStats,
    sets: list[tuple[str, ...]],
    source: TrainingRows,
    sample: Sample,
) -> Classifier:
    """Count the new rows in these candidate families, and add their held-out loss."""
    settings, kept = model.settings, stats.counts.tallies
    counts = replace(
        stats.counts, tallies={k: kept[k] for k in map(candidate_key, sets) if k in kept}
    )
    added = counted(counting_only(settings, sets), source, sample).with_classes(
        model.counts.classes
    )
    counts += added
    tallies = dict(sorted(counts.tallies.items()))
    for column, link, used in settings.families():  # these have the rows of merged shards too
        names, tally = (
            family_columns((column.name, link)),
            model.counts.tallies[link.key(column.name)],
        )
        tallies[candidate_key(names)] = used.recoded(tally, settings.family(names), {})
    stats = replace(stats, counts=replace(counts, tallies=tallies))
    held = HeldOut(settings, model.counts, sample)
    return replace(model, stats=add_batch_loss(model, stats, held, added))


def _options(settings: ClassifierSettings) -> Options:
    alpha = settings.alpha if settings.fixed_alpha else None
    return Options(settings.label, alpha=alpha, missing=settings.missing, weight=settings.weight)
