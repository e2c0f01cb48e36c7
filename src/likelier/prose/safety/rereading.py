"""Reads a text again as it would be after its changes, to see that they touch nothing else."""

from collections.abc import Callable, Sequence

from likelier.prose.masks import Change

MOST_TRIALS = 20  # changes that are tried one at a time, since each costs a reading


def applied(text: str, changes: Sequence[Change]) -> str:
    """The text after changes that are given in order."""
    pieces, done = list[str](), 0
    for start, end, written in changes:
        pieces += text[done:start], written
        done = end
    return "".join([*pieces, text[done:]])


def to_blame(
    changes: Sequence[Change], are_safe: Callable[[Sequence[Change]], bool]
) -> set[Change]:
    """Those that must be left out for the rest to be safe."""
    if not changes or are_safe(changes):
        return set()
    kept: list[Change] = []
    for change in changes[:MOST_TRIALS]:
        kept += [change] * are_safe([*kept, change])
    return set(changes).difference(kept)


def changing_markup(
    mask_of: Callable[[str], str], text: str, mask: str, changes: Sequence[Change]
) -> set[Change]:
    """The changes after which the document's prose would be more or less than it was."""

    def are_safe(some: Sequence[Change]) -> bool:
        return mask_of(applied(text, some)).split() == applied(mask, some).split()

    return to_blame(changes, are_safe)
