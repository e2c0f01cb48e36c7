"""Dividing a large text file into blocks that can be read apart.

A line's end may lie inside a quoted cell or a fence, which only reading from the start can show. So
a format scans the file's `runs` once, says where a reader may start afresh, and `spaced` chooses.
"""

import codecs
import io
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from likelier.io.decoding import Codec

BLOCK_BYTES = 2**24  # some seconds of work, beside which a task's overhead is nothing
RUN_BYTES = 2**16  # between the offsets that are tried
LONGEST_RUN = 2**20
STATEFUL = ("iso2022", "hz", "utf-7")  # their bytes depend on a shift that may lie far back


class Block(NamedTuple):
    """Some bytes of a file, after so many rows and lines. The default is all of them."""

    start: int = 0
    rows: int = 0
    lines: int = 0
    end: int | None = None

    def open(self, path: Path) -> io.BufferedReader:
        """The block, as if it were a file."""
        file = path.open("rb")
        if self.start:
            file.seek(self.start)
        return file if self.end is None else io.BufferedReader(_Until(file, self.end))


WHOLE = Block()


class _Until(io.RawIOBase):
    def __init__(self, file: io.BufferedReader, end: int) -> None:
        self.file, self.end = file, end

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self.file.readinto(memoryview(buffer)[: self.end - self.file.tell()])

    def close(self) -> None:
        self.file.close()
        super().close()


def is_large(path: Path) -> bool:
    """Whether a file is worth dividing."""
    return path.is_file() and path.stat().st_size > BLOCK_BYTES


def exact_name(path: Path, encoding: str) -> str:
    """The encoding for a block of this file, which has no byte order mark to tell it."""
    with path.open("rb") as file:
        return Codec.exact(encoding, file.read(4)).name


def runs(path: Path, encoding: str) -> Iterator[tuple[str, int]]:
    """The text in runs, most of which end a line, each with the offset of the next.

    There are none if the encoding cannot be read from the middle.
    """
    if (name := exact_name(path, encoding)).startswith(STATEFUL):
        return
    decoder, width = codecs.getincrementaldecoder(name)("replace"), len("\n".encode(name))
    with path.open("rb") as file:
        while data := file.read(RUN_BYTES) + file.readline(LONGEST_RUN):
            text = decoder.decode(data + file.read(-len(data) % width))
            yield text, file.tell() - len(decoder.getstate()[0])


def spaced(path: Path, starts: Iterable[Block]) -> list[Block]:
    """Blocks of about BLOCK_BYTES that cover the file. All but the first are among `starts`."""
    blocks, size = [WHOLE], path.stat().st_size
    for block in starts:
        if blocks[-1].start + BLOCK_BYTES <= block.start < size:
            blocks[-1:] = blocks[-1]._replace(end=block.start), block
    return blocks
