"""A Click group that answers a mistyped command or option with what was probably meant."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import click

from likelier.choices import MAX_LENGTH, did_you_mean


class DidYouMeanGroup(click.Group):
    """Use it as `@click.group(cls=DidYouMeanGroup)`. It suggests, and never runs a guess.

    Groups made with its `group` decorator suggest too. Hidden names are never suggested.

    >>> tool = DidYouMeanGroup("tool", [click.Command("status")])
    >>> tool.main(["stauts"], standalone_mode=False)
    Traceback (most recent call last):
    click.exceptions...: No such command 'stauts'. Did you mean 'status'?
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
            _suggest(error, f"No such command {typed!r}.", self._close_commands(ctx, typed))
            raise

    def _close_commands(self, ctx: click.Context, typed: str) -> list[str]:
        # Only close commands are fetched, because a lazy group imports each one.
        names = set(self.list_commands(ctx))
        while True:
            found = _closest(typed, names)
            hidden = {n for n in found if getattr(self.get_command(ctx, n), "hidden", True)}
            if not hidden:
                return found
            names -= hidden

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
            typed = error.option_name
            _suggest(error, f"No such option {typed!r}.", _closest(typed, names))
        raise


def _closest(typed: str, names: Iterable[str]) -> list[str]:
    return did_you_mean(typed[:MAX_LENGTH], names, n=3)


def _suggest(error: click.UsageError, fault: str, names: list[str]) -> None:
    """Replace Click's suggestions. The error keeps its class, for those who catch it."""
    found = [repr(name) for name in names]
    listed = " or ".join(filter(None, [", ".join(found[:-1]), *found[-1:]]))
    message = f"{fault} Did you mean {listed}?" if found else fault
    vars(error).update(message=message, possibilities=None)
