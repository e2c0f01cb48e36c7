"""`likelier did-you-mean`: rank the choices on standard input."""

import json
import re
import sys
from collections import Counter

import click

from likelier.choices import rank
from likelier.errors import LikelierError
from likelier.io.decoding import read_text
from likelier.runtime.escapes import printable


# The word is often a mistyped flag, so an unknown option is taken as the word.
@click.command("did-you-mean", context_settings={"ignore_unknown_options": True})
@click.argument("word")
@click.option("-n", type=click.IntRange(1), default=5, metavar="N", help="At most N answers (5).")
@click.option("--counts", is_flag=True, help="Each line is a usage count and a choice, as uniq -c.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with probabilities.")
@click.pass_context
def command(ctx: click.Context, word: str, n: int, counts: bool, as_json: bool) -> None:
    """Find the choices that WORD may stand for.

    The choices come on standard input, one a line. One that is repeated counts as more likely.
    The exit status is 1 if nothing is close. Put -- before a WORD that begins with a dash.

    \b
    Example:
      git --list-cmds=main | likelier did-you-mean stauts
    """
    matches = rank(word, _read_choices(counts), n)
    if as_json:
        click.echo(json.dumps([match._asdict() for match in matches], indent=2))
    else:
        for choice, _ in matches:
            # A terminal would obey control characters. A pipe gets the choice as it came.
            click.echo(printable(choice) if sys.stdout.isatty() else choice, color=True)
    ctx.exit(0 if matches else 1)


def _read_choices(counts: bool) -> Counter[str]:
    if sys.stdin is None or sys.stdin.isatty():
        raise click.UsageError("Give the choices on standard input, one a line.")
    text = "".join(read_text([sys.stdin.buffer.read()], "Standard input"))
    choices: Counter[str] = Counter()
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if counted := counts and re.fullmatch(r"(\d{1,18})\s+(.+)", line):
            choices[counted[2]] += int(counted[1])
        elif line and counts:
            raise LikelierError(f"Line {number} must be a count and then a choice, not {line!r}.")
        elif line:
            choices[line] += 1
    return choices
