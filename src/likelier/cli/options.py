"""The options that choose a corrector, shared by fix, check and suggest."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import click

from likelier.checker.settings import Settings, find_settings, read_words
from likelier.spelling import CHANNELS, Corrector

Command = TypeVar("Command", bound=Callable[..., Any])


def corrector_options(command: Command) -> Command:
    """Give a command the parameters `model`, `channel` and `words`, for `load_corrector`."""
    model = click.option(
        "--model", metavar="MODEL", help="A model from `likelier train`.  [default: en]"
    )
    channel = click.option(
        "--channel",
        type=click.Choice(CHANNELS),
        help="The model of typing errors.  [default: learned]",
    )
    words = click.option(
        "--words",
        multiple=True,
        type=click.Path(exists=True, dir_okay=False, path_type=Path),
        help="Your own words, one a line, to accept and to suggest. Repeatable.",
    )
    return model(channel(words(command)))


def load_corrector(
    model: str | None, channel: str | None, words: Sequence[Path], settings: Settings | None = None
) -> Corrector:
    """The corrector that the options ask for, and after them the settings.

    The settings default to those of the working folder. Words from both are kept.
    """
    settings = settings or find_settings(Path.cwd())
    corrector = Corrector.load(model or settings.model, channel=channel or settings.channel)
    personal = list(settings.words)
    for path in (*settings.word_files, *words):
        personal += read_words(path)
    return corrector.with_words(personal) if personal else corrector
