"""A file's text, held so that it turns back into the very same bytes."""

from collections.abc import Iterable
from functools import cached_property
from io import IncrementalNewlineDecoder
from pathlib import Path

from likelier.errors import LikelierError
from likelier.io.decoding import BOM, Codec, detect_codec
from likelier.io.files import read_start, replacing
from likelier.spelling.results import Edit, Finding, apply_edits


class Document:
    """The text of a file, with its byte order mark and line ends as they were."""

    def __init__(self, path: Path, text: str, codec: Codec) -> None:
        self.path, self.text, self.codec = path, text, codec

    @classmethod
    def read(cls, path: Path, encoding: str | None = None, size: int = -1) -> "Document | None":
        """A file or standard input, or its first `size` bytes. None if it is binary."""
        data = read_start(path, size)
        if (codec := detect_codec(data, encoding)) is None:
            return None
        try:
            return cls(path, codec.decode(data), codec)
        except UnicodeError as error:
            if encoding:
                raise LikelierError(f"{path} is not valid {codec.name}: {error}") from error
            return None  # binary data can pass for UTF-16

    @cached_property
    def normalised(self) -> str:
        """The text that readers see: no byte order mark, and one kind of line end."""
        text = self.text.removeprefix(BOM)
        return IncrementalNewlineDecoder(None, True).decode(text, True) if "\r" in text else text

    def place(self, line: int) -> str | None:
        """What a line is called, if the file itself has no lines."""
        return None

    def bears_out(self, finding: Finding) -> bool:
        """False for a finding that is only an effect of how the text was extracted."""
        return True

    def edited(self, edits: Iterable[Edit]) -> bytes:
        """The file's bytes after edits that are given in order."""
        return self.codec.encode(apply_edits(self.text, edits))

    def rewrite(self, edits: Iterable[Edit]) -> None:
        """Replace the file in one step, unless someone else has changed it meanwhile."""
        with replacing(self.path) as file:
            file.write(self.edited(edits))
            if self.path.read_bytes() != self.codec.encode(self.text):
                raise LikelierError(f"{self.path} changed while it was being checked.")
