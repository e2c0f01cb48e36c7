"""`likelier serve` in a process of its own."""

import re
import signal
import subprocess
import sys
from contextlib import contextmanager


@contextmanager
def served(*arguments):
    """Yields the page's address and the API's. The server must end quietly on Ctrl-C."""
    command = [sys.executable, "-m", "likelier", "serve", "--port", "0", *arguments]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as server:
        try:
            lines = server.stdout.readline() + server.stdout.readline()
            assert lines, server.stderr.read()
            yield re.findall(r"http://\S+[^.\s]", lines)
        finally:
            server.send_signal(signal.SIGINT)
        assert (server.communicate(timeout=60)[1], server.returncode) == ("", 130)
