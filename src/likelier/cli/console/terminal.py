"""Text for a person: colour, notes on standard error, and patches."""

import os
import sys
from collections.abc import Iterable

from likelier.errors import UnknownSetting
from likelier.io.decoding import UTF_8, detect_codec
from likelier.runtime.escapes import printable

DIFF_COLOURS = {"-": "red", "+": "green", "@": "cyan"}


def in_colour() -> bool:
    """Whether standard output is a terminal whose user has not turned colour off."""
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR")


def show(line: str) -> None:
    """Print a line that may hold what the terminal's encoding lacks."""
    sys.stdout.buffer.write(f"{line}\n".encode(sys.stdout.encoding, "replace"))


def tell(note: str) -> None:
    """Print a line on standard error."""
    print(printable(note), file=sys.stderr, flush=True)


def tell_all(notes: Iterable[str]) -> None:
    for note in notes:
        tell(note)


def tell_error(error: Exception) -> None:
    """Name the cause of a failure, and its file."""
    if isinstance(error, OSError) and error.strerror:
        where = f"{error.filename}: " if error.filename else ""
        tell(f"Error: {where}{error.strerror}")
    else:
        message = _with_guess(error) if isinstance(error, UnknownSetting) else error
        tell_all(f"Error: {message}".split("\n"))


def _with_guess(error: UnknownSetting) -> str:
    from likelier.choices import did_you_mean

    where, key, keys = error.args
    meant = did_you_mean(key, keys, 1)
    return f"{where} has no setting {key!r}. Did you mean {meant[0]!r}?" if meant else str(error)


def show_patch(lines: Iterable[bytes], encoding: str | None) -> None:
    """A program gets the very bytes, which must match the file. A person gets safe text."""
    if not sys.stdout.isatty():
        sys.stdout.buffer.writelines(lines)
        return
    for line in lines:
        text = (detect_codec(line, encoding) or UTF_8).decode(line)
        _show_diff(part.rstrip("\r") for part in text.split("\n")[:-1])


def show_change(where: str, old: str, new: str) -> None:
    """A change that no patch can hold. `git apply` passes over these lines."""
    _show_diff([f"@@ {where} @@", f"-{old}", f"+{new}"])


def _show_diff(lines: Iterable[str]) -> None:
    from click import style  # which a plain check never imports

    for line in map(printable, lines):
        show(style(line, fg=DIFF_COLOURS.get(line[0])) if in_colour() else line)


class Failures:
    """Tells of failures with single files as they come, and remembers that there were some."""

    def __init__(self) -> None:
        self.any = False

    def __call__(self, error: Exception) -> None:
        tell_error(error)
        self.any = True
