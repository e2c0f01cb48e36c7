"""The seam between decoding and deciding: each doubtful place in a text, with its readings.

A rescorer is any function that adjusts the readings' scores in the light of what it knows.
"""

from typing import NamedTuple

from likelier.spelling.census import Census
from likelier.spelling.kernel.places import Place, Reading

__all__ = ["Census", "Decoded", "Error", "Lattice", "Place", "Reading", "Trait"]

TINY = 1e-300  # a probability that still has a logarithm
RAREST = -40.0  # a prior; past it, more strange letters say nothing more


class Trait:
    """What a model's sources say of a spelling. Each is a bit; a plain int is quick to test."""

    AMERICAN = 1
    BRITISH = 2
    TERM = 4  # of some field, in lower case
    NAME = 8  # of a person, a place or a brand
    LISTED = 16  # as a misspelling
    KNOWN = 32
    SEEN = 64  # in any source at all
    PLAIN_TYPO = 128  # as typed here, it is a typo beyond doubt
    MIX_UP = 256  # writers are known to confuse it with the word as typed
    APOSTROPHE = 512  # it is the word as typed, with one
    INFLECTED = 1024  # it is a known word or a term with a regular ending


class Error:
    """How one known word comes to be typed for another."""

    SLIP = 1  # of the finger
    HOMOPHONE = 2
    MIX_UP = 3  # that usage guides warn of
    APOSTROPHE = 4
    NUMBER = 5  # or agreement: "file" and "files", "is" and "are"
    TENSE = 6
    DERIVATION = 7  # "easy" and "easily"
    EXTRA = 8  # no word was meant


class Lattice(NamedTuple):
    """A text's doubtful places in order, and the census of all its words."""

    places: list[Place]
    census: Census


Decoded = tuple[dict[int, list[Place]], Census]
