"""Text whose errors are only partly marked, and what its labels say of a word's corrections."""

import re
from collections.abc import Sequence
from math import log
from typing import NamedTuple

from fitting.logit import Choice
from likelier.spelling.evidence import Evidence
from likelier.spelling.language import ENGLISH
from likelier.spelling.lattice import Place
from likelier.spelling.model.weights import ENGLISH_WEIGHTS
from likelier.spelling.rescoring.rescorer import Rescorer
from likelier.spelling.rescoring.usage import Usage

OUTLIERS = 1e-3  # the chance of a label that is simply wrong
_RESCORER = Rescorer(ENGLISH_WEIGHTS, ENGLISH)


class Kind(NamedTuple):
    """A kind of text."""

    weight: float  # of each of its words
    marked: float  # the share of its typos that its labels mark
    excess: float = 1  # how many times as many typos it has as such text really does


def labelled_choice(
    kind: Kind, features: Sequence[Sequence[float]], offsets: Sequence[float], hits: Sequence[bool]
) -> Choice:
    """From each correction's features, its log odds so far, and whether the label names it."""
    agreements = [0, *hits] if any(hits) else [1, *[1 - kind.marked] * len(hits)]
    return Choice(
        [[0] * len(features[0]), *features],
        [0, *(offset + log(kind.excess) for offset in offsets)],
        [agreement + OUTLIERS for agreement in agreements],
        kind.weight,
    )


def intended(place: Place, typed: str, meant: str) -> str | None:
    """What a pair of sentences says was meant at a place, in lower case, unless it was typed."""
    before = len(re.findall(r"\S\s", typed[: place.start]))
    old, new = typed.split()[before], meant.split()[before]
    head, _, tail = old.partition(place.readings[0].word)
    return new.removeprefix(head).removesuffix(tail).lower() if old != new else None


def weigh(place: Place, evidence: Evidence) -> None:
    """Apply the factors that earlier stages have fitted."""
    _RESCORER.weigh(place, Usage(evidence))
