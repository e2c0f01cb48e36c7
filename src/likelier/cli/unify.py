"""likelier unify"""

import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from io import BufferedReader
from pathlib import Path

import click

from likelier.checker.columns.destinations import Columns, Opener
from likelier.checker.columns.mapping import (
    FIELDS,
    Counts,
    Merges,
    count_values,
    read_choices,
    read_merges,
)
from likelier.checker.columns.unifier import CONFIDENCE, proposals
from likelier.checker.files.selection import Selection
from likelier.checker.records import recording, require_record_file
from likelier.checker.workspace import Workspace
from likelier.cli.console.tables import (
    Destination,
    destination_options,
    rewrite_tables,
    wanted_tables,
)
from likelier.cli.console.terminal import Failures, tell
from likelier.cli.options import (
    FILE,
    PATH,
    column_option,
    encoding_option,
    selection_options,
    workspace_options,
)
from likelier.io.files import STDIN, rereadable
from likelier.runtime.plurals import counted
from likelier.spelling.decision import checked_confidence


@click.command("unify")
@click.argument("paths", metavar="[TABLE]...", nargs=-1, type=PATH)
@column_option
@click.option("--choices", type=FILE, help="The right values, one a line. Merge only into these.")
@click.option(
    "--mapping",
    metavar="FILE",
    type=click.Path(readable=False, path_type=Path),
    help="Write the proposed merges to this CSV or .jsonl file, instead of printing the table.",
)
@click.option("--apply", type=FILE, help="Carry out the merges of this file, and no others.")
@destination_options
@click.option(
    "--confidence",
    metavar="P",
    type=lambda text: checked_confidence(float(text)),
    help=f"Merge only at this probability or more.  [default: {CONFIDENCE}]",
)
@workspace_options
@encoding_option
@selection_options
def command(
    workspace: Workspace,
    paths: tuple[Path, ...],
    columns: tuple[str, ...],
    choices: Path | None,
    mapping: Path | None,
    apply: Path | None,
    destination: Destination,
    selection: Selection,
) -> None:
    """Merge the slips among a column's values into the values meant.

    Beside many rows of Chicago, a rare value that is a typo of it, or that differs in case,
    spacing, punctuation or accents, becomes Chicago. Values that differ in a number are never
    merged, nor are known names. Several tables are counted together. Prints the table, unless -w,
    -o, --diff or --mapping is given.
    """
    paths = wanted_tables(paths or (STDIN,), selection)
    rewrites = not mapping or any(destination)
    for wrong, message in [
        (not (columns or apply), "Name what to unify with --column NAME."),
        (
            apply and (mapping or choices or workspace.confidence),
            "--apply carries out its file as it is. Drop --mapping, --choices and --confidence.",
        ),
    ]:
        if wrong:
            raise click.UsageError(message)
    destination.require_sound(paths)
    destination.require_tables(paths, prints=rewrites)
    files = [*destination.files(paths), *filter(None, [choices, apply])]
    for record, other in (mapping, destination.log), (destination.log, mapping):
        if record:
            require_record_file(record, [*files, *filter(None, [other])])

    failures = Failures()
    with _rereading() as opener:
        if apply:
            merges = read_merges(apply, columns)
        else:
            merges, counts = _proposed(workspace, paths, columns, choices, opener)
        if mapping:
            with recording(mapping, files, FIELDS) as records:
                records.add(rows := list(merges.records(counts)))
            tell(f"Wrote {counted(len(rows), 'merge')} to {mapping}.")
        if rewrites:
            with recording(destination.log, files) as log:
                names, encoding = list(merges.columns), workspace.encoding
                tables = Columns(lambda _: merges, names, encoding, tell, log, opener=opener)
                rewrite_tables(tables, paths, destination, failures, "Unified")
    sys.stdout.flush()
    if apply and not (destination.scheduler or failures.any) and (unmet := merges.unmet()):
        tell(f"No cell has {counted(len(unmet), 'value')} of {apply}, such as {unmet[0]!r}.")
    if left := merges.doubtful():
        tell(f"Left {counted(left, 'doubtful value')}. --confidence 0.5 takes the best guess.")
    sys.exit(2 if failures.any else 0)


def _proposed(
    workspace: Workspace,
    paths: tuple[Path, ...],
    columns: tuple[str, ...],
    choices: Path | None,
    opener: Opener,
) -> tuple[Merges, Counts]:
    right = read_choices(choices, columns) if choices else {}
    merges, totals = Merges(columns), {name: Counter[str]() for name in columns}
    for path in {path.resolve(): path for path in paths}.values():
        with opener(path) as source:
            for name, counts in count_values(path, source, columns, workspace.encoding).items():
                totals[name].update(counts)
    corrector, confidence = workspace.corrector(paths[0]), workspace.confidence or CONFIDENCE
    for name, counts in totals.items():
        for typed, (meant, chance) in proposals(counts, right.get(name, ()), corrector).items():
            merges.add(name, typed, meant, chance, sure=chance >= confidence)
    return merges, totals


@contextmanager
def _rereading() -> Iterator[Opener]:
    """A table is read twice, so a pipe's bytes are kept."""
    with ExitStack() as stack:
        pipes: dict[Path, BufferedReader] = {}

        @contextmanager
        def opener(path: Path) -> Iterator[BufferedReader]:
            if path != STDIN and path.is_file():
                with path.open("rb") as file:
                    yield file
                return
            if path not in pipes:
                pipes[path] = stack.enter_context(rereadable(path))
            pipes[path].seek(0)
            yield pipes[path]

        yield opener
