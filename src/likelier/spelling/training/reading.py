"""Reads a file of any size as a stream of text. It may be gzipped, or be a pipe."""

import gzip
import zlib
from collections.abc import Iterable, Iterator
from functools import partial
from io import IncrementalNewlineDecoder
from itertools import chain
from pathlib import Path

from likelier.errors import LikelierError
from likelier.io.decoding import read_text
from likelier.io.files import opened
from likelier.runtime.progress import Advance

CHUNK = 1 << 20  # bytes; the first chunk decides the encoding
LONGEST_LINE = 10_000  # characters, in a list
GZIP = b"\x1f\x8b"


def read_chunks(
    path: Path, encoding: str | None = None, advance: Advance = lambda _: None
) -> Iterator[str]:
    """A file's text. `advance` hears of the bytes that are read, as they lie on disk."""
    return read_text(_blocks(path, advance), path, encoding)


def numbered_lines(path: Path, chunks: Iterable[str]) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, without the space around them, each after its number."""
    number, rest, newlines = 0, "", IncrementalNewlineDecoder(None, translate=True)
    for chunk in chain(chunks, ["\n"]):
        *lines, rest = (rest + newlines.decode(chunk)).split("\n")
        for line in lines:
            number += 1
            if len(line) > LONGEST_LINE:
                raise _too_long(path, number)
            if stripped := line.strip():
                yield number, stripped
        if len(rest) > LONGEST_LINE:
            raise _too_long(path, number + 1)


def bad_line(path: Path, number: int, line: str, expected: str) -> LikelierError:
    """The error for a line of a list. Its text is shortened, and cannot drive a terminal."""
    shown = line if len(line) <= 60 else line[:60] + "…"
    return LikelierError(f"{path}, line {number}: expected {expected}, but found {shown!r}.")


def _too_long(path: Path, number: int) -> LikelierError:
    return LikelierError(f"{path}, line {number}: over the limit of {LONGEST_LINE:,} characters.")


def _blocks(path: Path, advance: Advance) -> Iterator[bytes]:
    with opened(path) as raw:
        packed = hasattr(raw, "peek") and raw.peek(2).startswith(GZIP)
        file = gzip.open(raw) if packed else raw  # noqa: SIM115 (it owns no file)
        done = 0
        try:
            for block in iter(partial(file.read, CHUNK), b""):
                yield block
                step = raw.tell() - done if raw.seekable() else len(block)
                advance(step)
                done += step
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise LikelierError(f"{path} is a damaged gzip file: {error}") from error
