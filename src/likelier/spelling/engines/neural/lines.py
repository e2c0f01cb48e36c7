"""Feeds the lines of texts to a neural prior a few seconds' worth at a time, and shows progress."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from likelier.runtime.progress import Advance, progress
from likelier.spelling.lattice import Census, Decoded, Place

Decode = Callable[[tuple[str, ...]], Decoded]

CHUNK = 8000  # characters: enough to fill batches with rows of like length
_LINE = re.compile(r"\S[^\r\n]*")
_advance: ContextVar[Advance | None] = ContextVar("advance", default=None)


@contextmanager
def shared_progress(texts: Sequence[Any]) -> Iterator[Advance]:
    """A bar for reading these texts. Inside another such bar, it is that one."""
    if advance := _advance.get():
        yield advance
        return
    characters = sum(len(text) for text in texts if isinstance(text, str))
    with progress("Reading with the neural model", characters) as advance:
        token = _advance.set(advance)
        try:
            yield advance
        finally:
            _advance.reset(token)


def decode_lines(decode: Decode, texts: tuple[str, ...]) -> Decoded:
    """`Engine.decode`, by a function that takes only single lines."""
    lattices: dict[int, list[Place]] = {}
    total = Census()
    with shared_progress(texts) as advance:
        for chunk in _chunks(texts):
            found, census = decode(tuple(line[0] for _, line in chunk))
            for number, places in found.items():
                owner, line = chunk[number]
                for place in places:
                    place.start += line.start()
                    place.end += line.start()
                    lattices.setdefault(owner, []).append(place)
            total = total.plus(census)
            advance(sum(len(line[0]) for _, line in chunk))
    return lattices, total


def _chunks(texts: tuple[str, ...]) -> Iterator[list[tuple[int, re.Match[str]]]]:
    chunk, size = [], 0
    for number, text in enumerate(texts):
        for line in _LINE.finditer(text):
            chunk.append((number, line))
            if (size := size + len(line[0])) >= CHUNK:
                yield chunk
                chunk, size = [], 0
    if chunk:
        yield chunk
