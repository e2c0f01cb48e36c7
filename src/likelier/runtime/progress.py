"""Progress on standard error, shown only once a job has proved to be long."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

Advance = Callable[[float], None]

QUIET_SECONDS = 2.0  # a shorter job shows nothing, and never waits for Rich to be imported
LOG_SECONDS = 5.0  # between lines, where standard error is a log and not a terminal


@contextmanager
def progress(
    description: str, total: float | None = None, *, unit: str = "", show: bool = True
) -> Iterator[Advance]:
    """Yield a function to call with each amount of work done.

    A terminal gets a bar that vanishes at the end, and a log gets a line every few seconds.
    With a `total` they give a percentage, and without one a count of `unit`.
    """
    done = 0.0
    due = time.monotonic() + QUIET_SECONDS
    draw: Callable[[float, str], None] | None = None

    def advance(amount: float) -> None:
        nonlocal done, due, draw
        done += amount
        if not show or time.monotonic() < due:
            return
        status = f"{min(done / total, 1):.0%}" if total else f"{done:,.0f} {unit}".rstrip()
        if sys.stderr.isatty():
            draw = draw or stack.enter_context(_bar(description, total))
            draw(done, status)
        else:
            print(f"{description}: {status}", file=sys.stderr, flush=True)
            due = time.monotonic() + LOG_SECONDS

    with ExitStack() as stack:
        yield advance


@contextmanager
def _bar(description: str, total: float | None) -> Iterator[Callable[[float, str], None]]:
    from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

    with Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TextColumn("{task.fields[status]}", markup=False),
        TimeRemainingColumn(),
        console=_console(),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task(description, total=total or None, status="")
        yield lambda done, status: bar.update(task, completed=done, status=status)


@cache
def _console() -> Any:
    """Bars that share it stack, where they would write over each other."""
    from rich.console import Console

    return Console(stderr=True)
