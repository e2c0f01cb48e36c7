"""likelier segment"""

from pathlib import Path

import click

from likelier.checker.stream import segment_bytes
from likelier.checker.workspace import Workspace
from likelier.cli.options import NAME, encoding_option, workspace_options
from likelier.errors import LikelierError
from likelier.io.decoding import BinaryFileError
from likelier.io.files import STDIN, opened, written
from likelier.io.walk import is_table
from likelier.prose import FORMATS, PLAIN_TEXT, choose_reader

FILE = click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path)


@click.command("segment")
@click.argument("path", metavar="[FILE]", type=FILE, default="-")
@click.option(
    "-o",
    "--output",
    metavar="PATH",
    type=NAME,
    help="Write the result to this file, which may be FILE.",
)
@workspace_options
@encoding_option
def command(workspace: Workspace, path: Path, output: str | None) -> None:
    """Add missing spaces and remove stray ones.

    Reads plain text or Markdown from a file or standard input, and prints it with nothing else
    changed.
    """
    reader = choose_reader(path.name, "", guess=False)
    is_markdown = path.suffix.lower() in FORMATS["markdown"].split()
    if is_table(path) or not (reader in (None, PLAIN_TEXT) or is_markdown):
        raise LikelierError(
            f"{path} is not plain text, and a changed space could break it. "
            "To treat it as plain text, give it on standard input."
        )
    corrector = workspace.corrector(path)
    with written(output) as sink, opened(path) as source:
        try:
            segment_bytes(corrector, source, sink, workspace.encoding)
        except BinaryFileError as error:
            name = "Standard input" if path == STDIN else path
            raise LikelierError(f"{name} is not text. Extract its text first.") from error
