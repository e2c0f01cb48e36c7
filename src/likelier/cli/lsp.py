"""likelier lsp"""

import os
import sys
from typing import BinaryIO

import click

from likelier.checker.workspace import Workspace
from likelier.cli.options import confidence_option, workspace_options


@click.command("lsp")
@click.option("--stdio", is_flag=True, expose_value=False, hidden=True)  # some clients add it
@workspace_options
@confidence_option
def command(workspace: Workspace) -> None:
    """Mark typos in an editor, as a language server.

    It speaks the Language Server Protocol on standard input and output, and gives the findings of
    `check`. Each file takes the settings above it, unless an option overrides them.
    """
    sink = claim_output()
    from likelier.servers.lsp.server import Server

    status = Server(workspace).serve(sys.stdin.buffer, sink)
    os._exit(status)  # Python would wait for a slow check that nobody wants any more


def claim_output() -> BinaryIO:
    """Standard output, for a protocol alone. What any library prints goes to standard error."""
    sink = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    return sink
