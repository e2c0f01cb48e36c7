"""Scoring a table's rows by models that were trained on its other rows."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from likelier.classify.model.counts import check_classes
from likelier.classify.model.decisions import Costs, check_costs
from likelier.classify.model.labels import label_aliases
from likelier.classify.model.settings import Options
from likelier.classify.model.stray_words import naming_stray_words
from likelier.classify.report.evaluation import Evaluation
from likelier.classify.report.leakage import leakage_lines
from likelier.classify.stats.hashing import scramble
from likelier.classify.train.kind_inference import initial_settings
from likelier.classify.train.sampling import draw
from likelier.classify.train.training import LocalTables, train
from likelier.errors import LikelierError
from likelier.runtime.arrays import factorise
from likelier.runtime.progress import progress
from likelier.tables.read.batches import RowBatch, Table


@dataclass(frozen=True)
class Fold:
    """The rows of a table that are in one stratified fold, or all those that are not."""

    table: Table
    options: Options
    number: int
    folds: int
    inside: bool

    @property
    def name(self) -> str:
        return self.table.name

    @property
    def columns(self) -> Sequence[str]:
        return self.table.columns

    def batches(self) -> Iterator[RowBatch]:
        assigned: dict[str | None, int] = {}
        for batch in self.table.batches():
            labels = batch.labels(self.options.label, self.options.missing)
            class_ids, names = factorise(labels.replace(dict(self.options.aliases)))
            check_classes(len(names))
            positions = np.zeros(len(batch), dtype=np.int64)
            for class_id, name in enumerate([None, *names], -1):
                at = np.flatnonzero(class_ids == class_id)
                first = assigned.setdefault(name, len(assigned) * self.folds << 32)
                positions[at] = first + np.arange(len(at))
                assigned[name] += len(at)
            # Each class is dealt round the folds, every round starting at a random one.
            starts = scramble(positions // self.folds ^ self.options.seed % 2**63) >> np.uint64(32)
            folds = (positions + starts.astype(np.int64)) % self.folds
            yield batch.where((folds == self.number) == self.inside)


def cross_validate(table: Table, options: Options, folds: int, costs: Costs) -> Evaluation:
    """Train, with all its tuning, on all folds but one, and score that one; and so for each."""
    labels = Counter[str]()
    for batch in table.batches():
        labels.update(batch.labels(options.label, options.missing).drop_nulls())
        check_classes(len(labels))
    rows, aliases = labels.total(), label_aliases(label for label, _ in labels.most_common())
    evaluation, options = Evaluation(costs, aliases=aliases), replace(options, aliases=aliases)
    check_costs(costs, sorted(labels.keys() - aliases))
    if rows < folds:
        raise LikelierError(f"{table.name} has {rows} labelled rows: too few for {folds} folds.")
    whole = initial_settings(table.columns, draw(table.batches(), options), options)
    with naming_stray_words(table.batches, whole), progress("Cross-validating", folds) as advance:
        for number in range(folds):
            rest = Fold(table, options, number, folds, inside=False)
            model = train(LocalTables([rest]), options)
            evaluation.leaks = evaluation.leaks or [*leakage_lines(model)]
            evaluation.empty = 0  # every pass meets all of them
            held_out = Fold(table, options, number, folds, inside=True)
            evaluation.add(model, held_out.batches(), options.label)
            advance(1)
    return evaluation
