"""Counts a corpus, whether it is strings, files and folders, or a Dask collection.

No n-gram crosses from one text or line to the next, so partitions make no difference to the counts.
"""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, Self

from likelier.errors import LikelierError
from likelier.io import blocks
from likelier.io.decoding import BinaryFileError
from likelier.io.files import STDIN
from likelier.io.walk import find_files, is_table
from likelier.prose import PLAIN_TEXT, choose_reader
from likelier.runtime.cluster import connected, gathered, is_dask_collection, reduced
from likelier.runtime.progress import Advance, progress
from likelier.spelling.batches import is_text
from likelier.spelling.training.read.counting import Counts, count_part
from likelier.spelling.training.read.files import read_block, read_chunks, text_blocks

# Markup and source code are parsed whole. Past this many characters they stream as plain text.
LARGEST_PARSED = 1 << 23
SLICE = 1 << 16  # characters of a string between reports of progress
FEWEST_PARTITIONS = 16  # if there are that many files; small ones travel to a worker together


class File(NamedTuple):
    """A file of a corpus. One that was found in a folder, and not named, may be skipped."""

    path: Path
    named: bool
    size: int
    encoding: str | None
    block: blocks.Block = blocks.WHOLE

    def prose(self, advance: Advance = lambda _: None) -> Iterator[str]:
        """The file's text in chunks, without its markup or code."""
        if self.block != blocks.WHOLE:
            yield from read_block(self.path, str(self.encoding), self.block)
            return
        chunks = read_chunks(self.path, self.encoding, advance)
        try:
            text = next(chunks)
        except BinaryFileError:
            if self.named:
                raise
            return
        reader = choose_reader(self.path.name.removesuffix(".gz"), text, guess=True)
        # A language's code, as in news.pl or news.cs, passes for a programming language's suffix.
        if reader and reader.kind == "source" and choose_reader("", text, guess=True) is PLAIN_TEXT:
            reader = PLAIN_TEXT
        if not self.named and (reader is None or is_table(self.path)):
            return
        if reader and reader is not PLAIN_TEXT and not is_table(self.path):
            for chunk in chunks:
                if len(text := text + chunk) > LARGEST_PARSED:
                    break
            else:
                text = reader.read(text.replace("\r\n", "\n").replace("\r", "\n")).mask
        yield from chain([text], chunks)

    def parts(self) -> list[Self]:
        """The file in blocks, if it streams as plain text. Finding that out checks its encoding."""
        streams = sum(map(len, self.prose())) > LARGEST_PARSED
        if not streams or not (found := text_blocks(self.path, self.encoding)):
            return [self]
        return [
            self._replace(size=(part.end or self.size) - part.start, encoding=found[1], block=part)
            for part in found[0]
        ]


class Files(NamedTuple):
    """A corpus on disk, and the address of the Dask scheduler that is to count it, if any."""

    files: Sequence[File]
    scheduler: str | None = None


def find_corpus(paths: Sequence[Path], encoding: str | None = None) -> list[File]:
    """The named files and those in the named folders, each once."""

    def fail(error: OSError) -> None:
        raise error

    return [
        File(path, named, 0 if path == STDIN else path.stat().st_size, encoding)
        for path, _, named, *_ in find_files(paths, fail)
    ]


def count_corpus(corpus: Any, show: bool) -> Counts:
    """Count `Files`, a Dask bag or series of strings, or any iterable of strings and paths."""
    return _count_any(corpus, show).lowered()


def _count_any(corpus: Any, show: bool) -> Counts:
    if isinstance(corpus, Files):
        return _count_files(corpus, show)
    if isinstance(corpus, os.PathLike):
        return _count_files(Files(find_corpus([Path(corpus)])), show)
    if isinstance(corpus, str | bytes):
        raise TypeError("Expected several texts, not one. Put it in a list, or give a Path.")
    if isinstance(corpus, Mapping):
        raise TypeError("Expected texts, not a mapping. Give counts of words as frequencies=.")
    if hasattr(corpus, "columns") and getattr(corpus, "ndim", 2) == 2:
        raise TypeError("Expected texts, not a table. Choose one of its columns.")
    if is_dask_collection(corpus):
        if not hasattr(corpus, "npartitions") or getattr(corpus, "ndim", 1) != 1:
            raise LikelierError("Pass a Dask bag or series of strings.")
        return _on_dask(count_values, corpus.to_delayed(), None, show)
    with progress("Counting", unit="characters", show=show) as advance:
        return count_values(corpus, advance)


def count_values(values: Iterable[Any], advance: Advance = lambda _: None) -> Counts:
    """Count strings, and the files and folders of any paths. Missing values are skipped."""

    def sliced(text: str) -> Iterator[str]:
        for at in range(0, len(text), SLICE):
            yield (chunk := str.__str__(text[at : at + SLICE]))
            advance(len(chunk))

    def texts() -> Iterator[Iterable[str]]:
        for index, value in enumerate(values):
            if isinstance(value, os.PathLike):
                yield from (file.prose(advance) for file in find_corpus([Path(value)]))
            elif is_text(value, index):
                yield sliced(value)

    return count_part(texts())


def count_files(files: Sequence[File], advance: Advance = lambda _: None) -> Counts:
    """Count files on this machine. Only the first may start in the middle."""
    continued = any(file.block.start for file in files[:1])
    return count_part((file.prose(advance) for file in files), continued)


def _count_files(corpus: Files, show: bool) -> Counts:
    size = sum(file.size for file in corpus.files)
    if corpus.scheduler is None:
        with progress("Counting", size, unit="bytes", show=show) as advance:
            return count_files(corpus.files, advance)
    for file in corpus.files:
        if file.path == STDIN or not file.path.is_file():
            raise LikelierError(f"A cluster's workers cannot read {file.path}. Name regular files.")
    files = [file._replace(path=file.path.absolute()) for file in corpus.files]
    large = [file for file in files if blocks.is_large(file.path)]
    with connected(corpus.scheduler) as client:
        parts = dict(zip(large, gathered(File.parts, large, client, "Dividing", show), strict=True))
        groups: list[list[File]] = [[]]
        filled = 0
        for part in (part for file in files for part in parts.get(file, [file])):
            if part.block.start or filled > min(size / FEWEST_PARTITIONS, blocks.BLOCK_BYTES):
                groups.append([])
                filled = 0
            groups[-1].append(part)
            filled += part.size
        return _on_dask(count_files, groups, client, show)


def _on_dask(count: Callable[[Any], Counts], parts: list[Any], client: Any, show: bool) -> Counts:
    from dask.delayed import delayed

    return reduced(Counts.merged, list(map(delayed(count), parts)), client, "Counting", show)
