"""The options that the classify commands share, and opening the files that they name."""

import shutil
import tempfile
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from likelier.cli.console.terminal import tell
from likelier.errors import LikelierError
from likelier.io.files import STDIN, is_among, opened
from likelier.runtime.plurals import counted

if TYPE_CHECKING:
    from likelier.classify.model.settings import Options
    from likelier.classify.train.training import TrainingRows
    from likelier.tables.read.opening import TableFile

Command = TypeVar("Command", bound=Callable[..., Any])
INPUT = click.Path(dir_okay=False, allow_dash=True, path_type=Path)
FILE = click.Path(dir_okay=False, path_type=Path)
READING = ("encoding", "decimal", "sheet")
SETTINGS = ("plain", "alpha", "columns", "kind", "missing", "seed")


def _all(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


reading_options = _all(
    click.option("--encoding", help="The encoding of text files.  [default: detected]"),
    click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark in CSV."),
    click.option("--sheet", help="The sheet of a workbook."),
)
settings_options = _all(
    click.option("--plain", is_flag=True, help="The textbook model: no tuning or calibration."),
    click.option("--alpha", type=float, help="The smoothing.  [default: tuned; 1 if --plain]"),
    click.option("--columns", multiple=True, metavar="A,B", help="Use only these columns."),
    click.option(
        "--kind",
        multiple=True,
        metavar="COLUMN=KIND",
        help="Set a column's kind: categorical, numeric (binned, gaussian), text (multinomial, "
        "bernoulli, complement) or ignored. Repeatable.",
    ),
    click.option(
        "--missing",
        multiple=True,
        metavar="TEXT",
        help="What marks a missing cell, besides a blank. Repeatable; '' for nothing else.  "
        "[default: ? NA N/A n/a #N/A NaN nan NULL null]",
    ),
    click.option("--seed", type=int, help="The seed of the sample and folds.  [default: 0]"),
)
more_missing_option = click.option(
    "--missing",
    multiple=True,
    metavar="TEXT",
    help="What marks a missing cell, besides the model's marks. Repeatable.",
)
weight_option = click.option(
    "--weight", metavar="COLUMN", help="The column that says how much each training row counts."
)


def _costs(
    _context: click.Context, _option: click.Parameter, pairs: Sequence[str]
) -> dict[str, float]:
    costs = {}
    for pair in pairs:
        name, equals, number = pair.replace("＝", "=").rpartition("=")
        try:
            costs[name] = float(number if equals else "")
        except ValueError:
            raise click.UsageError(
                f"--cost takes CLASS=COST, such as fraud=20, not {pair!r}."
            ) from None
    return costs


cost_option = click.option(
    "--cost",
    "costs",
    multiple=True,
    metavar="CLASS=COST",
    callback=_costs,
    help="What it costs to miss a row of this class, where other misses cost 1. Repeatable.",
)
scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="Count on this Dask cluster."
)


def training_options(label: str | None, given: dict[str, Any]) -> "Options":
    """The settings asked for on the command line."""
    from likelier.classify.model.settings import MISSING, Options

    if label is None:
        raise click.UsageError("Name the column to predict with --label.")
    kinds = {}
    for pair in given["kind"]:
        name, equals, kinds[name] = pair.replace("＝", "=").rpartition("=")
        if not equals:
            raise click.UsageError(f"--kind takes COLUMN=KIND, such as age=numeric, not {pair!r}.")
    missing = tuple(mark.strip() for mark in given["missing"]) or MISSING
    seed, weight = given["seed"] or 0, given["weight"]
    return Options(
        label, given["plain"], given["alpha"], kinds, missing, seed, weight, given["columns"]
    )


def refuse_settings(given: dict[str, Any], reason: str) -> None:
    """Refuse options that would have no effect."""
    for name in SETTINGS:
        if given[name] is not False and given[name] not in (None, ()):
            raise click.UsageError(f"--{name} cannot be used {reason}: the model has its settings.")


def check_output(output: Path, inputs: Sequence[Path]) -> None:
    """Before any long work, refuse to write over data or into a folder that is not there."""
    if not output.absolute().parent.is_dir():
        raise LikelierError(f"Cannot write {output}: there is no folder {output.parent}.")
    if is_among(output, inputs):
        raise LikelierError(f"{output} is also an input, and would be lost. Choose another name.")


def opener(path: Path, wanted: Collection[str], given: dict[str, Any]) -> Callable[[], "TableFile"]:
    """A function that opens a table. A pipe is copied first, since tables are read twice."""
    from likelier.tables.read.opening import ReadOptions, open_table

    name = "standard input" if path == STDIN else str(path)
    if _is_stream(path):
        # After an error the copy may still be open, and then Windows cannot remove it.
        scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        folder = click.get_current_context().with_resource(scratch)
        with opened(path) as pipe, Path(folder, "input").open("wb") as copy:
            shutil.copyfileobj(pipe, copy)
        path = Path(copy.name)
    reading = ReadOptions(*(given[option] for option in READING))
    return partial(open_table, path, name, list(wanted), reading)


def _is_stream(path: Path) -> bool:
    return path == STDIN or path.is_fifo() or path.is_char_device()


def source(
    paths: Sequence[Path], wanted: Collection[str], scheduler: str | None, given: dict[str, Any]
) -> "TrainingRows":
    """Files to train on, here or on a cluster whose workers see them at the same paths."""
    from likelier.classify.train.training import LocalTables
    from likelier.runtime.cluster import connected

    if scheduler is None:
        return LocalTables([opener(path, wanted, given)() for path in paths], show_progress=True)
    if any(map(_is_stream, paths)):
        raise click.UsageError("A cluster reads files, not standard input or a pipe.")
    client = click.get_current_context().with_resource(connected(scheduler))
    from likelier.classify.train.cluster import from_openers

    openers = [opener(path.absolute(), wanted, given) for path in paths]
    return from_openers(openers, ", ".join(map(str, paths)), client)


def report_left_out(unlabelled: int, empty: int) -> None:
    """Say how many rows were not used, and why."""
    if unlabelled:
        why = "blank, or marked as missing: see --missing"
        tell(f"Left out {counted(unlabelled, 'row')} without a label ({why}).")
    if empty:
        tell(f"Skipped {counted(empty, 'empty row')}.")


def report(*remarks: Iterable[str]) -> None:
    """Say each of these lines on standard error."""
    for line in chain(*remarks):
        tell(line)
