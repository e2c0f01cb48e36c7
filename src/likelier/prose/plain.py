"""The prose of plain text, the same from a file as from a stream."""

from collections.abc import Callable, Iterable, Iterator

from likelier.prose.masks import WRAPPED, Prose, unwrap
from likelier.prose.spans import finish
from likelier.prose.streams import PIECE, pieces


def read_plain(text: str) -> Prose:
    """The mask of a whole text."""
    return Prose("".join(mask for *_, mask in masks_as_they_come([text], lambda: False)))


def masks_as_they_come(
    chunks: Iterable[str], paused: Callable[[], bool]
) -> Iterator[tuple[int, int, str]]:
    """The length, number of line ends and mask of each stretch of a text.

    A line that may be wrapped is held for the next, unless the source has `paused` after it.
    """
    unread, held = 0, ""

    def counted() -> Iterator[str]:
        nonlocal unread
        for chunk in chunks:
            unread += len(chunk)
            yield chunk

    for piece, masked in pieces(counted()):
        unread -= len(piece)
        held += masked
        joined = unwrap(held)
        end = len(held)
        last_line = end - held.rfind("\n", 0, -1) - 2
        if last_line in WRAPPED and (unread or not paused()):
            start = joined.rfind("\n", 0, -1) + 1
            end = start if end - start <= PIECE else end
        if end:
            yield end, held.count("\n", 0, end), _rejoined(held[:end], joined[:end])
            held = held[end:]
    if held:
        yield len(held), held.count("\n"), _rejoined(held, unwrap(held))


def _rejoined(lines: str, joined: str) -> str:
    """Joining wrapped lines may complete a code span or a tag."""
    return joined if joined == lines else finish(joined)
