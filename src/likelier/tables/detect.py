"""A table's format, encoding and header. Every command that opens a table starts here."""

import codecs
from collections.abc import Collection, Sequence
from itertools import islice
from typing import BinaryIO, Literal, NamedTuple

from likelier.errors import LikelierError
from likelier.io.decoding import BOM, UTF_8, Codec, detect_codec, sample
from likelier.tables.dialect import Dialect, Header, filled_width, unquoted
from likelier.tables.json_lines import is_json_lines
from likelier.tables.names import column_key

# How such files start. An xls file and a workbook with a password are both OLE files.
PARQUET, ZIP, OLE = b"PAR1", b"PK\3\4", b"\xd0\xcf\x11\xe0"
JSON_SUFFIXES = ".jsonl", ".ndjson", ".json"
NO_TABLE = "is not CSV, JSON Lines, Parquet or xlsx. Unpack or export it first."
DELIMITERS = ",;\t|"
HEAD = 2**20  # bytes that show the format and the encoding, and characters that show the quoting
HEAD_ROWS = 60  # in which to look for the header


class Detected(NamedTuple):
    """What the start of a file shows."""

    format: Literal["delimited", "json lines", "parquet", "workbook"]
    head: bytes  # all that was read, since a pipe cannot give it again
    codec: Codec = UTF_8
    header: Header | None = None  # of a delimited file


class HeaderScore(NamedTuple):
    """How like a header a row is. The fields are in order of importance."""

    matches: int  # of the wanted names
    is_tabular: bool  # it is as wide as most rows below it
    earliness: int
    names: int


def detect(
    source: BinaryIO, name: str, suffix: str, wanted: Collection[str], encoding: str | None
) -> Detected:
    """Read the start of a table, which messages call `name`."""
    head = source.read(HEAD)
    if head.startswith(PARQUET):
        return Detected("parquet", head)
    if head.startswith((ZIP, OLE)):
        return Detected("workbook", head)
    if not (codec := detect_codec(head if encoding else sample(head, source), encoding)):
        raise LikelierError(f"{name} {NO_TABLE}")
    head += source.read(3 * HEAD)  # a character has up to four bytes
    try:
        text = codecs.getincrementaldecoder(codec.name)(codec.errors).decode(head)
    except UnicodeError as error:
        raise LikelierError(f"{name} {wrong_encoding(codec.name)}") from error
    if is_json_lines(text, name) or suffix.lower() in JSON_SUFFIXES:
        return Detected("json lines", head, codec)
    header = sniff(text, wanted, name)
    if header.end == len(text) and len(head) == 4 * HEAD:
        raise LikelierError(f"{name} has no header in its first {len(head) >> 20} MB.")
    return Detected("delimited", head, codec, header)


def sniff(text: str, wanted: Collection[str], name: str) -> Header:
    """The row most like a header, under any delimiter."""
    found, start = [], int(text.startswith(BOM))
    for delimiter in DELIMITERS:
        # Tab-separated files often leave quotes bare, and so do plain lines under one heading.
        dialect = (
            _as_quoted(delimiter, text[start:HEAD]) if delimiter == "\t" else Dialect(delimiter)
        )
        rows = list(islice(dialect.rows(text, start), HEAD_ROWS))
        values = [list(map(unquoted, fields)) for *_, fields in rows]
        if best := find_header(values, wanted):
            score, at = best
            found.append((score, dialect, tuple(values[at]), at + 1, rows[at][1]))
    if not found:
        raise LikelierError(f"{name} is empty.")
    _, dialect, names, row, end = max(found, key=lambda option: option[0])
    if len(names) == 1:
        dialect = _as_quoted(dialect.delimiter, text[start:HEAD])
    return Header(dialect, names, row, len(text[:end].encode(errors="replace").splitlines()), end)


def find_header(
    rows: Sequence[Sequence[str]], wanted: Collection[str]
) -> tuple[HeaderScore, int] | None:
    """The score and index of the row most like a header, or None if every row is empty."""
    keys = {column_key(name) for name in wanted}
    filled = [(at, row, width) for at, row in enumerate(rows) if (width := filled_width(row))]
    scores = []
    for rank, (at, row, width) in enumerate(filled):
        fits = [used <= width <= len(below) for _, below, used in filled[rank + 1 :]]
        named = sum(bool(cell.strip()) for cell in row)
        # A last row is as wide as all those below it, which shows nothing.
        tabular = named > 1 and 2 * sum(fits) >= len(fits) and bool(fits or not rank)
        matches = len(keys & {column_key(cell) for cell in row})
        scores.append((HeaderScore(matches, tabular, -at, named), at))
    return max(scores, default=None)


def wrong_encoding(encoding: str) -> str:
    """The end of a message about bytes that cannot be decoded."""
    return f"is not {encoding} text. Name its encoding with --encoding, or save it as UTF-8."


def _as_quoted(delimiter: str, head: str) -> Dialect:
    at, unfinished = Dialect(delimiter).bad_quote(head)
    return Dialect(delimiter, quoted=at == len(head) or (unfinished and len(head) >= HEAD - 1))
