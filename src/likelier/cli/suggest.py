"""likelier suggest"""

import json

import click

from likelier.checker.output.explanations import percent, table
from likelier.checker.workspace import Workspace
from likelier.cli.options import workspace_options
from likelier.runtime.escapes import printable
from likelier.spelling import Corrector
from likelier.spelling.engines import MAX_SUGGESTIONS


@click.command("suggest")
@click.argument("typed", metavar="WORD...", nargs=-1, required=True)
@click.option(
    "-n",
    type=click.IntRange(1, MAX_SUGGESTIONS),
    default=5,
    show_default=True,
    help="The most suggestions for a word.",
)
@click.option("--explain", is_flag=True, help="Show each prior and likelihood too.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@workspace_options
def command(
    workspace: Workspace, typed: tuple[str, ...], n: int, explain: bool, as_json: bool
) -> None:
    """Suggest what each word was meant to be, with probabilities."""
    corrector = workspace.corrector()
    if as_json:
        answers = [
            {
                "word": word,
                "known": word in corrector,
                "suggestions": _rows(corrector, word, n, explain),
            }
            for word in typed
        ]
        click.echo(json.dumps(answers, indent=2))
    elif explain:
        tables = (_in_context(corrector, word, n) or _table(corrector, word, n) for word in typed)
        click.echo("\n\n".join(tables))
    else:
        for word in typed:
            listed = ", ".join(
                f"{printable(meant)} {percent(share)}"
                for meant, share in corrector.suggest(word, n)
            )
            click.echo(f"{printable(word)}: {listed}")


def _rows(corrector: Corrector, word: str, n: int, explain: bool) -> list[dict[str, object]]:
    rows: list[dict[str, object]] = [found._asdict() for found in corrector.suggest(word, n)]
    if explain:
        hypotheses = {
            hypothesis.word: hypothesis._asdict() for hypothesis in corrector.explain(word)
        }
        rows = [row | hypotheses[str(row["word"])] for row in rows]
    return rows


def _in_context(corrector: Corrector, text: str, n: int) -> str:
    """The findings of several words, which are explained as `check --explain` does."""
    if len(text.split()) < 2:
        return ""
    tables = ("\n".join(table(found, n)) for found in corrector.explain_text(text))
    return "\n\n".join(tables) or f"{printable(text)}: no word is more likely wrong than right."


def _table(corrector: Corrector, word: str, n: int) -> str:
    """The best n readings, and the word as typed wherever it ranks."""
    rows = [row for i, row in enumerate(corrector.explain(word)) if i < n or row.word == word]
    names = [printable(row.word) + ("" if row.known else " (unknown word)") for row in rows]
    width = max(map(len, [*names, printable(word)]))
    lines = [f"{printable(word):{width}}  {'prior':>8}  {'likelihood':>10}  {'posterior':>9}"]
    for name, row in zip(names, rows, strict=True):
        figures = f"{row.prior:8.1e}  {row.likelihood:10.1e}  {percent(row.posterior):>9}"
        lines.append(f"{name:{width}}  {figures}")
    return "\n".join(lines)
