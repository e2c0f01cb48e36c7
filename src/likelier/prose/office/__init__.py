"""Documents that are not text files. Their text is extracted, with a line for each paragraph.

A format is a module with `extract`, and one line in the registry's OFFICE. If it can be changed,
it also has `edit`.
"""

import re
from collections.abc import Container, Sequence
from typing import NamedTuple

from likelier.errors import LikelierError
from likelier.prose.masks import Prose

# In a manuscript or a screenplay, this share of the text is in a typewriter's font, and is no code.
TYPESCRIPT_SHARE = 0.9
MONOSPACED = re.compile(
    r"(?i)mono(?!type|ton|gram)|monl|courier|consol|menlo|monaco|(?<!uni)code|typewriter|fixed"
    r"|terminal|letter ?gothic|\b(?:hack|(?:cm|ec|sf|tx)\w?tt\d*)\b"
)


class Extract(NamedTuple):
    """The text of a document."""

    text: str
    prose: Prose
    places: Sequence[str]  # what each line is, as in "footnote 2"
    untrackable: Container[int] = ()  # the lines, from 1, that can hold no tracked change
    joins: Sequence[int] = ()  # where a hyphen at a line's end was dropped, in order


class NoTextError(LikelierError):
    """A document of pictures alone."""
