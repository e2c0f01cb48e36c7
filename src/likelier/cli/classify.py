"""likelier classify: train, use and evaluate a naive Bayes classifier."""

import json
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import reduce
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from likelier.choices.click_group import DidYouMeanGroup
from likelier.cli import classify_options as shared
from likelier.cli.classify_options import FILE, INPUT
from likelier.cli.console.terminal import tell
from likelier.errors import LikelierError
from likelier.io.files import STDIN, written
from likelier.io.plots import plot_format
from likelier.runtime.plurals import counted
from likelier.tables.names import ColumnNames

if TYPE_CHECKING:
    from likelier.classify.model.classifier import Classifier
    from likelier.classify.model.settings import ClassifierSettings
    from likelier.classify.train.training import TrainingRows
    from likelier.tables.read.batches import RowBatch
    from likelier.tables.read.opening import TableFile


@click.group("classify", cls=DidYouMeanGroup)
def command() -> None:
    """Classify rows of tables, or texts, with naive Bayes.

    DATA is a CSV, TSV, JSON Lines, Parquet or xlsx file, or - for standard input.
    """


@command.command()
@click.argument("data", nargs=-1, required=True, type=INPUT)
@click.option("--label", metavar="COLUMN", help="The column to predict.")
@click.option("-o", "--output", required=True, type=FILE, help="Where to save the model.")
@click.option("--like", type=FILE, help="Reuse this model's settings, so that the two can merge.")
@shared.settings_options
@shared.weight_option
@shared.reading_options
@shared.scheduler_option
def train(
    data: tuple[Path, ...],
    label: str | None,
    output: Path,
    like: Path | None,
    scheduler: str | None,
    **given: Any,
) -> None:
    """Train a model on one or more tables."""
    from likelier.classify.model import modelfile
    from likelier.classify.model.labels import alias_lines
    from likelier.classify.report import terminal
    from likelier.classify.report.leakage import leakage_lines
    from likelier.classify.train import training

    shared.check_output(output, data)
    if like:
        shared.refuse_settings(given, "with --like")
        like_model = modelfile.load(like)
        source = _source_like(like_model.settings, data, label, scheduler, given)
        model = _counted_like(like_model, source, label, given)
        model = replace(
            model, settings=replace(like_model.settings, aliases=model.settings.aliases)
        )
    else:
        options = shared.training_options(label, given)
        model = training.train(shared.source(data, [options.label], scheduler, given), options)
    print(*terminal.describe(model), sep="\n", file=sys.stderr)
    shared.report(alias_lines(model.settings.aliases), () if like else leakage_lines(model))
    shared.report_left_out(model.counts.unlabelled, model.counts.empty)
    _save(lambda: model, output)


@command.command()
@click.argument("path", metavar="MODEL", type=FILE)
@click.argument("data", nargs=-1, required=True, type=INPUT)
@click.option("--label", metavar="COLUMN", help="The labels' column.  [default: as in training]")
@click.option("-o", "--output", type=FILE, help="Where to save the model.  [default: MODEL]")
@click.option("--keep-settings", is_flag=True, help="Only count, so that its shards still merge.")
@shared.weight_option
@shared.more_missing_option
@shared.reading_options
@shared.scheduler_option
def update(
    path: Path,
    data: tuple[Path, ...],
    label: str | None,
    output: Path | None,
    keep_settings: bool,
    scheduler: str | None,
    **given: Any,
) -> None:
    """Add rows to a model. Its settings follow as it grows, and new classes are welcome."""
    from likelier.classify.model.labels import alias_lines
    from likelier.classify.report import terminal
    from likelier.classify.update import updating

    shared.check_output(output or path, data)
    before = _model(path, given)
    settings, classes = before.settings, before.counts.classes
    source = _source_like(settings, data, label, scheduler, given)
    added = _counted_like(before, source, label, given)
    del before
    shared.report(alias_lines(added.settings.aliases))
    shared.report_left_out(added.counts.unlabelled, added.counts.empty)

    def updated() -> "Classifier":
        # Another run may have added its rows meanwhile, and even changed the settings.
        model, new = _model(path, given), added
        if model.settings.difference(settings) or model.counts.classes != classes:
            new = _counted_like(model, source, label, given)
        if keep_settings:
            return model.merge(replace(new, settings=model.settings))
        grown = updating.update(model, new, source)
        if grown.settings.difference(model.settings):
            print(*terminal.describe(grown), sep="\n", file=sys.stderr)
        shared.report(updating.sorted_file_lines(grown))
        return grown

    _save(updated, output or path)


@command.command()
@click.argument("paths", metavar="MODEL...", nargs=-1, required=True, type=FILE)
@click.option("-o", "--output", required=True, type=FILE, help="Where to save the model.")
def merge(paths: tuple[Path, ...], output: Path) -> None:
    """Add up models that have the same settings (see train --like)."""
    from likelier.classify.model import modelfile

    if len(paths) < 2:
        raise click.UsageError("Name at least two models.")

    def add(model: "Classifier", path: Path) -> "Classifier":
        return model.merge(modelfile.load(path), f"{paths[0]} and {path}")

    shared.check_output(output, ())
    _save(lambda: reduce(add, paths[1:], modelfile.load(paths[0])), output)


@command.command()
@click.argument("path", metavar="MODEL", type=FILE)
@click.argument("data", type=INPUT, default="-")
@click.option("-o", "--output", type=FILE, help="A .csv, .tsv or .xlsx file to write.")
@shared.cost_option
@shared.more_missing_option
@shared.reading_options
def predict(
    path: Path, data: Path, output: Path | None, costs: dict[str, float], **given: Any
) -> None:
    """Write each row as CSV, with its prediction and every class's probability."""
    from likelier.classify.model.decisions import check_costs
    from likelier.classify.model.unseen import Unseen
    from likelier.classify.report.predictions import output_format, write_predictions

    form = output_format(output)
    if output:
        shared.check_output(output, [path, data])
    model, table = _model_and_table(path, data, given)
    check_costs(costs, model.counts.classes)
    batches = _batches(table, "Predicting", show=bool(output) or not sys.stdout.isatty())
    parts = model.log_posteriors(batches, unseen := Unseen())
    with written(output) as file:
        write_predictions(file, form, table, model.counts.classes, parts, costs)
    shared.report(unseen.lines())


@command.command()
@click.argument("path", metavar="MODEL", type=FILE)
@click.argument("data", type=INPUT, required=False)
@click.option(
    "--row",
    "rows",
    multiple=True,
    type=click.IntRange(min=1),
    help="Only this row; the first below the header is 1. Repeatable.",
)
@click.option("--against", metavar="CLASS", help="The class to compare with.  [default: the next]")
@click.option("--top", default=20, type=click.IntRange(min=0), help="Items to list.  [default: 20]")
@click.option("--json", "as_json", is_flag=True, help="One JSON object a row, with every item.")
@click.option("--plot", type=FILE, help="Draw the network, or a text model's words. Needs no DATA.")
@shared.more_missing_option
@shared.reading_options
def explain(
    path: Path,
    data: Path | None,
    rows: tuple[int, ...],
    against: str | None,
    top: int,
    as_json: bool,
    plot: Path | None,
    **given: Any,
) -> None:
    """Show the prior and the weights of evidence that add up to each row's score."""
    from likelier.classify.model import modelfile
    from likelier.classify.model.unseen import Unseen
    from likelier.classify.report import charts, diagram, explanation, telling_words, terminal

    if plot:
        plot_format(plot)
        shared.check_output(plot, [path, data or path])
        model = modelfile.load(path)
        only_text = all(column.group == "text" for column in model.settings.used)
        words = telling_words.telling_words(model, model.counts.classes, 10) if only_text else {}
        if any(words.values()):
            charts.plot_words(words, plot)
        else:
            diagram.draw_network(model.settings, plot)
        if not (data or rows):
            return
    model, table = _model_and_table(path, data or STDIN, given)
    number, wanted, unseen = 0, set(rows), Unseen()
    for batch in _batches(table, "Explaining", show=not sys.stdout.isatty()):
        for at in range(len(batch)):
            number += 1
            if wanted and number not in wanted:
                continue
            row = batch.slice(at, at + 1)
            why = explanation.explain(model, row, model.counts.classes, unseen, against)
            if as_json:
                click.echo(json.dumps(terminal.explanation_record(number, why), ensure_ascii=False))
            else:
                click.echo("\n".join(terminal.explanation_lines(f"Row {number}", why, top)))
    shared.report(unseen.lines())
    if rows and max(rows) > number:
        raise LikelierError(f"{table.name} has {counted(number, 'row')}, not {max(rows)}.")


@command.command()
@click.argument("path", metavar="MODEL", type=FILE)
@click.argument("data", type=INPUT, required=False)
@click.option("--words", is_flag=True, help="Only list each class's most telling words.")
@click.option("--top", default=10, type=click.IntRange(1, 1000), help="Words.  [default: 10]")
@click.option("--plot", type=FILE, help="Draw the words here.")
@click.option("--json", "as_json", is_flag=True, help="Print the columns, or --words, as JSON.")
@shared.more_missing_option
@shared.reading_options
def rank(
    path: Path,
    data: Path | None,
    words: bool,
    top: int,
    plot: Path | None,
    as_json: bool,
    **given: Any,
) -> None:
    """Rank the columns by their evidence in DATA, and list each class's most telling words.

    The words need no DATA.
    """
    from likelier.classify.model.unseen import Unseen
    from likelier.classify.report import charts, explanation, telling_words, terminal

    if plot:
        plot_format(plot)
        shared.check_output(plot, [path, data or path])
    model, words = _model(path, given), words or bool(plot and not data)
    wanted = words or plot or not as_json
    telling = telling_words.telling_words(model, model.counts.classes, top) if wanted else {}
    if (words or plot) and not any(telling.values()):
        raise LikelierError(f"{path} has no text column whose words tell its classes apart.")
    if plot:
        charts.plot_words(telling, plot)
    record: Any = telling
    tables = [terminal.telling_lines(telling)] if any(telling.values()) else []
    if not words:
        batches = _batches(_table_for(model, data or STDIN, given), "Ranking")
        record = explanation.rank(model, batches, unseen := Unseen())
        tables.insert(0, terminal.ranking_lines(record))
        shared.report(unseen.lines())
    if as_json:
        click.echo(json.dumps(terminal.for_json(record), ensure_ascii=False))
    else:
        click.echo("\n\n".join(map("\n".join, tables)))


@command.command()
@click.argument("paths", metavar="[MODEL] DATA", nargs=-1, required=True, type=INPUT)
@click.option("--label", metavar="COLUMN", help="The column to predict.")
@click.option("--folds", type=click.IntRange(2, 1000), help="For cross-validation.  [default: 5]")
@click.option("--plot", type=FILE, help="Draw the confusion matrix and reliability curve here.")
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
@shared.cost_option
@shared.settings_options
@shared.weight_option
@shared.reading_options
def evaluate(
    paths: tuple[Path, ...],
    label: str | None,
    folds: int | None,
    plot: Path | None,
    as_json: bool,
    costs: dict[str, float],
    **given: Any,
) -> None:
    """Score MODEL on labelled DATA or, given DATA alone, cross-validate."""
    from likelier.classify.model import decisions, labels
    from likelier.classify.report import charts, cross_validation, evaluation, terminal

    if len(paths) > 2 or (len(paths) == 2 and folds):
        raise click.UsageError("Give MODEL and DATA to score a model, or DATA alone to use folds.")
    if plot:
        plot_format(plot)
        shared.check_output(plot, paths)
    if len(paths) == 1:
        options = shared.training_options(label, given)
        table = shared.opener(paths[0], [options.label], given)()
        result = cross_validation.cross_validate(table, options, folds or 5, costs)
    else:
        shared.refuse_settings(given | {"missing": ()}, "with a MODEL")
        if given["weight"]:
            raise click.UsageError("--weight is for training, so it cannot be used with a MODEL.")
        model, table = _model_and_table(paths[0], paths[1], given)
        decisions.check_costs(costs, model.counts.classes)
        result = evaluation.Evaluation(costs)
        result.add(model, _batches(table, "Scoring"), label or model.settings.label)
    if not result.rows:
        raise LikelierError(f"{table.name} has no rows with a label.")
    shared.report_left_out(result.unlabelled, result.empty if len(paths) == 1 else 0)
    shared.report(labels.alias_lines(result.aliases), result.leaks, result.unseen.lines())
    if plot:
        charts.plot(result, plot)
    if as_json:
        click.echo(json.dumps(terminal.evaluation_record(result), ensure_ascii=False))
    else:
        click.echo("\n".join(terminal.evaluation_lines(result)))


def _counted_like(
    model: "Classifier", source: "TrainingRows", label: str | None, given: dict[str, Any]
) -> "Classifier":
    """The rows under a model's settings, with the labels and weights as these files name them."""
    from likelier.classify.train.training import train_like

    old = model.settings
    named = replace(old, label=label or old.label, weight=given["weight"] or old.weight)
    return train_like(source, named, model.counts.classes)


def _source_like(
    settings: "ClassifierSettings",
    data: tuple[Path, ...],
    label: str | None,
    scheduler: str | None,
    given: dict[str, Any],
) -> "TrainingRows":
    wanted = [label or settings.label, *(column.name for column in settings.used)]
    return shared.source(data, wanted, scheduler, given)


def _model_and_table(
    path: Path, data: Path, given: dict[str, Any]
) -> tuple["Classifier", "TableFile"]:
    model = _model(path, given)
    return model, _table_for(model, data, given)


def _model(path: Path, given: dict[str, Any]) -> "Classifier":
    """A saved model, which also reads the marks of --missing as missing."""
    from likelier.classify.model import modelfile

    model = modelfile.load(path)
    marks = (*model.settings.missing, *(mark.strip() for mark in given["missing"]))
    return replace(model, settings=replace(model.settings, missing=(*dict.fromkeys(marks),)))


def _table_for(model: "Classifier", data: Path, given: dict[str, Any]) -> "TableFile":
    from likelier.classify.model.stray_words import naming_stray_words

    wanted = [column.name for column in model.settings.used]
    table = shared.opener(data, wanted, given)()
    click.get_current_context().with_resource(naming_stray_words(table.batches, model.settings))
    names = ColumnNames(table.columns, table.name)
    for name in wanted:
        names.find(name)
    return table


def _batches(table: "TableFile", doing: str, *, show: bool = True) -> Iterator["RowBatch"]:
    from likelier.classify.train.training import LocalTables

    empty = 0
    for batch in LocalTables([table], show).batches(doing):
        empty += batch.empty
        yield batch
    shared.report_left_out(0, empty)


def _save(make: Callable[[], "Classifier"], path: Path) -> None:
    from likelier.classify.model import modelfile

    with modelfile.locked(path):
        modelfile.save(model := make(), path)
    rows, classes = model.counts.rows, len(model.counts.classes)
    tell(f"Saved {path}: {counted(rows, 'row')}, {counted(classes, 'class')}.")
    if classes == 1:
        tell("With one class, it will predict nothing else until it is updated.")
