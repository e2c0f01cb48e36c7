"""likelier-ispell, a program of its own, since clients give ispell no subcommand."""

import sys
from collections.abc import Callable, Iterable, Iterator
from importlib.metadata import version
from io import BufferedReader
from pathlib import Path
from typing import Any, BinaryIO, cast

import click

from likelier.checker.document import Document
from likelier.checker.workspace import Workspace
from likelier.cli.console.endings import ending_cleanly, prepare_process
from likelier.cli.console.terminal import tell_error
from likelier.cli.lsp import claim_output
from likelier.cli.options import encoding_option
from likelier.errors import LikelierError
from likelier.io.files import STDIN
from likelier.servers.ispell import Speller, model_for

# Clients read the first number as that of the protocol.
BANNER = "@(#) International Ispell Version 3.1.20 (but really Likelier {})"


@click.command("likelier-ispell", context_settings={"help_option_names": ["-h", "--help"]})
@click.option("-a", "mode", flag_value="pipe", help="Answer each line of standard input.")
@click.option("-l", "mode", flag_value="list", help="List the wrong words of standard input.")
@click.option("-v", "show_version", count=True, help="Print the version. So does -vv.")
@click.option("-d", "dictionary", metavar="NAME", help="american, british and so on, or a model.")
@click.option("-p", "personal", metavar="FILE", envvar="WORDLIST", help="Your own words.")
@click.option("-o", "formatter", flag_value="plain", help="The text is plain, as by default.")
@click.option("-t", "formatter", flag_value="tex", help="The text is LaTeX.")
@click.option("-H", "formatter", flag_value="html", help="The text is HTML.")
@click.option("-n", "formatter", flag_value="nroff", help="The text is nroff.")
@click.option("-C/-B", "compounds", help="Accept, or report, two words that run together.")
@click.option("-W", "always_right", metavar="N", default=1, help="Accept words of up to N letters.")
@click.option("-w", "word_characters", metavar="CHARS", default="", help="These are letters too.")
@click.option("-T", "character_type", metavar="TYPE", default="", help="latin1 or utf8.")
@click.option("-m", "-P", "-S", "-b", "-x", is_flag=True, expose_value=False, help="Ignored.")
@click.option("--strict/--no-strict", default=None, help="Also report unknown words, and more.")
@encoding_option
def command(
    mode: str | None,
    show_version: int,
    dictionary: str | None,
    personal: str | None,
    formatter: str | None,
    character_type: str,
    encoding: str | None,
    **options: Any,
) -> None:
    """Stand in for ispell, with the findings of `likelier check`."""
    banner = BANNER.format(version("likelier"))
    if show_version:
        click.echo(banner)
        return
    if not mode:
        raise click.UsageError("Give -a or -l. To correct a file by hand, use: likelier fix -i")
    sink = claim_output()
    speller = Speller(
        Workspace(model_for(dictionary)),
        personal=Path.home() / Path(personal).expanduser() if personal else None,
        formatter=formatter or "plain",
        **options,
    )
    speller.use_character_type(character_type)
    speller.encoding = encoding or speller.encoding
    if mode == "list":
        if document := Document.read(STDIN, speller.encoding):
            _send(sink, speller, speller.misspelled(document))
        return
    _send(sink, speller, [banner])  # only now: a client that has seen it waits for ever
    for line in _lines(cast(BufferedReader, sys.stdin.buffer), speller.refresh):
        text = line.rstrip(b"\r\n").decode(speller.encoding, "surrogateescape")
        try:
            replies = list(speller.answer(text))
        except (OSError, LikelierError) as error:
            if not text.startswith("#"):
                raise
            tell_error(error)  # the words are kept for the next try
        else:
            _send(sink, speller, replies)


def _lines(source: BufferedReader, on_more: Callable[[], None]) -> Iterator[bytes]:
    """Each line. `on_more` is called for each burst of them, and not for each that was waiting."""
    while waiting := source.peek():
        on_more()
        for _ in range(max(waiting.count(b"\n"), 1)):
            yield source.readline()


def _send(sink: BinaryIO, speller: Speller, lines: Iterable[str]) -> None:
    sink.writelines(f"{line}\n".encode(speller.encoding, "surrogateescape") for line in lines)
    sink.flush()


def main() -> None:
    """The program's entry point."""
    prepare_process()
    with ending_cleanly():
        command(windows_expand_args=False)
