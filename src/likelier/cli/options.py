"""The options that several commands share."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from likelier.checker.files.selection import Selection
from likelier.checker.workspace import Workspace
from likelier.io.decoding import encoding_name
from likelier.spelling import CHANNELS
from likelier.spelling.decision import CONFIDENCE, checked_confidence

PATH = click.Path(exists=True, readable=False, allow_dash=True, path_type=Path)
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
NAME = click.Path(readable=False)  # text, which a shell completes as a file's name

encoding_option = click.option(
    "--encoding", metavar="NAME", type=encoding_name, help="Do not detect the encoding."
)
column_option = click.option(
    "--column",
    "columns",
    metavar="NAME",
    multiple=True,
    help="Read this column of a CSV, JSON Lines, Parquet or xlsx table. Repeatable.",
)
confidence_option = click.option(
    "--confidence",
    metavar="P",
    type=lambda text: checked_confidence(float(text)),
    help=f"Write a correction only at this probability or more.  [default: {CONFIDENCE}]",
)


def neural_options(command: Callable[..., None]) -> Callable[..., None]:
    """For `workspace_options`."""
    named = click.option(
        "--neural-model",
        metavar="NAME",
        help="Use this masked language model: a folder, or a name on the Hugging Face hub.",
    )
    switch = click.option(
        "--neural/--no-neural",
        default=None,
        help="Read with a masked language model: more accurate, and far slower.",
    )
    return switch(named(command))


def selection_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the parameter `selection`, made from these options."""

    @click.option(
        "--exclude",
        metavar="GLOB",
        multiple=True,
        help="Skip what this pattern of .gitignore matches, even if it is named. Repeatable.",
    )
    @click.option(
        "--force-exclude",
        is_flag=True,
        help="Skip a named file if the walk of a folder would skip it.",
    )
    @click.option(
        "--stdin-filename", metavar="NAME", help="Read standard input as if it were this file."
    )
    @wraps(command)
    def run(
        exclude: tuple[str, ...], force_exclude: bool, stdin_filename: str | None, **options: Any
    ) -> None:
        command(selection=Selection(exclude, force_exclude, stdin_filename), **options)

    return run


def workspace_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the parameter `workspace`, made from these options and any above."""

    @click.option(
        "--model",
        metavar="MODEL",
        type=NAME,
        help="A name from `likelier languages`, a file from `likelier train`, or several: en,de."
        "  [default: en]",
    )
    @click.option(
        "--channel",
        type=click.Choice(CHANNELS),
        help="The model of typing errors.  [default: learned]",
    )
    @click.option(
        "--words",
        multiple=True,
        type=FILE,
        help="Your own words, one a line, to accept and to suggest. Repeatable.",
    )
    @wraps(command)
    def run(**options: Any) -> None:
        names = "model", "channel", "words", "encoding", "confidence", "neural", "neural_model"
        chosen = {name: options.pop(name, None) for name in names}
        command(workspace=Workspace(**chosen), **options)

    return run
