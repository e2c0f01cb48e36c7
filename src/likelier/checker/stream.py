"""Fixing or segmenting a stream of plain text as it arrives, in flat memory."""

import io
import re
from collections.abc import Iterator
from itertools import islice
from typing import BinaryIO

from likelier.checker.conventions.window import Window
from likelier.checker.document import Document
from likelier.checker.languages import untranslated_so_far
from likelier.checker.pipeline import Context, Pipeline
from likelier.checker.records import NO_LOG, Records, changes_of
from likelier.checker.typos import LINE_END, doubtful, edits_of
from likelier.io.decoding import (
    BOM,
    CHUNK_BYTES,
    BinaryFileError,
    Codec,
    decoded,
    detect_codec,
    sample,
    stream_codec,
)
from likelier.io.files import STDIN, is_silent
from likelier.io.settings import Settings
from likelier.prose import ProseReader
from likelier.prose.masks import Prose
from likelier.prose.plain import masks_as_they_come
from likelier.spelling import Corrector
from likelier.spelling.lattice import Census, Lattice

PAUSE = 0.1  # seconds of silence in a pipe, after which its writer may be waiting for an answer


def fix_bytes(
    corrector: Corrector,
    source: io.BufferedReader,
    sink: BinaryIO,
    encoding: str | None = None,
    log: Records = NO_LOG,
    settings: Settings = Settings(),  # noqa: B008
) -> int:
    """Copy `source` to `sink` with its typos fixed, and count the doubtful words that are left.

    Every other byte passes, valid or not.
    """
    head = _head(source)
    codec = stream_codec(head, source, encoding)
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    above = before = 0  # the lines that are done, and the characters of the next
    pipeline, seen, unwritten, left = Pipeline(corrector, settings=settings), Census(), "", 0
    window, reads_ahead = Window(), bool(settings.ignore_patterns)

    def normalised(chunks: Iterator[str]) -> Iterator[str]:
        nonlocal unwritten
        for chunk in _past_mark(chunks, sink, codec):
            unwritten += chunk
            yield newlines.decode(chunk)
        yield newlines.decode("", final=True)

    with decoded(source, sink, codec, head) as chunks:
        texts = window.reading(
            normalised(chunks), lambda: not reads_ahead or is_silent(source, PAUSE)
        )
        masks = masks_as_they_come(texts, lambda: is_silent(source, PAUSE))
        for length, lines, mask in masks:
            end = length + sum(
                len(m[0]) - 1 for m in islice(re.finditer(LINE_END, unwritten), lines)
            )
            text, unwritten = unwritten[:end], unwritten[end:]
            codec = codec.seeing(codec.encode(text))
            document = Document(STDIN, text, codec)
            mask = mask[text.startswith(BOM) :]
            scan = pipeline.scan(document, _masked_as(mask))
            places = untranslated_so_far(scan.lattice, mask, seen, corrector)
            seen = seen.plus(scan.lattice.census)
            context = Context(around=window.advance(length))
            typos = pipeline.typos(scan._replace(lattice=Lattice(places, seen)), context)
            sink.write(document.edited(edits_of(typos)))
            left += doubtful(typos)
            log.add(
                c._replace(line=above + c.line, column=int(c.column) + before * (c.line == 1))
                for c in changes_of(STDIN, typos, edits_of(typos))
            )
            above += lines
            before = len(text) - 1 - max(map(text.rfind, "\r\n")) + before * (not lines)
    return left


def segment_bytes(
    corrector: Corrector, source: io.BufferedReader, sink: BinaryIO, encoding: str | None = None
) -> None:
    """Copy `source` to `sink` with its spaces mended. Every other byte passes, valid or not."""
    head = _head(source)
    codec = detect_codec(head if encoding else sample(head, source), encoding)
    if codec is None:
        raise BinaryFileError("The input is not text.")
    with decoded(source, sink, codec, head) as chunks:
        for text in corrector.segment_stream(_past_mark(chunks, sink, codec)):
            sink.write(codec.encode(text))


def _masked_as(mask: str) -> ProseReader:
    """A stream is masked as a whole, since a fence may span its stretches."""
    return ProseReader("text", lambda text: Prose(mask))


def _head(source: io.BufferedReader) -> bytes:
    """The first bytes to arrive, with the whole of a byte order mark."""
    head = source.read1(CHUNK_BYTES)
    return head + source.read1(CHUNK_BYTES) if head in (b"\xff", b"\xfe") else head


def _past_mark(chunks: Iterator[str], sink: BinaryIO, codec: Codec) -> Iterator[str]:
    """The chunks without a byte order mark, which goes straight to the sink."""
    for number, chunk in enumerate(filter(None, chunks)):
        if number == 0 and chunk.startswith(BOM):
            sink.write(codec.encode(BOM))
            chunk = chunk.removeprefix(BOM)
        yield chunk
