import click
import pytest
from click.testing import CliRunner

from likelier import DidYouMeanGroup
from likelier.cli import main


@click.group(cls=DidYouMeanGroup)
@click.option("--verbose", is_flag=True)
def tool(verbose):
    pass


@tool.command()
@click.option("--color/--no-color")
@click.option("--secret", hidden=True)
def status(color, secret):
    click.echo("ran")


@tool.group()
def remote():
    pass


tool.add_command(click.Command("stash"))
tool.add_command(click.Command("stage"))
tool.add_command(click.Command("debug", hidden=True))
remote.add_command(click.Command("rename"))


@pytest.mark.parametrize(
    ("group", "arguments", "message"),
    [
        (tool, "stauts", "No such command 'stauts'. Did you mean 'status'?"),
        (tool, "sta", "No such command 'sta'. Did you mean 'stage', 'stash' or 'status'?"),
        (tool, "xyzzy", "No such command 'xyzzy'."),
        (tool, "debgu", "No such command 'debgu'."),
        (tool, "remote ren", "No such command 'ren'. Did you mean 'rename'?"),
        (tool, "--verb", "No such option '--verb'. Did you mean '--verbose'?"),
        (tool, "status --no_color", "No such option '--no_color'. Did you mean '--no-color'?"),
        (tool, "status --secrt", "No such option '--secrt'."),
        (main, "brithday", "No such command 'brithday'. Did you mean 'birthday'?"),
        (main, "classify pred", "No such command 'pred'. Did you mean 'predict'?"),
        (main, "bayes --sens 1", "No such option '--sens'. Did you mean '--sensitivity'?"),
    ],
)
def test_a_mistake_gets_a_suggestion_and_runs_nothing(group, arguments, message):
    result = CliRunner().invoke(group, arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.endswith(f"Error: {message}\n")


def test_a_right_command_runs():
    assert CliRunner().invoke(tool, "--verbose status --color").stdout == "ran\n"


def test_shell_completion_survives_an_unknown_command():
    context = tool.make_context("tool", [], resilient_parsing=True)
    assert tool.resolve_command(context, ["stauts"]) == (None, None, [])


def test_a_subclass_keeps_its_own_errors():
    class Aliased(DidYouMeanGroup):
        def get_command(self, ctx, cmd_name):
            ctx.fail("Too many matches.")

    assert "Too many matches." in CliRunner().invoke(Aliased(), "s").stderr
