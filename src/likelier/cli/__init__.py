"""The command line. Each command is a module here that defines `command`."""

import os
import sys
from functools import partial
from typing import Any

from likelier.cli.console.endings import (
    collect_seldom,
    ending_cleanly,
    prepare_process,
    run_program,
)

FORCE_EXCLUDE = "--force-exclude"


def __getattr__(name: str) -> Any:
    """`main` is the group of all commands."""
    if name != "main":
        raise AttributeError(name)
    from likelier.cli.group import main

    return main


def run() -> None:
    """The program's entry point.

    A hook checks a few files at every commit, and a fifth of that time would go to importing Click.
    So Click gets all but `check [--force-exclude] PATH...`, for paths that exist.
    """
    command, *arguments = sys.argv[1:] or [""]
    paths = [argument for argument in arguments if argument != FORCE_EXCLUDE]
    is_plain = all(os.path.exists(path) and path[0] not in "-~" for path in paths)  # noqa: PTH110
    if command == "check" and paths and is_plain:
        run_program(partial(_check, paths, FORCE_EXCLUDE in arguments))
    else:
        run_program(__getattr__("main"))


def _check(paths: list[str], force_exclude: bool) -> None:
    prepare_process()
    collect_seldom()
    with ending_cleanly():
        from pathlib import Path

        from likelier.checker.files.selection import Selection
        from likelier.checker.workspace import Workspace
        from likelier.cli.console.checking import check

        selection = Selection(force_exclude=force_exclude)
        sys.exit(check(Workspace(), list(map(Path, paths)), selection))
