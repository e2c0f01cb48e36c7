"""A Click group that answers a mistyped command or option with what was probably meant."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import click

from likelier.choices import MAX_LENGTH, did_you_mean


class DidYouMeanGroup(click.Group):
    """Use it as `@click.group(cls=DidYouMeanGroup)`. It suggests, and never runs a guess.

    Groups made with its `group` decorator suggest too. Hidden names are never suggested.
    """

    group_class = type

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        typed = args[0]
        try:
            return super().resolve_command(ctx, args)
        except click.UsageError as error:
            if not error.message.startswith("No such command"):
                raise
            commands = {name: self.get_command(ctx, name) for name in self.list_commands(ctx)}
            names = (name for name, command in commands.items() if command and not command.hidden)
            _suggest(error, f"No such command {typed!r}.", typed, names)
            raise

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _suggesting_options():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        # A subcommand's options are parsed in here.
        with _suggesting_options():
            return super().invoke(ctx)


@contextmanager
def _suggesting_options() -> Iterator[None]:
    try:
        yield
    except click.NoSuchOption as error:
        if error.ctx:
            names = (
                name
                for option in error.ctx.command.get_params(error.ctx)
                if isinstance(option, click.Option) and not option.hidden
                for name in option.opts + option.secondary_opts
            )
            _suggest(error, f"No such option {error.option_name!r}.", error.option_name, names)
        raise


def _suggest(error: click.UsageError, fault: str, typed: str, names: Iterable[str]) -> None:
    """Replace Click's suggestions. The error keeps its class, for those who catch it."""
    found = [repr(name) for name in did_you_mean(typed[:MAX_LENGTH], names, n=3)]
    listed = " or ".join(filter(None, [", ".join(found[:-1]), *found[-1:]]))
    message = f"{fault} Did you mean {listed}?" if found else fault
    vars(error).update(message=message, possibilities=None)
