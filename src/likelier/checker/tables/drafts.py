"""Fixing tables on Dask, a file to a task.

A worker only writes a draft, and the caller puts it in place. So Dask may run a task again when a
worker dies, and no table is fixed twice.
"""

import shutil
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from likelier.checker.tables import Outcome, fix_table
from likelier.errors import LikelierError
from likelier.io.files import replacing
from likelier.runtime.cluster import connected
from likelier.runtime.partitions import shipped
from likelier.runtime.progress import progress
from likelier.spelling import Corrector


@contextmanager
def fixing_on_cluster(
    address: str,
    targets: Mapping[Path, Path],
    corrector_for: Callable[[Path], Corrector],
    columns: Sequence[str],
    encoding: str | None,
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
        def on_workers(corrector: Corrector) -> Any:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Sending large graph")  # it is sent only once
                return client.compute(shipped(corrector))

        jobs: dict[Path, Any] = {}
        refusals: dict[Path, Exception] = {}
        for number, (path, target) in enumerate(targets.items()):
            try:
                draft = drafts_in(target.resolve().parent) / str(number)
                arguments = on_workers(corrector_for(path)), path.absolute(), draft
            except (OSError, LikelierError) as error:
                refusals[path] = error
            else:
                jobs[path] = draft, client.submit(draft_table, *arguments, columns, encoding)

        def deliver(path: Path, sink: BinaryIO) -> Outcome:
            if path in refusals:
                raise refusals[path]
            draft, job = jobs[path]
            try:
                outcome: Outcome = job.result()
            except LikelierError as error:
                raise LikelierError(f"{path}: {error}") from error
            with draft.open("rb") as source:
                shutil.copyfileobj(source, sink)
            draft.unlink()
            advance(1)
            return outcome

        yield deliver


def draft_table(
    corrector: Corrector, path: Path, draft: Path, columns: Sequence[str], encoding: str | None
) -> Outcome:
    """Write the fixed table to `draft`."""
    for needed in (path, draft.parent):
        if not needed.exists():
            raise LikelierError(f"A worker cannot see {needed}. Use a folder that all share.")
    with path.open("rb") as source, replacing(draft) as sink:
        return fix_table(corrector, source, sink, columns, encoding=encoding)
