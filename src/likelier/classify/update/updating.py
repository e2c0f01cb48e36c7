"""Adding rows to a model, and letting its settings follow them.

A model holds no rows. So the new rows are scored by the counts of all the others, what they show
is added to its trials, and now and then the settings are chosen again from those.
"""

from dataclasses import replace

from likelier.classify.model.classifier import Classifier
from likelier.classify.model.settings import ClassifierSettings, Options
from likelier.classify.model.tuning_stats import Trials
from likelier.classify.stats.factors import key_of, names_of
from likelier.classify.train.held_out import HeldOut
from likelier.classify.train.sampling import Sample
from likelier.classify.train.smoothing import LEAST_ROWS, resmoothed, safe
from likelier.classify.train.training import TrainingRows, counted, tuned
from likelier.classify.train.tuning import in_units
from likelier.classify.update.candidates import candidates, counting
from likelier.classify.update.held_out_loss import can_study, study
from likelier.classify.update.rebinning import coded, refitted
from likelier.classify.update.selection import settled

GROWTH = 1.1  # settings stay, and shards go on merging, until the rows have grown by this much
AFRESH = 3  # new rows that outnumber the old by this much choose settings with no regard to theirs
SAY = 0.05  # trials change weights once they count for this share of the rows behind those


def outgrown(model: Classifier) -> bool:
    """Whether a model has too many rows for its settings."""
    return not model.settings.plain and model.counts.rows > GROWTH * model.settings.chosen_for


def update(model: Classifier, added: Classifier, source: TrainingRows) -> Classifier:
    """The model with the rows of `source`, which `added` has counted under its settings."""
    old = model.settings
    named = replace(old, label=added.settings.label, weight=added.settings.weight)
    model = replace(model, settings=named)
    grown = model.merge(added)
    if outgrown(grown):
        grown = _retuned(model, added, source, studying=can_study(grown))
        old = replace(old, chosen_for=grown.counts.rows)
    elif grown.trials:
        grown = studied(grown, source)
    kept = replace(grown.settings, label=old.label, weight=old.weight, chosen_for=old.chosen_for)
    return replace(grown, settings=kept)


def studied(model: Classifier, source: TrainingRows) -> Classifier:
    """The model, which has counted the rows of `source`, once its trials have met them."""
    if not model.trials or not can_study(model):
        return replace(model, trials=None)
    sample = source.sample(_options(model.settings))
    return _tried(model, model.trials, model.trials.candidates, source, sample)


def _retuned(
    model: Classifier, added: Classifier, source: TrainingRows, *, studying: bool
) -> Classifier:
    """The model with the new rows, under settings that suit them all."""
    old, rows = model.settings, added.counts.rows
    sample = source.sample(options := _options(old))
    many = rows >= AFRESH * model.counts.rows or (not studying and len(sample) > old.tuned_on)
    if afresh := many and len(added.counts.classes) > 1:
        blank = replace(old.with_columns(column.uncoded() for column in old.used), tuned_on=0)
        model = refitted(Classifier(blank, model.counts), added.counts, source, sample, options)
        model = tuned(model, source, sample)
    else:
        model = refitted(model, added.counts, source, sample, options)
        if not (old.tuned_on or model.trials):
            model = replace(model, settings=in_units(model))
        held = HeldOut(model.settings, model.counts, sample)
        model = resmoothed(model if old.tuned_on else safe(model, held), held)
    if not studying or not can_study(model):
        return replace(model, trials=None)
    model = coded(model)
    trials = model.trials or Trials(
        inherited_rows=0 if afresh else old.tuned_on,
        inherited_shrinkage=model.settings.shrinkage if model.settings.tuned_on else 0.0,
    )
    sets = candidates(model.settings, trials, len(model.counts.classes))
    model = _tried(model, trials, sets, source, sample)
    assert model.trials
    enough = model.trials.rows >= max(LEAST_ROWS, SAY * model.trials.inherited_rows)
    return settled(model) if enough and not afresh else model


def _tried(
    model: Classifier,
    trials: Trials,
    sets: list[tuple[str, ...]],
    source: TrainingRows,
    sample: Sample,
) -> Classifier:
    """The model with trials in which these families have counted the new rows, and scored them."""
    settings, kept = model.settings, trials.counts.tallies
    counts = replace(trials.counts, tallies={k: kept[k] for k in map(key_of, sets) if k in kept})
    added = counted(counting(settings, sets), source, sample).with_classes(model.counts.classes)
    counts += added
    tallies = dict(sorted(counts.tallies.items()))
    for column, link, used in settings.families():  # these have the rows of merged shards too
        names, tally = names_of((column.name, link)), model.counts.tallies[link.key(column.name)]
        tallies[key_of(names)] = used.recoded(tally, settings.family(names), {})
    trials = replace(trials, counts=replace(counts, tallies=tallies))
    held = HeldOut(settings, model.counts, sample)
    return replace(model, trials=study(model, trials, held, added))


def _options(settings: ClassifierSettings) -> Options:
    alpha = settings.alpha if settings.fixed_alpha else None
    return Options(settings.label, alpha=alpha, missing=settings.missing, weight=settings.weight)
