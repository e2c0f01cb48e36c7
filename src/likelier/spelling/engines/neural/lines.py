"""Feeds the lines of texts to a neural prior a few seconds' worth at a time, and shows progress."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from likelier.runtime.progress import Advance, progress
from likelier.spelling.lattice import Census, Decoded, Place

Decode = Callable[[tuple[str, ...]], Decoded]

CHUNK = 8000  # characters: enough to fill batches with rows of like length
_LINE = re.compile(r"\S[^\r\n]*")
_advance: ContextVar[Advance | None] = ContextVar("advance", default=None)


@contextmanager
def reading(characters: int) -> Iterator[Advance]:
    """One bar for a job, however many calls it is made of."""
    if advance := _advance.get():
        yield advance
        return
    with progress("Reading with the neural model", characters) as advance:
        token = _advance.set(advance)
        try:
            yield advance
        finally:
            _advance.reset(token)


class LineDecoder:
    """Stands in for the kernel's decoder. `prior` is one too, but is given single lines."""

    def __init__(self, prior: Decode) -> None:
        self._prior = prior

    def decode(self, texts: tuple[str, ...]) -> Decoded:
        """The doubtful places of each text that has any, by its index, and the census of all."""
        lattices: dict[int, list[Place]] = {}
        total = Census()
        with reading(sum(map(len, texts))) as advance:
            for chunk in _chunks(texts):
                found, census = self._prior(tuple(line[0] for _, line in chunk))
                for number, places in found.items():
                    owner, line = chunk[number]
                    for place in places:
                        place.start, place.end = (
                            place.start + line.start(),
                            place.end + line.start(),
                        )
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
