"""The command line. Each command is a module here that defines `command`."""

import os
import sys
from importlib import import_module
from typing import Any

import click

from likelier.choices.click_group import DidYouMeanGroup
from likelier.errors import LikelierError

COMMANDS = ("fix", "check", "suggest", "train", "did-you-mean", "classify", "bayes", "birthday")
# What a shell reports for a program that SIGINT or SIGPIPE ended.
INTERRUPTED, PIPE_CLOSED = 130, 141


class BadInput(click.ClickException):
    """A message on standard error, and exit status 2."""

    exit_code = 2


class Commands(DidYouMeanGroup):
    """Imports a command only when it runs, and turns failures into messages."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"likelier.cli.{cmd_name.replace('-', '_')}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            try:
                return super().invoke(ctx)
            finally:
                sys.stdout.flush()
        except LikelierError as error:
            raise BadInput(str(error)) from error
        except KeyboardInterrupt:
            ctx.exit(INTERRUPTED)
        except BrokenPipeError:
            _abandon_output()
            ctx.exit(PIPE_CLOSED)
        except OSError as error:
            if error.filename is None:
                _abandon_output()
                raise BadInput(error.strerror or str(error)) from error
            raise BadInput(f"{error.filename}: {error.strerror}") from error


def _abandon_output() -> None:
    """Python flushes standard output again on exit, which would fail again, noisily."""
    if sys.__stdout__ and sys.stdout is sys.__stdout__:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.__stdout__.fileno())


@click.group("likelier", cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="likelier")
def main() -> None:
    """Practical Bayesian inference: fix spelling, classify, and calculate exactly."""
