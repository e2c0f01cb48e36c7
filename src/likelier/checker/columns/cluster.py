"""Fixing tables on Dask, a file or a part of a large one to a task.

A worker only writes a draft, and the caller puts it in place. So Dask may run a task again when a
worker dies, and no table is fixed twice.
"""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO, NamedTuple

from likelier.checker.columns.fixer import Checker, ColumnFixer, Outcome, naming
from likelier.errors import LikelierError
from likelier.io.files import replacing
from likelier.runtime.cluster import connected
from likelier.runtime.partitions import shipped
from likelier.runtime.progress import progress
from likelier.tables.rewrite.formats import divide_table, rewrite_table
from likelier.tables.rewrite.interface import Division, Indivisible, Join, concatenate


@dataclass(frozen=True)
class _Divided:
    """A table's parts, and the fixer that has learned from its start."""

    division: Division
    fixer: ColumnFixer


class _Work(NamedTuple):
    """A table's drafts in order, each with its task, and how they become the table."""

    drafts: dict[Path, Any]
    join: Join


@contextmanager
def fixing_on_cluster(
    address: str,
    targets: Mapping[Path, Path],
    checker_for: Callable[[Path], Checker],
    columns: Sequence[str],
    encoding: str | None,
    keeps_changes: bool,
) -> Iterator[Callable[[Path, BinaryIO], Outcome]]:
    """Start on every table. Yields a function that writes one out and gives its outcome.

    Workers must see the tables, and the folders of their `targets`, at the same absolute paths.
    """
    # The drafts' folders go last, once the cluster has been told to stop.
    with (
        ExitStack() as folders,
        connected(address) as client,
        progress("Fixing", len(targets)) as advance,
    ):

        @cache
        def drafts_in(folder: Path) -> Path:
            drafts = TemporaryDirectory(".tmp", ".likelier-", folder, ignore_cleanup_errors=True)
            return Path(folders.enter_context(drafts))

        @cache
        def on_workers(checker: Checker) -> Any:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Sending large graph")  # it is sent only once
                return client.compute(shipped(checker))

        def submit(task: Callable[..., Any], path: Path) -> Any:
            arguments = on_workers(checker_for(path)), path.absolute(), draft_of(path)
            return client.submit(task, *arguments, columns, encoding, keeps_changes, pure=False)

        def draft_of(path: Path, part: int = 0) -> Path:
            return drafts_in(targets[path].resolve().parent) / f"{numbers[path]}.{part}"

        def whole(path: Path) -> _Work:
            return _Work({draft_of(path): submit(draft_table, path)}, concatenate)

        def in_parts(path: Path, division: Any, outline: Any) -> _Work:
            count, join = outline.result()
            drafts = (draft_of(path, part + 1) for part in range(count))
            tasks = {d: client.submit(draft_part, division, n, d) for n, d in enumerate(drafts)}
            return _Work(tasks, join) if tasks else whole(path)

        @contextmanager
        def refusing(path: Path) -> Iterator[None]:
            try:
                yield
            except (OSError, LikelierError) as error:
                refusals[path] = error

        numbers = {path: number for number, path in enumerate(targets)}
        jobs: dict[Path, _Work] = {}
        divisions: dict[Path, tuple[Any, Any]] = {}
        refusals: dict[Path, Exception] = {}
        for path in targets:
            with refusing(path):
                division = submit(_divide, path)
                divisions[path] = division, client.submit(_outline, division, priority=1)
        for path in list(divisions):
            with refusing(path), naming(path):
                jobs[path] = in_parts(path, *divisions.pop(path))

        def finished(work: _Work) -> Outcome:
            total = Outcome()
            for task in work.drafts.values():
                total += task.result()
                advance(1 / len(work.drafts))
            return total

        def deliver(path: Path, sink: BinaryIO) -> Outcome:
            if path in refusals:
                raise refusals[path]
            with naming(path):
                try:
                    outcome = finished(work := jobs.pop(path))
                except Indivisible:
                    outcome = finished(work := whole(path))
                work.join(_open_and_delete(work.drafts), sink)
            return outcome

        yield deliver


def draft_table(
    checker: Checker,
    path: Path,
    draft: Path,
    columns: Sequence[str],
    encoding: str | None,
    keeps_changes: bool,
) -> Outcome:
    """Write the fixed table to `draft`."""
    _require_shared(path, draft)
    fixer = ColumnFixer(checker, keeps_changes=keeps_changes)
    with path.open("rb") as source, replacing(draft) as sink:
        rewrite_table(source, sink, columns, fixer, suffix=path.suffix, encoding=encoding)
    return fixer.outcome


def _divide(
    checker: Checker,
    path: Path,
    draft: Path,
    columns: Sequence[str],
    encoding: str | None,
    keeps_changes: bool,
) -> _Divided | None:
    """The table's parts. They stay on the workers, with the correctors that they share."""
    _require_shared(path, draft)
    # Dask already runs a task on each core.
    fixer = ColumnFixer(checker, threads=1, keeps_changes=keeps_changes)
    division = divide_table(path, columns, fixer, encoding)
    return _Divided(division, fixer) if division else None


def draft_part(divided: _Divided, part: int, draft: Path) -> Outcome:
    """Write one fixed part to `draft`."""
    division, fixer = divided.division, replace(divided.fixer)  # with an outcome of its own
    _require_shared(division.path, draft)
    with replacing(draft) as sink:
        division.rewrite(division.parts[part], fixer, sink)
    return fixer.outcome


def _outline(divided: _Divided | None) -> tuple[int, Join]:
    return (len(divided.division.parts), divided.division.join) if divided else (0, concatenate)


def _require_shared(path: Path, draft: Path) -> None:
    for needed in (path, draft.parent):
        if not needed.exists():
            raise LikelierError(f"A worker cannot see {needed}. Use a folder that all share.")


def _open_and_delete(drafts: Iterable[Path]) -> Iterator[BinaryIO]:
    for draft in drafts:
        with draft.open("rb") as file:
            yield file
        draft.unlink()
