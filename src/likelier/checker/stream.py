"""Fixing a stream of bytes as it arrives, in flat memory."""

import codecs
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader
from typing import BinaryIO

from likelier.checker.document import Codec
from likelier.errors import LikelierError
from likelier.spelling import Corrector

CHUNK_BYTES = 2**16


def fix_bytes(
    corrector: Corrector, source: BufferedReader, sink: BinaryIO, encoding: str | None = None
) -> None:
    """Copy `source` to `sink` with its typos fixed. Every other byte passes, valid or not.

    A stream cannot be read ahead, so it is UTF-8 unless it starts with UTF-16's byte order mark.
    """
    head = source.read1(CHUNK_BYTES)
    if not head:
        return
    if head in (b"\xff", b"\xfe"):
        head += source.read1(CHUNK_BYTES)
    marked = head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    codec = Codec.exact(encoding or ("utf-16" if marked else "utf-8"), head)
    with decoded(source, sink, codec, head) as chunks:
        for piece in corrector.fix_stream(chunks):
            sink.write(codec.encode(piece))


@contextmanager
def decoded(
    source: BufferedReader, sink: BinaryIO, codec: Codec, head: bytes
) -> Iterator[Iterator[str]]:
    """The text of `head` and the rest of `source`, for a block that writes it on to `sink`."""
    decoder = codecs.getincrementaldecoder(codec.name)(codec.errors)

    def chunks() -> Iterator[str]:
        chunk = head
        while chunk:
            yield decoder.decode(chunk)
            sink.flush()  # the next read may wait for a person
            chunk = source.read1(CHUNK_BYTES)

    try:
        yield chunks()
    except UnicodeError as error:
        raise LikelierError(f"The text does not fit the encoding {codec.name}: {error}") from error
    sink.write(decoder.getstate()[0])  # the start of a character that never ended
