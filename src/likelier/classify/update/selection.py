"""Choosing parents, weights and offsets from a model's tuning statistics."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from likelier.classify.columns.column import Column
from likelier.classify.model.classifier import Classifier
from likelier.classify.model.tuning_stats import OFFSET, TuningStats, term
from likelier.classify.stats.factors import FAMILY, ColumnFactor, candidate_key, family_columns
from likelier.classify.stats.quadratic import forward_selection, solve_bounded_quadratic
from likelier.classify.train.smoothing import DECIMALS
from likelier.classify.train.structure_search import MAX_LINKS, is_valid_edge
from likelier.classify.train.tuning import PRESENCE_MARGIN
from likelier.runtime.arrays import Flags, Floats

# Nats that a link must save. Less than in a first training: its worth was shown by smaller counts,
# and it is chosen again at every change.
MARGIN = 1.0


def select_from_stats(model: Classifier) -> Classifier:
    """The model with the best settings by its tuning statistics, and counts for its links."""
    stats = model.stats
    assert stats
    used = {(c.name, replace(link, weight=0.0)) for c, link, _ in model.settings.families()}
    # An early link can bar better ones, so the search starts both from those in use and from none.
    starts = (np.array([each in links for each in stats.terms]) for links in (used, ()))
    best, _ = min((_stepwise_search(stats, start) for start in starts), key=lambda found: found[1])
    chosen = (stats.shrinkage * (best - stats.prior)).round(DECIMALS).tolist()
    weight: dict[ColumnFactor, float] = dict(zip(stats.terms, chosen, strict=True))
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
        tuned_on=round(stats.rows + stats.inherited_rows),
        shrinkage=round(stats.shrinkage, DECIMALS),
    )
    tallies = dict(model.counts.tallies)
    for column, link, wanted in settings.families():
        names = family_columns((column.name, link))
        tally = stats.counts.tallies[candidate_key(names)]
        tallies[link.key(column.name)] = settings.family(names).recoded(tally, wanted, {})
    counts = replace(model.counts, tallies={key: tallies[key] for key in settings.tally_keys})
    return Classifier(settings, counts, stats)


def _stepwise_search(stats: TuningStats, start: Flags) -> tuple[Floats, float]:
    """Every term's weight, and their loss, after adding one at a time the links that save most."""
    terms, views, lower_bounds = stats.terms, stats.views, stats.lower_bounds
    hessian, linear_term = stats.with_priors()
    margins = np.where(views == "presence", PRESENCE_MARGIN, MARGIN)
    optional = (views == FAMILY) | (views == "presence")
    active = start | ~optional
    weights = stats.weights * active
    parents = defaultdict[str, set[str]](set)

    def possible(at: int) -> bool:
        name, factor = terms[at]
        if not factor.parents:
            return bool(optional[at])
        return (views[active] == FAMILY).sum() < MAX_LINKS and is_valid_edge(
            parents, name, factor.parents
        )

    for _ in range(2 * MAX_LINKS):
        among = hessian[np.ix_(active, active)]
        weights[active] = solve_bounded_quadratic(
            among, linear_term[active], lower_bounds[active], weights[active]
        )
        active[:] = ~optional | (weights > 0)
        parents.clear()
        for name, factor in (terms[at] for at in np.flatnonzero(active)):
            parents[name].update(factor.parents)
        descent, fitted = (
            linear_term - np.einsum("fg,g->f", hessian, weights),
            np.flatnonzero(weights),
        )
        found = forward_selection(
            hessian.__getitem__, hessian.diagonal(), descent, [*fitted], margins, possible
        )
        if (at := next(found, None)) is None:
            break
        active[at] = True
    return weights, margins[optional & active].sum() - (weights * (linear_term + descent)).sum() / 2
