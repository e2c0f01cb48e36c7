"""A file's text, held so that it turns back into the very same bytes."""

import codecs
import errno
import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from likelier.errors import LikelierError
from likelier.io.files import detect_encoding, replacing
from likelier.spelling.results import Edit, apply_edits

BOM = "\ufeff"


class Codec(NamedTuple):
    """An encoding that adds no byte order mark and drops none, and its way with invalid bytes."""

    name: str
    errors: str

    @classmethod
    def exact(cls, encoding: str, head: bytes) -> "Codec":
        """The exact form of `encoding`, for bytes that start with `head`."""
        name = codecs.lookup(encoding).name.removesuffix("-sig")
        if name in ("utf-16", "utf-32"):
            name += "-be" if head.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)) else "-le"
        wide = name.startswith(("utf-16", "utf-32"))
        return cls(name, "surrogatepass" if wide else "surrogateescape")

    def encode(self, text: str) -> bytes:
        return text.encode(*self)

    def can_encode(self, text: str) -> bool:
        try:
            self.encode(text)
        except UnicodeError:
            return False
        return True


def detect_codec(data: bytes, encoding: str | None = None) -> Codec | None:
    """The codec of `data`, or None if it is binary. A given `encoding` is trusted."""
    if not encoding:
        encoding = detect_encoding(data)
        # ASCII fits several encodings, and an accent that a fix adds must go in as UTF-8.
        if encoding == "cp1252" and data.isascii():
            encoding = "utf-8"
    return Codec.exact(encoding, data[:4]) if encoding else None


@dataclass(frozen=True)
class Document:
    """The text of a file, with its byte order mark and line ends as they were."""

    path: Path
    text: str
    codec: Codec

    @classmethod
    def decode(cls, path: Path, data: bytes, encoding: str | None = None) -> "Document | None":
        """The document that `data` holds, or None if it is binary."""
        codec = detect_codec(data, encoding)
        if codec is None:
            return None
        try:
            return cls(path, data.decode(*codec), codec)
        except UnicodeError as error:
            if encoding:
                raise LikelierError(f"{path} is not valid {codec.name}: {error}") from error
            return None  # binary data can pass for UTF-16

    def edited(self, edits: Iterable[Edit]) -> bytes:
        """The file's bytes after edits that are given in order."""
        return self.codec.encode(apply_edits(self.text, edits))

    def rewrite(self, edits: Iterable[Edit]) -> None:
        """Replace the file in one step, unless someone else has changed it meanwhile."""
        require_writable(self.path)
        with replacing(self.path) as file:
            file.write(self.edited(edits))
            if self.path.read_bytes() != self.codec.encode(self.text):
                raise LikelierError(f"{self.path} changed while it was being checked.")


def require_writable(path: Path) -> None:
    """Renaming would replace even a read-only file, against its owner's wish."""
    if not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, "The file is read-only", str(path))
