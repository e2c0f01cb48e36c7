"""A Hunspell dictionary, which a model carries whole. Hunspell itself says what it accepts."""

import sys
import zlib
from contextlib import suppress
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple, Self

from likelier.errors import LikelierError, ModelError
from likelier.runtime.extras import needing

EXTRA = "languages"
LARGEST_FILE = 1 << 27  # bytes; the largest of Debian's has under a fifth of this
LONGEST_WORD = 100  # characters; Hunspell accepts no more


class Files(NamedTuple):
    """The bytes of a dictionary: its affix file, and its list of stems."""

    aff: bytes
    dic: bytes

    @classmethod
    def read(cls, path: Path) -> Self:
        """The pair of files, given either."""
        if path.suffix not in (".aff", ".dic"):
            raise LikelierError(f"{path} is no Hunspell dictionary. Name its .dic file.")
        paths = path.with_suffix(".aff"), path.with_suffix(".dic")
        for part in paths:
            if not part.is_file():
                raise LikelierError(f"{part} is missing. A dictionary is a .dic and an .aff file.")
            if part.stat().st_size > LARGEST_FILE:
                raise LikelierError(f"{part} is over the limit of {LARGEST_FILE:,} bytes.")
        return cls(*(part.read_bytes() for part in paths))

    @classmethod
    def unpacked(cls, arrays: dict[str, Any]) -> Self:
        """The inverse of `packed`."""
        files = []
        for name in ARRAYS:
            stream = zlib.decompressobj()
            with suppress(zlib.error):
                files.append(stream.decompress(arrays[name], LARGEST_FILE + 1))
            if not stream.eof:
                raise ModelError("The model's dictionary is damaged. Copy or train it again.")
        return cls(*files)

    def tidied(self) -> Self:
        """Hunspell takes a space at a line's end for a letter, and a lone CR for no line end."""
        lines = (part.splitlines() for part in self)
        return type(self)(*(b"".join(line.rstrip(b" ") + b"\n" for line in part) for part in lines))

    def packed(self) -> dict[str, bytes]:
        """The arrays of a model that hold the files."""
        return {name: zlib.compress(data) for name, data in zip(ARRAYS, self, strict=True)}


ARRAYS = tuple(f"hunspell_{suffix}" for suffix in Files._fields)


class Hunspell:
    """Hunspell with one dictionary.

    It keeps its working state in the dictionary, so only one thread may be inside it. `chunspell`
    holds the GIL for the whole of each call, which sees to that.
    """

    def __init__(self, files: Files) -> None:
        from tempfile import TemporaryDirectory

        with TemporaryDirectory(prefix="likelier-") as folder:  # it reads only from disk
            for suffix, data in files._asdict().items():
                Path(folder, f"words.{suffix}").write_bytes(data)
            # By default it takes the code page, which may lack a letter of a Windows user's name.
            encoding = sys.getfilesystemencoding()
            self._spell = binding().Hunspell("words", folder, system_encoding=encoding).spell

    def accepts(self, word: str) -> bool:
        """Whether the word is right, in exactly this case."""
        # Hunspell would stop at a NUL, and takes the empty string for a word.
        if not 0 < len(word) <= LONGEST_WORD or "\0" in word:
            return False
        try:
            return bool(self._spell(word) or ("’" in word and self._spell(word.replace("’", "'"))))
        except UnicodeEncodeError:  # the dictionary's encoding lacks a letter
            return "’" in word and self.accepts(word.replace("’", "'"))


class Dictionary:
    """A model's dictionary, which is loaded when the first word is asked about."""

    def __init__(self, arrays: dict[str, Any]) -> None:
        binding()
        self.arrays = {name: arrays[name] for name in ARRAYS}
        self._hunspell: Hunspell | None = None
        self._loading = Lock()

    def accepts(self, word: str) -> bool:
        """Whether the word is right, in exactly this case."""
        if self._hunspell is None:
            with self._loading:
                self._hunspell = self._hunspell or Hunspell(Files.unpacked(self.arrays))
        return self._hunspell.accepts(word)


def binding() -> Any:
    """The module of `chunspell`."""
    with needing(EXTRA, "A model from a Hunspell dictionary"):
        import hunspell
    return hunspell
