"""Choosing parents, weights and offsets from a model's trials."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from likelier.classify.columns.column import Column
from likelier.classify.model.classifier import Classifier
from likelier.classify.model.tuning_stats import OFFSET, Trials, term
from likelier.classify.stats.factors import FAMILY, Link, key_of, names_of
from likelier.classify.stats.quadratic import additions, least
from likelier.classify.train.smoothing import DECIMALS
from likelier.classify.train.structure_search import MOST_LINKS, allowed
from likelier.classify.train.tuning import PRESENCE_MARGIN
from likelier.runtime.arrays import Flags, Floats

# Nats that a link must save. Less than in a first training: its worth was shown by smaller counts,
# and it is chosen again at every change.
MARGIN = 1.0


def settled(model: Classifier) -> Classifier:
    """The model with the settings that its trials favour, and their counts for its links."""
    trials = model.trials
    assert trials
    used = {(c.name, replace(link, weight=0.0)) for c, link, _ in model.settings.families()}
    # An early link can bar better ones, so the search starts both from those in use and from none.
    starts = (np.array([each in links for each in trials.terms]) for links in (used, ()))
    best, _ = min((_searched(trials, start) for start in starts), key=lambda found: found[1])
    chosen = (trials.shrinkage * (best - trials.prior)).round(DECIMALS).tolist()
    weight: dict[Link, float] = dict(zip(trials.terms, chosen, strict=True))
    links = defaultdict(list)
    for (name, factor), each in weight.items():
        if each and factor.parents:
            links[name].append(replace(factor, weight=each))

    def weighted(column: Column) -> Column:
        factors = (replace(f, weight=weight[term(column.name, f.view)]) for f in column.factors)
        return replace(column, factors=tuple(factors), links=tuple(links[column.name]))

    settings = replace(
        model.settings.with_columns(map(weighted, model.settings.used)),
        offsets={name: weight[term(name, OFFSET)] for name in model.counts.classes},
        tuned_on=round(trials.rows + trials.inherited_rows),
        shrinkage=round(trials.shrinkage, DECIMALS),
    )
    tallies = dict(model.counts.tallies)
    for column, link, wanted in settings.families():
        names = names_of((column.name, link))
        tally = trials.counts.tallies[key_of(names)]
        tallies[link.key(column.name)] = settings.family(names).recoded(tally, wanted, {})
    counts = replace(model.counts, tallies={key: tallies[key] for key in settings.tally_keys})
    return Classifier(settings, counts, trials)


def _searched(trials: Trials, start: Flags) -> tuple[Floats, float]:
    """Every term's weight, and their loss, after adding one at a time the links that save most."""
    terms, views, floor = trials.terms, trials.views, trials.floor
    curvature, pull = trials.posterior()
    margins = np.where(views == "presence", PRESENCE_MARGIN, MARGIN)
    optional = (views == FAMILY) | (views == "presence")
    taken = start | ~optional
    weights = trials.weights * taken
    parents = defaultdict[str, set[str]](set)

    def possible(at: int) -> bool:
        name, factor = terms[at]
        if not factor.parents:
            return bool(optional[at])
        return (views[taken] == FAMILY).sum() < MOST_LINKS and allowed(
            parents, name, factor.parents
        )

    for _ in range(2 * MOST_LINKS):
        among = curvature[np.ix_(taken, taken)]
        weights[taken] = least(among, pull[taken], floor[taken], weights[taken])
        taken[:] = ~optional | (weights > 0)
        parents.clear()
        for name, factor in (terms[at] for at in np.flatnonzero(taken)):
            parents[name].update(factor.parents)
        slopes, fitted = pull - np.einsum("fg,g->f", curvature, weights), np.flatnonzero(weights)
        found = additions(
            curvature.__getitem__, curvature.diagonal(), slopes, [*fitted], margins, possible
        )
        if (at := next(found, None)) is None:
            break
        taken[at] = True
    return weights, margins[optional & taken].sum() - (weights * (pull + slopes)).sum() / 2
