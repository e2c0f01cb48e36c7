"""Adding rows to a model, and letting its settings follow them.

A model holds no rows. So the new rows are scored by the counts of all the others, what they show
is added to its trials, and now and then the settings are chosen again from those.
"""

from dataclasses import replace

from likelier.classify.candidates import candidates, counting, family, key_of, names_of
from likelier.classify.held_out import HeldOut
from likelier.classify.model import Classifier
from likelier.classify.refitting import coded, refitted
from likelier.classify.sampling import Sample
from likelier.classify.settings import Options
from likelier.classify.studying import can_study, settled, study
from likelier.classify.training import TrainingRows, counted, tuned
from likelier.classify.trials import Trials
from likelier.classify.tuning import LEAST_ROWS, resmoothed, safe

GROWTH = 1.05  # settings stay, and shards go on merging, until the rows have grown by this much
AFRESH = 3  # new rows that outnumber the old by this much choose settings with no regard to theirs
SAY = 0.05  # trials change weights once they count for this share of the rows behind those


def outgrown(model: Classifier) -> bool:
    """Whether a model has too many rows for its settings."""
    return not model.settings.plain and model.counts.rows > GROWTH * model.settings.chosen_for


def update(model: Classifier, added: Classifier, source: TrainingRows) -> Classifier:
    """The model with the rows of `source`, which `added` has counted under its settings."""
    old, label, weight = model.settings, added.settings.label, added.settings.weight
    grown = model.merge(replace(added, settings=replace(added.settings, label=old.label)))
    if not (due := outgrown(grown)) and not model.trials:
        return grown
    options = Options(
        label, alpha=old.alpha if old.fixed_alpha else None, missing=old.missing, weight=weight
    )
    sample, named = source.sample(options), replace(old, label=label, weight=weight)
    grown, afresh = replace(grown, settings=named), False
    if due:
        many = added.counts.rows >= AFRESH * model.counts.rows
        many |= not can_study(grown) and len(sample) >= old.tuned_on
        if afresh := many and len(added.counts.classes) > 1:
            blank = replace(named.with_columns(c.uncoded() for c in old.used), tuned_on=0)
            grown = refitted(Classifier(blank, model.counts), added.counts, source, sample, options)
            grown = tuned(grown, source, sample)
        else:
            grown = refitted(replace(model, settings=named), added.counts, source, sample, options)
    grown = _tried(grown, source, sample, added.counts.rows, due=due, afresh=afresh)
    size = grown.counts.rows if due else old.chosen_for
    return replace(
        grown, settings=replace(grown.settings, label=old.label, weight=old.weight, chosen_for=size)
    )


def _tried(
    model: Classifier, source: TrainingRows, sample: Sample, added: int, *, due: bool, afresh: bool
) -> Classifier:
    """The model, which has counted the new rows, after its trials have met them too."""
    held = HeldOut(model.settings, model.counts, sample)
    if due and not afresh:
        model = resmoothed(model, held) if model.settings.tuned_on else safe(model, held)
    if not can_study(model):
        return replace(model, trials=None)
    trials = model.trials or Trials(inherited_rows=0 if afresh else model.settings.tuned_on)
    if due:
        model = coded(model)
    settings, kept = model.settings, trials.counts.tallies
    sets = candidates(settings, trials, len(model.counts.classes)) if due else trials.candidates
    counts = replace(trials.counts, tallies={k: kept[k] for k in map(key_of, sets) if k in kept})
    counts += counted(counting(settings, sets), source, sample).with_classes(model.counts.classes)
    tallies = dict(sorted(counts.tallies.items()))
    for column, link, used in settings.families():  # these have the rows of merged shards too
        names, tally = names_of((column.name, link)), model.counts.tallies[link.key(column.name)]
        tallies[key_of(names)] = used.recoded(tally, family(names, settings), {})
    model = replace(model, trials=replace(trials, counts=replace(counts, tallies=tallies)))
    trials = study(model, HeldOut(settings, model.counts, sample), added)
    model = replace(model, trials=trials)
    if not due or afresh or trials.rows < max(LEAST_ROWS, SAY * trials.inherited_rows):
        return model
    model = settled(model)
    rows = round(trials.rows + trials.inherited_rows)
    return replace(model, settings=replace(model.settings, tuned_on=rows))
