"""Reads a file of any size as a stream of text. It may be gzipped, or be a pipe."""

import codecs
import gzip
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from likelier.checker.document import BOM, detect_codec
from likelier.checker.triage import STDIN
from likelier.errors import LikelierError
from likelier.runtime.progress import Advance

CHUNK = 1 << 20  # bytes; the first chunk decides the encoding
LONGEST_LINE = 10_000  # characters, in a list
GZIP = b"\x1f\x8b"
# Among bytes over 127, those that may be invalid. A wrong encoding spoils nearly all of them.
STRAY_SHARE, STRAY_BYTES = 0.25, 10
ACCENTED_SHARE = 0.25  # of bytes: far more than any language that Windows-1252 can write


class BinaryFileError(LikelierError):
    """A file that is not text."""


def read_chunks(
    path: Path, encoding: str | None = None, advance: Advance = lambda _: None
) -> Iterator[str]:
    """A file's text. `advance` hears of the bytes that are read, as they lie on disk."""
    blocks = _blocks(path, advance)
    head = next(blocks, b"")
    codec = detect_codec(head, encoding)
    # Binary data can pass for any encoding. As in Git, an early NUL gives it away.
    if codec is None or "\0" in head[:8000].decode(codec.name, "replace"):
        raise BinaryFileError(f"{path} is not a text file.")
    remedy = "Name its encoding with --encoding, or convert it to UTF-8."
    if not encoding and codec.name == "cp1252" and _high(head) > ACCENTED_SHARE * len(head) + 10:
        raise LikelierError(f"{path} is neither UTF-8, UTF-16 nor Windows-1252. {remedy}")
    decoder = codecs.getincrementaldecoder(codec.name)("replace")
    mark = "\ufffd".encode(codec.name, "ignore")  # text may hold the replacement character itself
    for block in chain([head], blocks):
        try:
            text = decoder.decode(block)
        except UnicodeError as error:  # a few codecs cannot replace
            raise LikelierError(f"{path} is not valid {codec.name}. {remedy}") from error
        invalid = text.count("\ufffd") - (block.count(mark) if mark else 0)
        if invalid > STRAY_BYTES and invalid > STRAY_SHARE * _high(block):
            raise LikelierError(f"{path} is not valid {codec.name} throughout. {remedy}")
        yield text.removeprefix(BOM) if block is head else text


def numbered_lines(path: Path, chunks: Iterable[str]) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, without the space around them, each after its number."""
    number, rest = 0, ""
    for chunk in chain(chunks, ["\n"]):
        text = (rest + chunk).replace("\r\n", "\n")
        # A carriage return at the very end may be half of a line's end.
        *lines, rest = (text[:-1].replace("\r", "\n") + text[-1:]).split("\n")
        for line in lines:
            number += 1
            if len(line) > LONGEST_LINE:
                raise _too_long(path, number)
            if stripped := line.strip():
                yield number, stripped
        if len(rest) > LONGEST_LINE + 1:
            raise _too_long(path, number + 1)


def bad_line(path: Path, number: int, line: str, expected: str) -> LikelierError:
    """The error for a line of a list. Its text is shortened, and cannot drive a terminal."""
    shown = line if len(line) <= 60 else line[:60] + "…"
    return LikelierError(f"{path}, line {number}: expected {expected}, but found {shown!r}.")


def _too_long(path: Path, number: int) -> LikelierError:
    return LikelierError(f"{path}, line {number}: over the limit of {LONGEST_LINE:,} characters.")


def _high(data: bytes) -> int:
    return len(data.translate(None, bytes(range(128))))


def _blocks(path: Path, advance: Advance) -> Iterator[bytes]:
    with ExitStack() as stack:
        raw: Any = sys.stdin.buffer if path == STDIN else stack.enter_context(path.open("rb"))
        packed = hasattr(raw, "peek") and raw.peek(2).startswith(GZIP)
        file = stack.enter_context(gzip.open(raw)) if packed else raw
        done = 0
        try:
            for block in iter(partial(file.read, CHUNK), b""):
                yield block
                step = raw.tell() - done if raw.seekable() else len(block)
                advance(step)
                done += step
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise LikelierError(f"{path} is a damaged gzip file: {error}") from error
