"""Engines turn masked text into a lattice: by n-grams, a dictionary or a language model."""

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol

from likelier.spelling.lattice import Census, Decoded, Lattice
from likelier.spelling.results import Hypothesis

MAX_SUGGESTIONS = 100  # the evidence is summed over this many, so no probability depends on n


class Engine(Protocol):
    """What a corrector asks of its engine. An engine never changes, so threads can share it."""

    @property
    def is_parallel(self) -> bool:
        """Whether it uses every core by itself, so that more threads would only wait."""

    def decode(self, texts: tuple[str, ...]) -> Decoded:
        """The doubtful places of each masked text that has any, by index, and the census of all."""

    def knows(self, word: str) -> bool:
        """Whether a word is accepted as it stands."""

    def best(self, words: tuple[str, ...]) -> list[str]:
        """Each word's likeliest reading, without context."""

    def explain(self, word: str) -> list[Hypothesis]:
        """A word's readings without context, likeliest first."""

    def progress(self, texts: Sequence[Any]) -> AbstractContextManager[object]:
        """Shows one progress bar, if the engine is slow, while these texts are decoded."""


def decode_pieces(engine: Engine, masks: Iterable[str]) -> Lattice:
    """The lattice of one text, from the masks of its pieces in order."""
    decoded = ((len(mask), *engine.decode((mask,))) for mask in masks)
    return joined((length, Lattice(found.get(0, []), census)) for length, found, census in decoded)


def joined(pieces: Iterable[tuple[int, Lattice]]) -> Lattice:
    """The lattice of one text, from the length and the lattice of each of its pieces."""
    places, census, offset = [], Census(), 0
    for length, piece in pieces:
        for place in piece.places if offset else ():
            place.start += offset
            place.end += offset
        places += piece.places
        census, offset = census.plus(piece.census) if offset else piece.census, offset + length
    return Lattice(places, census)
