"""The group of all commands."""

import sys
from importlib import import_module
from typing import Any

import click

from likelier.choices.click_group import DidYouMeanGroup
from likelier.cli.console.endings import ending_cleanly, prepare_process

COMMANDS = (
    *("fix", "check", "unify", "segment", "suggest", "train", "languages", "lsp", "serve"),
    *("did-you-mean", "classify", "bayes", "birthday"),
)


class Commands(DidYouMeanGroup):
    """Imports a command only when it runs, and turns failures into messages."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"likelier.cli.{cmd_name.replace('-', '_')}").command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, args = super().resolve_command(ctx, args)
        if sys.platform == "win32" and command:
            from likelier.cli.console.windows import with_wildcards

            args = list(with_wildcards(command, args))
        return name, command, args

    def main(self, *args: Any, **kwargs: Any) -> Any:
        prepare_process()
        with ending_cleanly():
            return super().main(*args, **{"windows_expand_args": False, **kwargs})

    # Click's own `main` would end a closed pipe and Ctrl-C with status 1, so these come first.
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with ending_cleanly():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with ending_cleanly():
            return super().invoke(ctx)


@click.group("likelier", cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="likelier")
def main() -> None:
    """Practical Bayesian inference: fix spelling, classify, and calculate exactly."""
