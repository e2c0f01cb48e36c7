"""Fixing a stream of bytes as it arrives, in flat memory."""

import codecs
from io import BufferedReader
from typing import BinaryIO

from likelier.io.decoding import CHUNK_BYTES, Codec, decoded
from likelier.spelling import Corrector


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
