"""A Hunspell dictionary, which a model carries whole. Hunspell itself says what it accepts."""

import codecs
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby, islice, product
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple, Self
from unicodedata import category

from likelier.errors import LikelierError, ModelError
from likelier.runtime.extras import needing
from likelier.runtime.regex import lazy_regex

EXTRA = "languages"
LARGEST_FILE = 1 << 27  # bytes; the largest of Debian's has under a fifth of this
LONGEST_WORD = 100  # characters; Hunspell accepts no more
DEFAULT_ENCODING = "ISO8859-1"
USUAL_MARKS = "-'’.·"  # dictionaries have words with these, whether they declare them or not
# Armenian writes its intonation inside a word, and Hebrew its signs of abbreviation.
INNER_MARKS = "՛՜՞׳״"
MOST_PARTS = 9  # marks and runs of letters, on each side of a word, that are tried with it
_SET = lazy_regex(rb"^SET[ \t]+(\S+)", re.MULTILINE)
# Hunspell keeps a stem's length in one byte, and loads no stems if one is longer. Korean has one.
_OVERLONG_STEM = lazy_regex(rb"\n[^/:\t\n]{256}.*")
_MARKS = lazy_regex(rb"^(?:WORDCHARS|IGNORE)[ \t]+(\S+)", re.MULTILINE)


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

    def encoding(self) -> str:
        """The encoding that the affix file declares for both."""
        declared = _SET.search(self.aff.removeprefix(codecs.BOM_UTF8))
        return declared[1].decode("latin-1") if declared else DEFAULT_ENCODING

    def marks(self) -> frozenset[str]:
        """The characters other than letters that a word may hold, by WORDCHARS and IGNORE."""
        declared = ""
        with suppress(LookupError, ValueError):  # only a damaged model has an unknown encoding
            listed = b"".join(_MARKS.findall(self.aff.removeprefix(codecs.BOM_UTF8)))
            declared = listed.decode(self.encoding(), "ignore")
        return frozenset(c for c in USUAL_MARKS + declared if not is_letter(c) and not c.isspace())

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

        self.marks, files = files.marks(), files._replace(dic=_OVERLONG_STEM.sub(b"", files.dic))
        with TemporaryDirectory(prefix="likelier-") as folder:  # it reads only from disk
            for suffix, data in files._asdict().items():
                Path(folder, f"words.{suffix}").write_bytes(data)
            # By default it takes the code page, which may lack a letter of a Windows user's name.
            encoding = sys.getfilesystemencoding()
            engine = binding().Hunspell("words", folder, system_encoding=encoding)
        self._spell, self._stem = engine.spell, engine.stem

    def stems(self, word: str) -> tuple[str, ...]:
        """The entries of the dictionary that an accepted word is a form of."""
        return tuple(self._stem(word))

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

    @property
    def marks(self) -> frozenset[str]:
        """The characters other than letters that its words may hold."""
        return (self._hunspell or self._loaded()).marks

    def accepts(self, word: str) -> bool:
        """Whether the word is right, in exactly this case."""
        return (self._hunspell or self._loaded()).accepts(word)

    def extensions(self, before: str, after: str) -> Iterator[tuple[str, str]]:
        """The ends of `before` and starts of `after` that may make one word with what is between.

        So `end` is tried as `week-end`, and `usw` as `usw.`. The empty pair is left out.
        """
        ends = [part[::-1] for part in self._attached(before[::-1])]
        return islice(product(ends, self._attached(after)), 1, None)

    def continues(self, beside: str) -> bool:
        """Whether a word goes on into the text beside it, so that it is only part of one."""
        if (first := beside[:1]) and is_letter(first):
            return True
        is_inner = first in self.marks and first not in "'’./" and category(first) != "Pd"
        return is_inner and beside[1:2].isalpha()

    def _attached(self, text: str) -> list[str]:
        """A text's prefixes, shortest first, that hold only letters and marks."""
        starts, marks = [""], self.marks
        for kind, run in groupby(text, lambda c: "a" if is_letter(c) else "0" * c.isdigit()):
            for part in ["".join(run)] if kind else run:  # a word or a number is one part
                if len(starts) > MOST_PARTS or not (kind == "a" or part[0] in marks):
                    return starts
                starts.append(starts[-1] + part)
        return starts

    def _loaded(self) -> Hunspell:
        with self._loading:
            self._hunspell = self._hunspell or Hunspell(Files.unpacked(self.arrays))
            return self._hunspell


def is_letter(character: str) -> bool:
    """Whether a character is a letter, or a sign that is only ever written as part of a word."""
    return category(character)[0] in "LM" or character in INNER_MARKS


def binding() -> Any:
    """The module of `chunspell`."""
    with needing(EXTRA, "A model from a Hunspell dictionary"):
        import hunspell
    return hunspell
