"""likelier serve"""

import gc
import re
import socket
import sys
from pathlib import Path

import click

from likelier.checker.files.selection import columns_of
from likelier.checker.workspace import Workspace
from likelier.choices import Choices
from likelier.cli.options import (
    FILE,
    column_option,
    confidence_option,
    encoding_option,
    neural_options,
    workspace_options,
)
from likelier.errors import LikelierError
from likelier.io.decoding import read_text
from likelier.io.files import STDIN
from likelier.io.settings import settings_for
from likelier.io.walk import absolute, is_table
from likelier.runtime.extras import needing

PORT = 8081  # LanguageTool's, where its clients look for a local server
COLLECT_EVERY = 2000  # new objects
TURN = 0.001  # seconds that a long check may keep Python to itself, while short ones wait


@click.command("serve")
@click.argument("path", required=False, type=click.Path(exists=True, path_type=Path))
@column_option
@click.option("--classifier", metavar="MODEL", type=FILE, help="A model from `classify train`.")
@click.option("--choices", type=FILE, help="The choices of /api/did-you-mean, one a line.")
@click.option(
    "--host", metavar="ADDRESS", default="127.0.0.1", show_default=True, help="Where to listen."
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=PORT,
    show_default=True,
    help="0 takes any free one.",
)
@click.option(
    "--allow-origin",
    "origins",
    metavar="URL",
    multiple=True,
    help="Let this site's pages check text, though never reach files. Repeatable.",
)
@workspace_options
@neural_options
@confidence_option
@encoding_option
def command(
    workspace: Workspace,
    path: Path | None,
    columns: tuple[str, ...],
    classifier: Path | None,
    choices: Path | None,
    host: str,
    port: int,
    origins: tuple[str, ...],
) -> None:
    """Serve a local page, and LanguageTool's HTTP API.

    The page checks what you type, and shows why. With a PATH it also reviews the typos of that
    folder, file or table, and writes those that you accept.
    """
    if columns and not (path and path.is_file()):
        raise click.UsageError("--column needs the PATH of a table.")
    if path and (path == STDIN or not (path.is_file() or path.is_dir())):
        raise click.UsageError("PATH must be a file or a folder.")
    if path and is_table(path) and not (columns or columns_of(path, settings_for(absolute(path)))):
        raise click.UsageError(f"{path} is a table. Name what to review with --column NAME.")
    origins = tuple(origin.rstrip("/").lower() for origin in origins)
    if not all(re.fullmatch(r"https?://[^/*\s]+", origin) for origin in origins):
        raise click.UsageError("--allow-origin takes one site, such as https://example.org.")
    with needing("serve", "The server"):
        import uvicorn

        from likelier.servers.web.app import application
        from likelier.servers.web.protocol import BoundedProtocol
    from likelier.servers.web.guard import EVERYWHERE, Access
    from likelier.servers.web.review import Reviewer
    from likelier.servers.web.texts import Texts

    real = absolute(path or Path())
    texts = Texts(workspace, real if real.is_dir() else real.parent, _choices(choices))
    classifying = None
    if classifier:
        from likelier.classify import NaiveBayes
        from likelier.servers.web.classifying import Classifying

        classifying = Classifying(NaiveBayes.load(classifier))
    access = Access(host, origins)
    app = application(access, texts, Reviewer(texts, path, columns) if path else None, classifying)
    config = uvicorn.Config(
        app,
        http=BoundedProtocol,
        lifespan="off",
        ws="none",
        log_level="warning",
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=1,
    )
    with _listening(host, port) as listener:
        name = "localhost" if host in EVERYWHERE else f"[{host}]" if ":" in host else host
        address = f"http://{name}:{listener.getsockname()[1]}"
        click.echo(f"The page is at {address}/#key={access.key}")
        click.echo(f"LanguageTool's API is at {address}/v2. Ctrl-C stops the server.")
        sys.setswitchinterval(TURN)
        gc.freeze()  # what has loaded stays, so looking for cycles is cheap and can be frequent
        gc.set_threshold(COLLECT_EVERY)
        uvicorn.Server(config).run([listener])


def _choices(file: Path | None) -> Choices | None:
    if not file:
        return None
    lines = "".join(read_text([file.read_bytes()], file)).splitlines()
    return Choices(filter(None, map(str.strip, lines)))


def _listening(host: str, port: int) -> socket.socket:
    if not host:  # it would mean every address
        raise click.UsageError("--host needs an address.")
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
        # asyncio sets this only on sockets that it made. Without it each answer waits 40 ms.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return listener
    except OSError as error:
        raise LikelierError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. See --port and --host."
        ) from error
