"""Bytes into text: the one policy for documents, streams, word lists, corpora and tables.

Text that will be written back goes through a `Codec`, which keeps every byte. Text that is only
learned from goes through `read_text`, which drops a few invalid bytes and refuses many.
"""

import codecs
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from io import BufferedReader
from itertools import chain, filterfalse
from typing import BinaryIO, NamedTuple, Self

from likelier.errors import LikelierError
from likelier.runtime.regex import lazy_regex

BOM = "\ufeff"
# Left to choose among every encoding, detectors misread short files.
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "gb18030")
CHUNK_BYTES = 2**16
SAMPLE_BYTES = 2**20  # of the lines that are not ASCII, when reading ahead
# Among bytes over 127, those that may be invalid. A wrong encoding spoils nearly all of them.
STRAY_SHARE, STRAY_BYTES = 0.25, 10
ACCENTED_SHARE = 0.25  # of bytes: far more than any language that Windows-1252 can write
# Chinese in GB18030 is often valid UTF-8 by chance, and spoilt only among other such bytes. There,
# an invalid byte counts this many times more.
CROWDED = 4

_LONE_BYTE = lazy_regex(rb"(?<![\x80-\xff])[\x80-\xff](?![\x80-\xff])")
HEAD = 4096  # bytes in which a file may say what it is
# Of what an ASCII file may declare, only the names of GB18030 and its subsets change the answer.
_DECLARATION = rb"""(?:coding|charset)[\s:="']++[\w-]{0,12}?(?:gb|936|cn|chinese|ir.?58)"""
_WIDE_MARKS = codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE
# JPEG, gzip, ZIP, xz, Apple's property lists and GIF.
_MAGIC = b"\xff\xd8\xff", b"\x1f\x8b\x08", b"PK\x03\x04", b"\xfd7zXZ\0", b"bplist00", b"GIF89a"
CONTROL_SHARE = 0.01  # of its bytes, which the detector too allows a text
_CONTROLS = bytes([*range(7), *range(14, 27), *range(28, 32)])
_ALL_BUT_LEADS = bytes(range(0xC0))  # in UTF-8, one lead starts each character beyond ASCII
_WITHOUT_ESCAPES = bytes.maketrans(b"\a\b\x1b", b"   ")  # a terminal's output is text


class BinaryFileError(LikelierError):
    """A file that is not text."""


class Codec(NamedTuple):
    """An encoding that adds no byte order mark and drops none, and lets invalid bytes through."""

    name: str
    errors: str
    guessed: bool = False
    disputed: bool = False  # some of the bytes contradict the guess

    @classmethod
    def exact(cls, encoding: str, head: bytes) -> Self:
        """The exact form of `encoding`, for bytes that start with `head`."""
        name = encoding_name(encoding).removesuffix("-sig")
        if name in ("utf-16", "utf-32"):
            name += "-be" if head.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)) else "-le"
        wide = name.startswith(("utf-16", "utf-32"))
        return cls(name, "surrogatepass" if wide else "surrogateescape")

    def seeing(self, data: bytes) -> Self:
        """The codec once more of its text is known."""
        if not self.guessed or self.disputed or data.isascii():
            return self
        valid, stray = _as_utf_8(data)
        against = {"utf-8": stray > valid, "cp1252": valid > 0, "gb18030": valid > stray}
        return self._replace(disputed=against.get(self.name, False))

    def decode(self, data: bytes) -> str:
        return data.decode(self.name, self.errors)

    def encode(self, text: str) -> bytes:
        return text.encode(self.name, self.errors)

    def can_encode(self, text: str) -> bool:
        """Whether new text may be written. Only ASCII is right whoever wins a dispute."""
        try:
            self.encode(text)
        except UnicodeError:
            return False
        return text.isascii() or not self.disputed

    @property
    def refusal(self) -> str:
        """Why `can_encode` said no."""
        return "the text mixes encodings" if self.disputed else f"{self.name} cannot hold the word"


UTF_8 = Codec("utf-8", "surrogateescape")
_GUESSED_UTF_8 = UTF_8._replace(guessed=True)


def encoding_name(given: str) -> str:
    """Python's name for an encoding that a user gave."""
    try:
        "a".encode(given)
    except (LookupError, ValueError) as error:
        raise LikelierError(f"{given!r} is not an encoding of text.") from error
    return codecs.lookup(given).name


def detect_encoding(data: bytes) -> str | None:
    """The encoding of `data`, or None when it is not text."""
    # In UTF-16 too, three zero bytes hold a NUL. Most binary formats start with such a number.
    if b"\0\0\0" in data[:64] and not data.isascii() and not data.startswith(_WIDE_MARKS):
        return None
    if data.startswith(_MAGIC):
        return None
    valid, stray = _as_utf_8(data)
    # Most files are plain UTF-8, and loading the detector takes longer than checking one.
    if not stray and not _has_controls(data) and not _declares(data[:HEAD].lower()):
        return "utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "utf-8"

    import chardet

    # The detector rules UTF-8 out at the first invalid byte, so it is not shown outnumbered ones.
    if 0 < stray <= valid and b"\0" not in data:
        data = data.decode("utf-8", "surrogateescape").encode("utf-8", "replace")
    found = chardet.detect(
        data.translate(_WITHOUT_ESCAPES),
        include_encodings=("ascii", *ENCODINGS),
        max_bytes=max(len(data), 1),
        compat_names=False,
    )["encoding"]
    # ASCII fits several encodings, and an accent that a fix adds must go in as UTF-8.
    return "utf-8" if found in ("ascii", "cp1252") and data.isascii() else found


def detect_codec(data: bytes, encoding: str | None = None) -> Codec | None:
    """The codec of `data`, or None if it is binary. A given `encoding` is trusted."""
    if encoding:
        return Codec.exact(encoding, data)
    if (found := detect_encoding(data)) == UTF_8.name:
        return _GUESSED_UTF_8.seeing(data)
    return Codec.exact(found, data)._replace(guessed=True).seeing(data) if found else None


def stream_codec(head: bytes, rest: BinaryIO, encoding: str | None = None) -> Codec:
    """The codec of a stream that is passed on even if it is binary."""
    data = head if encoding else sample(head, rest)
    # Text or not, valid UTF-8 then has one answer. Loading the detector would double a short run.
    plain = not encoding and b"\0" not in data and not _as_utf_8(data)[1]
    return (not plain and detect_codec(data, encoding)) or _GUESSED_UTF_8


def sample(head: bytes, rest: BinaryIO) -> bytes:
    """What to detect a stream by: its `head`, and if it is a file, what is not ASCII further on.

    `rest` is left where it was.
    """
    if not rest.seekable() or b"\0" in head:  # UTF-16 is not to be cut at b"\n"
        return head
    position = rest.tell()
    telling = bytearray(head + rest.readline(SAMPLE_BYTES))
    while len(telling) < len(head) + SAMPLE_BYTES and (block := rest.read(CHUNK_BYTES)):
        if not (block := block + rest.readline(SAMPLE_BYTES)).isascii():
            lines = block.splitlines(True)
            beyond_ascii = filterfalse(bytes.isascii, lines)
            telling += b"".join(beyond_ascii)
    rest.seek(position)
    return bytes(telling)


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


def read_text(blocks: Iterable[bytes], name: object, encoding: str | None = None) -> Iterator[str]:
    """The text of each block, without a byte order mark. The first decides the encoding."""
    blocks = iter(blocks)
    head = next(blocks, b"")
    codec = detect_codec(head, encoding)
    # Binary data can pass for any encoding. As in Git, an early NUL gives it away.
    if codec is None or "\0" in head[:8000].decode(codec.name, "replace"):
        raise BinaryFileError(f"{name} is not text.")
    remedy = "Convert it to UTF-8, or name a corpus's encoding with --encoding."
    if codec.guessed and codec.name == "cp1252" and _high(head) > ACCENTED_SHARE * len(head) + 10:
        raise LikelierError(f"{name} is neither UTF-8, UTF-16 nor Windows-1252. {remedy}")
    decoder = codecs.getincrementaldecoder(codec.name)("replace")
    mark = "\ufffd".encode(codec.name, "ignore")  # text may hold the replacement character itself
    for block in chain([head], blocks):
        try:
            text = decoder.decode(block)
        except UnicodeError as error:  # a few codecs cannot replace
            raise LikelierError(f"{name} is not valid {codec.name}. {remedy}") from error
        invalid = text.count("\ufffd") - (block.count(mark) if mark else 0)
        if invalid > STRAY_BYTES and invalid > STRAY_SHARE * _high(block):
            raise LikelierError(f"{name} is not valid {codec.name} throughout. {remedy}")
        yield text.removeprefix(BOM) if block is head else text


def _as_utf_8(data: bytes) -> tuple[int, int]:
    """The evidence for and against UTF-8: valid characters beyond ASCII, and invalid bytes."""
    if data.isascii():
        return 0, 0
    kept = data.decode("utf-8", "ignore").encode()
    valid, stray = len(kept.translate(None, _ALL_BUT_LEADS)), len(data) - len(kept)
    if 0 < stray <= valid:
        stray += CROWDED * (stray - len(_LONE_BYTE.findall(data)))
    return valid, stray


def _declares(head: bytes) -> bool:
    """Whether a file says that it is anything but text in UTF-8."""
    hinted = b"coding" in head or b"charset" in head
    return head.startswith(b"%pdf-") or (hinted and bool(re.search(_DECLARATION, head)))


def _has_controls(data: bytes) -> bool:
    """Whether it has a NUL, or more of the others than text does."""
    if not any(map(data.__contains__, _CONTROLS)):  # each is a memchr, far quicker than a pattern
        return False
    return 0 in data or len(data.translate(None, _CONTROLS)) < (1 - CONTROL_SHARE) * len(data)


def _high(data: bytes) -> int:
    return len(data.translate(None, bytes(range(128))))
