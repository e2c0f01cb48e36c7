"""Reads a file of any size as a stream of text. It may be gzipped, or be a pipe."""

import codecs
import gzip
import zlib
from collections.abc import Iterable, Iterator
from functools import partial
from io import IncrementalNewlineDecoder
from itertools import chain
from pathlib import Path

from likelier.errors import LikelierError
from likelier.io.blocks import Block, runs, spaced
from likelier.io.decoding import BOM, detect_codec, read_text
from likelier.io.files import opened
from likelier.prose import streams
from likelier.prose.masks import OBJECT
from likelier.runtime.progress import Advance

CHUNK = 1 << 20  # bytes; the first chunk decides the encoding
LONGEST_LINE = 10_000  # characters, in a list
GZIP = b"\x1f\x8b"


def read_chunks(
    path: Path, encoding: str | None = None, advance: Advance = lambda _: None
) -> Iterator[str]:
    """A file's text. `advance` hears of the bytes that are read, as they lie on disk."""
    return read_text(_raw_chunks(path, advance), path, encoding)


def text_blocks(path: Path, encoding: str | None) -> tuple[list[Block], str] | None:
    """Blocks that are masked apart as they are together, and their encoding. Gzip has none."""
    with path.open("rb") as file:
        head = file.read(CHUNK)
    if head.startswith(GZIP) or not (codec := detect_codec(head, encoding)):
        return None
    return spaced(path, _safe_starts(path, codec.name)), codec.name


def read_block(path: Path, encoding: str, block: Block) -> Iterator[str]:
    """The text of one of the `text_blocks`, in a file that `read_chunks` has accepted."""
    decoder = codecs.getincrementaldecoder(encoding)("replace")
    with block.open(path) as file:
        if not block.start:
            yield decoder.decode(file.read(CHUNK)).removeprefix(BOM)
        yield from map(decoder.decode, iter(partial(file.read, CHUNK), b""))


def _safe_starts(path: Path, encoding: str) -> Iterator[Block]:
    """Lines above which no fence or the like is open, since their first character is not masked."""
    offsets: dict[int, int] = {}  # of a line, from characters to bytes

    def texts() -> Iterator[str]:
        length = 0
        for number, (text, offset) in enumerate(runs(path, encoding)):
            length += len(text := text if number else text.removeprefix(BOM))
            if text.endswith("\n"):
                offsets[length] = offset
            yield text

    at = 0
    for piece, masked in streams.pieces(texts()):
        if (offset := offsets.pop(at, 0)) and not masked.startswith((OBJECT, "\n")):
            yield Block(offset)
        at += len(piece)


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


def _raw_chunks(path: Path, advance: Advance) -> Iterator[bytes]:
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
